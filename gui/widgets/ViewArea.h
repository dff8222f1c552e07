#pragma once

#include "gui/widgets/EventView.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace tracklens::gui {

/// The four views, alone or together.
class ViewArea : public QWidget {
public:
    ViewArea(SceneState& scene, ViewState& state);
    ~ViewArea() override { delete m_all; } // before the renderer that the views use

    EventView& view(ViewKind kind) const { return *m_views[static_cast<std::size_t>(kind)]; }
    FrameRenderer& renderer() { return m_renderer; }
    std::vector<QSplitter*> splitters() const { return {m_projections, m_spatial, m_all}; }
    QBoxLayout& column() const { return *m_column; }

    void resetLayout();
    void zoomToSelection();

private:
    /// For a long detector, r–z has a row of its own.
    bool hasWideSideView() const;
    void arrange();

    ViewState& m_state;
    std::array<EventView*, allViews.size()> m_views{};
    QVBoxLayout* m_column = new QVBoxLayout(this);
    QSplitter* m_projections;
    QSplitter* m_spatial;
    QSplitter* m_all;
    unsigned m_shownBefore = everyView; ///< what a second double click brings back
    FrameRenderer m_renderer;
    Pending m_drawing;
};

} // namespace tracklens::gui
