#pragma once

#include "engine/analysis/tables/Losses.h"
#include "gui/widgets/TallyPanel.h"
#include "render/Scene.h"

class QComboBox;
class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace tracklens::gui {

/// Ranks the stages, or the layer pairs and layers, and their causes by the particles that they lose, and lists the
/// particles of the chosen one. Its parts are named "cut flow ranking", "cut flow causes" and "cut flow particles".
class CutFlowPanel : public TallyPanel {
public:
    explicit CutFlowPanel(Model& model);

private:
    void refresh() override;
    bool ranksPlaces() const;
    void listCauses(const std::optional<Losses>& baseline);
    /// Returns those of the shown event.
    std::vector<ObjectRef> listParticles();
    void choose(const QTreeWidgetItem* row);
    void goTo(const QTreeWidgetItem* row);

    QComboBox* m_ranking;
    QLabel* m_summary;
    QTreeWidget* m_causes;
    QTreeWidget* m_particles;
    TableParts m_parts;
    Losses m_losses;
    std::string m_group; ///< the name of the chosen stage or place; empty for all
    std::string m_cause; ///< empty for all of that group
    Job m_job{model().state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
