#pragma once

#include "gui/features/playback/FitPictures.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QSlider;

namespace tracklens::gui {

/// Inside the fits of the selected track, or of a selected particle's best one. It works only while it is visible.
class FitPanel : public QWidget {
public:
    FitPanel(AppState& state, ViewState& views);

    FitPage page() const { return m_picture.page; }
    /// Not valid while no fitted track is selected.
    const FitAnatomy& anatomy() const { return m_picture.anatomy; }
    const Camera& camera() const { return m_picture.camera; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Canvas;

    void showPage(FitPage page);
    void refresh();

    AppState& m_state;
    FitPicture m_picture;
    std::vector<Index> m_hits;
    QButtonGroup* m_pages;
    QLabel* m_reachName;
    QSlider* m_reach;
    Canvas* m_canvas;
};

} // namespace tracklens::gui
