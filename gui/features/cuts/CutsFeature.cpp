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
    auto* panel = new CutsPanel(model.elements, {shell.needingEvent(load), shell.needingEvent(save)}, [&actions] {
        if (QAction* matrix = actions.find("pairs.matrix"))
            matrix->trigger();
    });
    shell.panels().addDock({"cuts", "Cuts", "change the reconstruction", Qt::LeftDockWidgetArea}, panel);
    shell.panels().addSlot("cuts.legend", panel->legend());
    Spotlight& spotlight = shell.panels().spotlight();
    spotlight.addControl("field", panel->fieldControl());
    for (CutRow* row : panel->rows()) {
        const QString id = "cut." + toQString(row->spec().key);
        shell.panels().addSlot(id, row->below());
        spotlight.addControl(id, *row);
        QObject::connect(row, &CutRow::touched, &spotlight, [&shell, id] {
            if (!shell.panels().isBare())
                shell.panels().spotlight().choose(id);
        });
    }
    QObject::connect(&shell, &Shell::cutAxisChanged, panel,
                     [panel](const ParameterSpec* spec, const std::optional<ParameterRange>& axis) {
                         for (CutRow* row : panel->rows()) {
                             if (&row->spec() == spec)
                                 row->setAxis(axis);
                         }
                     });
    actions.add({"cuts.find", Group::Find, "&Find a cut", QKeySequence::Find, "search"}, [&shell, panel] {
        shell.panels().showDock("cuts");
        panel->focusSearch();
    });
    QObject::connect(&shell, &Shell::cutSearchWanted, panel, &CutsPanel::search);
}

} // namespace tracklens::gui
