#include "gui/widgets/ViewArea.h"

#include "gui/widgets/Widgets.h"

#include <bit>

namespace tracklens::gui {

ViewArea::ViewArea(SceneState& scene, ViewState& state)
    : m_state(state), m_renderer(scene.state().tasks()), m_drawing(scene.state().tasks(), Need::Picture, [this] {
          return std::ranges::any_of(m_views, [](EventView* each) { return each->isVisible() && !each->isUpToDate(); });
      }) {
    for (const ViewKind kind : allViews) {
        auto* added = m_views[static_cast<std::size_t>(kind)] = new EventView(kind, scene, state, m_renderer);
        connect(added, &EventView::doubleClicked, this, [this, kind] {
            if (m_state.workspace() == WorkspaceKind::Analysis)
                m_state.setWorkspace(WorkspaceKind::Display);
            else
                m_state.setShownViews(m_state.shownViews() == bit(kind) ? m_shownBefore : bit(kind));
        });
    }
    m_projections = makeSplitter("projections", Qt::Vertical, &view(ViewKind::RPhi), &view(ViewKind::RZ));
    m_spatial = makeSplitter("spatial views", Qt::Horizontal, &view(ViewKind::Space), m_projections);
    m_all = makeSplitter("all views", Qt::Vertical, m_spatial, &view(ViewKind::BeamLine));
    m_column->setContentsMargins({});
    m_column->setSpacing(0);
    m_column->addWidget(m_all);
    connect(&state, &ViewState::layoutChanged, this, &ViewArea::arrange);
    connect(&scene.state().run(), &RunState::snapshotChanged, this, [this, &app = scene.state()] {
        if (isLong(extentOfLayers(*app.snapshot().event->detector)) == hasWideSideView())
            return;
        (hasWideSideView() ? m_projections : m_all)->insertWidget(1, &view(ViewKind::RZ));
        resetLayout();
    });
    resetLayout();
}

bool ViewArea::hasWideSideView() const {
    return m_all->count() == 3;
}

void ViewArea::resetLayout() {
    m_projections->setSizes({6600, 3400});
    m_spatial->setSizes(hasWideSideView() ? QList{6500, 3500} : QList{6700, 3300});
    m_all->setSizes(hasWideSideView() ? QList{4600, 3800, 1600} : QList{7900, 2100});
    arrange();
}

void ViewArea::arrange() {
    const unsigned shown = m_state.shownViews();
    const bool isSmall = m_state.workspace() == WorkspaceKind::Analysis;
    if (!std::has_single_bit(shown))
        m_shownBefore = shown;
    for (EventView* each : m_views) {
        each->setVisible(shown & bit(each->kind()));
        each->setLeading(static_cast<int>(each->kind()) == std::countr_zero(shown), isSmall);
    }
    const unsigned beside = bit(ViewKind::RPhi) | (hasWideSideView() ? 0 : bit(ViewKind::RZ));
    m_projections->setVisible(shown & beside);
    m_spatial->setVisible(shown & (beside | bit(ViewKind::Space)));
}

void ViewArea::zoomToSelection() {
    for (EventView* each : m_views)
        each->zoomToSelection();
}

} // namespace tracklens::gui
