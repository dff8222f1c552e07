#include "gui/views/ViewArea.h"

#include <QSplitter>
#include <QVBoxLayout>

#include <bit>

namespace tracklens {
namespace {

QSplitter* split(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

/// The layers that are reconstructed, and a little of what surrounds them.
Extent homeExtent(SceneState& scene) {
    const Extent all = scene.extent();
    const auto& event = scene.state().snapshot().event;
    const Extent layers = event ? extentOfLayers(*event->detector) : all;
    return {std::min(all.radius, 1.6F * layers.radius),
            std::min(all.halfLength, layers.halfLength + layers.radius / 4)};
}

} // namespace

ViewArea::ViewArea(SceneState& scene) : m_scene(scene) {
    // Before the views' own connections, so that they never draw a new detector with the old cameras.
    connect(&scene, &SceneState::sceneChanged, this, [this] {
        const auto& event = m_scene.state().snapshot().event;
        if (!event || std::exchange(m_detector, event->detector) == event->detector)
            return;
        resetCameras();
        if (m_beforeLending)
            m_beforeLending->cameras = cameras();
    });
    for (const ViewKind kind : allViews) {
        auto* added = m_views[static_cast<std::size_t>(kind)] = new EventView(kind, scene, m_renderer);
        connect(added, &EventView::doubleClicked, this,
                [this, kind] { setShownViews(m_shown == bit(kind) ? m_shownBefore : bit(kind)); });
    }
    m_projections = split("projections", Qt::Vertical, &view(ViewKind::RPhi), &view(ViewKind::RZ));
    m_spatial = split("spatial views", Qt::Horizontal, &view(ViewKind::Space), m_projections);
    m_all = split("all views", Qt::Vertical, m_spatial, &view(ViewKind::BeamLine));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_all);
    resetLayout();
}

ViewArea::~ViewArea() {
    delete m_all; // before the renderer that the views use
}

void ViewArea::resetLayout() {
    m_projections->setSizes({6800, 3200});
    m_spatial->setSizes({6400, 3600});
    m_all->setSizes({7000, 3000});
    setShownViews(spatialViews);
}

void ViewArea::setShownViews(unsigned views) {
    views &= spatialViews | bit(ViewKind::BeamLine);
    if (views != 0)
        m_shown = views;
    if (!std::has_single_bit(m_shown))
        m_shownBefore = m_shown;
    for (EventView* each : m_views) {
        each->setVisible(m_shown & bit(each->kind()));
        each->setLeading(static_cast<int>(each->kind()) == std::countr_zero(m_shown));
    }
    m_projections->setVisible(m_shown & (bit(ViewKind::RPhi) | bit(ViewKind::RZ)));
    m_spatial->setVisible(m_shown & spatialViews);
    emit shownViewsChanged();
}

bool ViewArea::isUpToDate() const {
    return std::ranges::all_of(m_views, [](const EventView* each) { return !each->isVisible() || each->isUpToDate(); });
}

ViewArea::Cameras ViewArea::cameras() const {
    Cameras cameras;
    std::ranges::transform(m_views, cameras.begin(), &EventView::camera);
    return cameras;
}

void ViewArea::setCameras(const Cameras& cameras) {
    for (std::size_t slot = 0; slot < cameras.size(); ++slot)
        m_views[slot]->setCamera(cameras[slot]);
}

void ViewArea::setOwnFraming(const Framing& framing) {
    if (m_beforeLending)
        m_beforeLending = framing;
    setShownViews(framing.views);
    setCameras(framing.cameras);
}

void ViewArea::takeBack() {
    if (const std::optional<Framing> own = std::exchange(m_beforeLending, std::nullopt))
        setOwnFraming(*own);
}

void ViewArea::resetCameras() {
    for (EventView* each : m_views)
        each->setCamera(homeCamera(each->kind(), homeExtent(m_scene)));
}

void ViewArea::setCameraPreset(CameraPreset preset) {
    view(ViewKind::Space).setCamera(homeCamera(ViewKind::Space, homeExtent(m_scene), preset));
    setShownViews(m_shown | bit(ViewKind::Space));
}

void ViewArea::zoomToSelection() {
    for (EventView* each : m_views)
        each->zoomToSelection();
}

} // namespace tracklens
