#pragma once

#include "gui/features/analysis/HistogramState.h"
#include "gui/features/analysis/TallyPanel.h"

class QCheckBox;
class QListWidget;
class QPushButton;

namespace tracklens::gui {

/// The validation plots, and any cut's histogram at full size. Its parts are named "plot list", "plot", "log x",
/// "log y" and "export plot".
class PlotsPanel : public TallyPanel {
public:
    PlotsPanel(AnalysisState& analysis, SampleState& sample, HistogramState& histograms);

    void showCut(const CutName& cut);

private:
    void refresh() override;
    void choose();
    void adjust(PlotPicture& picture);
    void exportPlot();
    /// Its spec is null for a validation plot.
    CutName chosenCut() const;

    HistogramState& m_histograms;
    QListWidget* m_list;
    PlotWidget* m_plot;
    QCheckBox* m_logX;
    QCheckBox* m_logY;
    QPushButton* m_export;
    int m_validationPlots = 0;
    std::vector<CutName> m_cuts; ///< of the rows after the validation plots
    bool m_keepsAxes = false;    ///< the boxes hold the user's choice for this plot
};

} // namespace tracklens::gui
