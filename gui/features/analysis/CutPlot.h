#pragma once

#include "gui/features/analysis/HistogramState.h"
#include "gui/shell/Shell.h"

#include <QWidget>

class QAction;

namespace tracklens::gui {

/// The small histogram below a cut's row. It shows itself if the parameter has one, and must filter its parent's
/// events. The plot is named "KEY histogram".
class CutPlot : public QWidget {
public:
    /// `enabled` is the checkable action that turns all of them on; `enlarge` is called on a double click.
    CutPlot(const ParameterSpec& spec, HistogramState& histograms, ElementState& elements, Shell& shell,
            QAction& enabled, const std::function<void(const CutName&)>& enlarge);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    CutName cut() const;
    void refresh();

    const ParameterSpec& m_spec;
    HistogramState& m_histograms;
    ElementState& m_elements;
    Shell& m_shell;
    QAction& m_enabled;
    PlotWidget* m_plot;
    QTimer m_askAgain; ///< while a histogram with another axis is held back
    bool m_hasPlot = true;
};

/// Names the colours of those histograms.
QWidget* makeCutLegend(Model& model, QAction& enabled);

} // namespace tracklens::gui
