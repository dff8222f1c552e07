#pragma once

#include "engine/analysis/tables/Losses.h"
#include "gui/features/analysis/TallyPanel.h"
#include "render/Scene.h"

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace tracklens::gui {

/// Ranks the stages and causes by the particles that they lose, and lists the particles of the chosen one.
/// Its lists are named "cut flow causes" and "cut flow particles".
class CutFlowPanel : public TallyPanel {
public:
    explicit CutFlowPanel(Model& model);

private:
    void refresh() override;
    void listCauses(const std::optional<CutFlow>& baseline);
    /// Returns those of the shown event.
    std::vector<ObjectRef> listParticles();
    void choose(const QTreeWidgetItem* row);
    void goTo(const QTreeWidgetItem* row);

    QLabel* m_summary;
    QTreeWidget* m_causes;
    QTreeWidget* m_particles;
    TableParts m_parts;
    Losses m_losses;
    std::optional<LossStage> m_stage;
    std::string m_cause; ///< empty for all of the stage
    Job m_job{model().state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
