#include "engine/io/OutputFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "gui/features/tuning/ScanPanel.h"
#include "gui/features/tuning/TunerPanel.h"
#include "gui/widgets/Widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QPlainTextEdit>

namespace tracklens::gui {
namespace {

void report(Shell& shell, const QString& done, const QString& caveat, const std::vector<std::string>& unmatched) {
    shell.announce(done);
    if (unmatched.empty())
        return;
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("Without a counterpart");
    QLabel* heading = makeLabel(done + ". " + caveat);
    heading->setWordWrap(true);
    auto* list = new QPlainTextEdit(toQString("• " + joined(unmatched, "\n• ")));
    list->setReadOnly(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(heading);
    layout->addWidget(list);
    layout->addWidget(buttons);
    dialog.resize(720, 320);
    dialog.exec();
}

/// An import is one step of undo.
void chooseCmsswImport(AppState& state, Shell& shell) {
    const QString file = QFileDialog::getOpenFileName(&shell.window(), "Import cuts from CMSSW", {},
                                                      "CMSSW configurations (*.py);;All files (*)");
    if (file.isEmpty())
        return;
    state.attempt([&] {
        const CmsswImport imported = loadCmssw(toPath(file), *state.currentEvent()->detector);
        Settings settings = state.settings();
        settings.parameters = imported.parameters;
        state.cuts().changeSettings(settings, "import from CMSSW");
        report(shell,
               toQString(concat("Imported ", joined(imported.modules, " and "), ", with the defaults of ",
                                imported.producer)),
               "TrackLens does not apply these:", imported.unmatched);
    });
}

void chooseCmsswExport(AppState& state, Shell& shell, CmsswRelease release) {
    const QString file = shell.askForNewFile("Export the cuts for CMSSW", "pixelTracks_cfi.py", "CMSSW configurations");
    if (file.isEmpty())
        return;
    state.attempt([&] {
        const CmsswExport exported = exportCmssw(state.settings().parameters, *state.currentEvent()->detector, release);
        writeFileAtomically(toPath(file), exported.text);
        report(shell, "Exported " + file + " for CMSSW " + toQString(cmsswReleaseText(release)),
               "CMSSW will not do quite the same:", exported.unmatched);
    });
}

} // namespace

void addTuning(Model& model, Shell& shell) {
    shell.panels().addTab(new ScanPanel(model, shell), "Scan", true);
    shell.panels().addTab(new TunerPanel(model, shell), "Tuner", true);
    QMenu& menu = *shell.actions().addMenu({"cmssw", Group::Exchange, "&CMSSW"});
    shell.needingEvent(addNamedAction(menu, "&Import cuts…", {}, [&] { chooseCmsswImport(model.state, shell); }));
    menu.addSeparator();
    for (const CmsswRelease release : cmsswReleases)
        shell.needingEvent(addNamedAction(menu, toQString("Export for CMSSW " + cmsswReleaseText(release) + "…"), {},
                                          [&, release] { chooseCmsswExport(model.state, shell, release); }));
}

} // namespace tracklens::gui
