#pragma once

#include "engine/analysis/plots/StandardPlots.h"
#include "gui/features/analysis/HistogramState.h"
#include "gui/features/analysis/PickedBins.h"
#include "gui/widgets/TallyPanel.h"

#include <QJsonArray>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLabel;
class QMenu;
class QPushButton;

namespace tracklens::gui {

class PlotTile;

/// Pages of plots, whose bins set the shared filter; and any cut's histogram at full size. The plots are named
/// "plot 0" to "plot 5", and the controls "plot page", "plot layer" and so on.
class PlotsPanel : public TallyPanel {
public:
    PlotsPanel(Model& model, HistogramState& histograms);

    void showCut(const CutName& cut);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeBar();
    void addTile();
    void fillAddMenu(QMenu& menu);
    void store(Session& session) const;
    void restore(const Session& session);
    void followEvent();
    /// Its plots are empty for a cut's histogram.
    PlotPage page() const;
    bool showsCut() const;
    void arrange();
    void refresh() override;
    void show(PlotTile& tile, const Plot& plot) const;
    void pick(const PlotTile& tile, BinRange x, std::optional<BinRange> y);
    /// Of the picked bins; nothing unless they are part of a layer.
    std::optional<Mask> pickedMask() const;
    void exportPlot(const PlotTile& tile);

    HistogramState& m_histograms;
    QComboBox* m_page;
    QComboBox* m_layer;
    QCheckBox* m_ratio;
    QPushButton* m_mask;
    QPushButton* m_shift;
    QLabel* m_legend;
    QGridLayout* m_grid;
    std::vector<PlotTile*> m_tiles;
    PlotTile* m_enlarged = nullptr;
    QJsonArray m_own; ///< see ownPlot()
    CutName m_cut;
    std::optional<PickedBins> m_picked;
    std::shared_ptr<const Detector> m_detector;
    bool m_isPageChosen = false; ///< else it follows from whether there is truth
    Job m_job{model().state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
