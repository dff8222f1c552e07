#include "gui/model/ViewState.h"

namespace tracklens::gui {

/// The layers that are reconstructed, and a little of what surrounds them.
Camera ViewState::home(ViewKind view, CameraPreset preset) {
    const Extent all = m_scene.extent();
    const auto& event = m_scene.state().snapshot().event;
    const Extent layers = event ? extentOfLayers(*event->detector) : all;
    const float halfLength = std::min(all.halfLength, layers.halfLength + layers.radius / 4);
    return homeCamera(view, {std::min(all.radius, 1.6F * layers.radius), halfLength}, preset);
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

void ViewState::setShownViews(unsigned views) {
    views &= spatialViews | bit(ViewKind::BeamLine);
    m_framing.views = views != 0 ? views : m_framing.views;
    emit layoutChanged();
}

void ViewState::setTabsShown(bool shown) {
    m_framing.tabsShown = shown;
    emit layoutChanged();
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
    m_framing.tabsShown = framing.tabsShown;
    setShownViews(framing.views);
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

void ViewState::takeBack() {
    Framing own = ownFraming();
    own.tabsShown |= areTabsShown();
    m_own.reset();
    show(own);
}

} // namespace tracklens::gui
