#include "gui/features/cuts/CutsPanel.h"
#include "gui/shell/Shell.h"

#include <QFileDialog>

namespace tracklens::gui {

void addCuts(Model& model, Shell& shell) {
    Actions& actions = shell.actions();
    QAction* load = actions.add({"preset.load", Group::Presets, "&Load a preset…", {"Ctrl+Shift+P"}, "open"}, [&] {
        const QString file =
            QFileDialog::getOpenFileName(&shell.window(), "Load a preset", {}, "Presets (*.toml);;All files (*)");
        if (!file.isEmpty() && model.state.cuts().mayReplace())
            model.state.attempt([&] { model.state.cuts().usePreset(file); });
    });
    QAction* save = actions.add({"preset.save", Group::Presets, "Save the cuts as a &preset…", {"Ctrl+P"}, "save"},
                                [&] { shell.savePresetAs(); });
    auto* panel = new CutsPanel(model.state, {shell.needingEvent(load), shell.needingEvent(save)});
    shell.panels().addDock({"cuts", "Cuts", "change the reconstruction", Qt::LeftDockWidgetArea}, panel);
    for (const CutRow* row : panel->rows())
        shell.panels().addSlot("cut." + toQString(row->spec().key), row->below());
    actions.add({"cuts.find", Group::Find, "&Find a cut", QKeySequence::Find, "search"}, [&shell, panel] {
        shell.panels().showDock("cuts");
        panel->focusSearch();
    });
    QObject::connect(&shell, &Shell::cutSearchWanted, panel, &CutsPanel::search);
}

} // namespace tracklens::gui
