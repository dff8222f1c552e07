#pragma once

#include "gui/analysis/HistogramState.h"

#include <QWidget>

class QAction;
class QComboBox;

namespace tracklens {

class CutRow;

/// The small histogram below a cut's row. It shows itself if the parameter has one; that of a list appears with the
/// list's table. The plot is named "KEY histogram".
class CutPlot : public QWidget {
public:
    /// `enabled` is the checkable action that turns all of them on; `enlarge` is called on a double click.
    CutPlot(CutRow& row, HistogramState& histograms, AppState& state, QAction& enabled,
            const std::function<void(const CutName&)>& enlarge);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    CutName cut() const;
    void refresh();
    void listElements();

    CutRow& m_row;
    HistogramState& m_histograms;
    AppState& m_state;
    QAction& m_enabled;
    PlotWidget* m_plot;
    QComboBox* m_element = nullptr;
    bool m_unfolded = true;
    bool m_hasPlot = true;
    std::shared_ptr<const Detector> m_detector;
};

} // namespace tracklens
