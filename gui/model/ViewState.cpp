#include "gui/model/ViewState.h"

#include <bit>

namespace tracklens::gui {

/// The layers that are reconstructed, and a little of what surrounds them if that is shown. The beam line reaches
/// the leading vertex.
Camera ViewState::home(ViewKind view, CameraPreset preset) {
    const Envelope all = m_scene.extent();
    const auto& event = m_scene.state().snapshot().event;
    const Envelope layers = event ? extentOfLayers(*event->detector) : all;
    const float halfLength = std::min(all.halfLength, layers.halfLength + layers.radius / 4);
    const bool hasOthers = m_scene.options().detector.otherLayers;
    Camera camera =
        homeCamera(view, hasOthers ? Envelope{std::min(all.radius, 1.6F * layers.radius), halfLength} : layers, preset);
    if (const auto& vertices = m_scene.state().snapshot().result->vertices;
        view == ViewKind::BeamLine && !vertices.empty())
        camera.halfWidth = std::max(camera.halfWidth, 1.2 * std::abs(vertices.front().z));
    return camera;
}

const Framing& ViewState::framing() {
    // This needs no signal: with a new snapshot every view draws again, and asks for its camera.
    const auto& event = m_scene.state().snapshot().event;
    if (event && event->detector == m_scene.state().currentEvent()->detector &&
        std::exchange(m_detector, event->detector) != event->detector) {
        std::ranges::transform(allViews, m_framing.cameras.begin(), [this](ViewKind view) { return home(view); });
        if (m_own)
            m_own->cameras = m_framing.cameras;
    }
    return m_framing;
}

void ViewState::setWorkspace(WorkspaceKind workspace) {
    m_framing.workspace = workspace;
    emit layoutChanged();
}

void ViewState::setShownViews(unsigned views) {
    views &= everyView & ~(isAnalysing() ? shownViews() : 0);
    if (views != 0 && isAnalysing())
        m_framing.smallView = static_cast<ViewKind>(std::countr_zero(views));
    else if (views != 0)
        m_framing.views = views;
    emit layoutChanged();
}

void ViewState::setTabsShown(bool shown) {
    m_framing.tabsShown = shown && (m_framing.tabsShown || !isAnalysing());
    setWorkspace(shown ? m_framing.workspace : WorkspaceKind::Display);
}

void ViewState::setFitPage(FitPage page) {
    m_fitPage = page;
    emit layoutChanged();
}

void ViewState::setCamera(ViewKind view, const Camera& camera) {
    if (this->camera(view) == camera)
        return;
    m_framing.cameras[static_cast<std::size_t>(view)] = camera;
    emit cameraChanged(view);
}

void ViewState::resetCameras() {
    for (const ViewKind view : allViews)
        setCamera(view, home(view));
}

void ViewState::setCameraPreset(CameraPreset preset) {
    setCamera(ViewKind::Space, home(ViewKind::Space, preset));
    setShownViews(shownViews() | bit(ViewKind::Space));
}

void ViewState::show(const Framing& framing) {
    const Framing before = std::exchange(m_framing, framing);
    m_framing.views = framing.views != 0 ? framing.views : before.views;
    m_framing.cameras = before.cameras;
    emit layoutChanged();
    for (std::size_t slot = 0; slot < allViews.size(); ++slot)
        setCamera(allViews[slot], framing.cameras[slot]);
}

void ViewState::setOwnFraming(const Framing& own) {
    if (const auto& event = m_scene.state().currentEvent())
        m_detector = event->detector;
    if (m_own)
        m_own = own;
    show(own);
}

void ViewState::lend() {
    m_own = ownFraming();
    setWorkspace(WorkspaceKind::Display);
}

void ViewState::takeBack() {
    Framing own = ownFraming();
    own.tabsShown |= m_framing.tabsShown;
    m_own.reset();
    show(own);
}

} // namespace tracklens::gui
