#pragma once

#include "gui/model/SceneState.h"
#include "gui/shell/Actions.h"

#include <QWidget>

namespace tracklens::gui {

class StageButton;

/// The count and the time of each stage. A click shows that stage's objects; a second one goes back.
class PipelineStrip : public QWidget {
public:
    PipelineStrip(SceneState& scene, Actions& actions);

private:
    void showStage(std::optional<Stage> stage);
    void refresh();

    SceneState& m_scene;
    std::array<StageButton*, stageCount> m_buttons{};
    std::optional<Stage> m_stage;
    SceneOptions m_before; ///< the options before a stage was chosen
};

} // namespace tracklens::gui
