#include "gui/features/lessons/Teaching.h"

namespace tracklens::gui {
namespace {

void thicken(Scene& scene) {
    for (std::shared_ptr<const Collection>& collection : scene.collections) {
        if (collection->shape == Shape::Triangles || collection->name.starts_with("detector"))
            continue;
        const auto thick = std::make_shared<Collection>(*collection);
        // Thousands of thick lines would be one blot.
        if (collection->shape == Shape::Lines)
            thick->size += collection->count() > 20'000 ? 0.6F : 1.5F;
        else
            thick->size *= 1.5F;
        collection = thick;
    }
}

} // namespace

QAction* addPresentationMode(SceneState& scene, Shell& shell) {
    QAction* action = shell.actions().addSwitch({"presentation", Group::Teaching, "&Presentation mode", {"F11"}});
    QObject::connect(action, &QAction::toggled, &shell, [&](bool on) {
        scene.setFinish(on ? thicken : [](Scene&) {});
        shell.setLargeType(on);
        scene.rebuildScene();
        scene.rebuildHighlight();
    });
    return action;
}

} // namespace tracklens::gui
