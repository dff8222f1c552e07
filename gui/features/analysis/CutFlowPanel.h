#pragma once

#include "gui/features/analysis/TallyPanel.h"

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace tracklens::gui {

/// How many particles each stage and cause loses, and beside it those of the row that was clicked.
/// The two lists are named "cut flow causes" and "cut flow particles".
class CutFlowPanel : public TallyPanel {
public:
    CutFlowPanel(AnalysisState& analysis, SampleState& sample);

private:
    void refresh() override;
    void listCauses(const Tally& tally);
    void choose(const QTreeWidgetItem* row);
    /// Returns those that are in the snapshot's event.
    std::vector<ObjectRef> listParticles();
    void goTo(int event, Index particle);

    QLabel* m_summary;
    QTreeWidget* m_causes;
    QTreeWidget* m_particles;
    std::vector<ListedLoss> m_losses;
    std::optional<LossStage> m_stage;               ///< of the chosen row
    std::string m_cause;                            ///< empty for a whole stage
    std::optional<std::pair<int, Index>> m_awaited; ///< an event that is being opened, and its particle
};

} // namespace tracklens::gui
