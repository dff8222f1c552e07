#include "gui/features/lessons/Teaching.h"

#include <QGuiApplication>
#include <QToolTip>

namespace tracklens::gui {
namespace {

void thicken(Scene& scene) {
    for (std::shared_ptr<const Collection>& collection : scene.collections) {
        if (collection->shape == Shape::Triangles || collection->name.starts_with("detector"))
            continue;
        const auto thick = std::make_shared<Collection>(*collection);
        // Thousands of thick lines would be one blot.
        if (collection->shape == Shape::Lines)
            thick->size += collection->count() > 2000 ? 0.5F : 1.2F;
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
        shell.panels().setBare(on);
        shell.setLargeType(on);
        // Without a display, the window keeps the size that was asked for.
        QWidget& window = shell.window();
        if (QGuiApplication::platformName() != "offscreen") {
            window.setWindowState(window.windowState().setFlag(Qt::WindowFullScreen, on));
            if (on)
                QToolTip::showText(window.geometry().center(), "Esc or F11 ends the presentation.", nullptr, {}, 2500);
        }
        scene.rebuildScene();
        scene.rebuildHighlight();
    });
    return action;
}

} // namespace tracklens::gui
