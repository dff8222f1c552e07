#include "gui/tuning/CmsswActions.h"

#include "engine/io/OutputFile.h"
#include "engine/io/text/Strings.h"
#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/style/Widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QPlainTextEdit>

namespace tracklens {
namespace {

void report(MainWindow& window, const QString& done, const QString& caveat, const std::vector<std::string>& unmatched) {
    window.announce(done);
    if (unmatched.empty())
        return;
    QDialog dialog(&window);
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

} // namespace

void chooseCmsswImport(MainWindow& window) {
    const QString file = QFileDialog::getOpenFileName(&window, "Import cuts from CMSSW", {},
                                                      "CMSSW configurations (*.py);;All files (*)");
    if (file.isEmpty())
        return;
    window.files().attempt([&] {
        AppState& state = window.state();
        const CmsswImport imported = loadCmssw(toPath(file), *state.currentEvent()->detector);
        Settings settings = state.settings();
        settings.parameters = imported.parameters;
        state.changeSettings(settings, "import from CMSSW");
        report(window,
               toQString(concat("Imported ", joined(imported.modules, " and "), ", with the defaults of ",
                                imported.producer)),
               "TrackLens does not apply these:", imported.unmatched);
    });
}

void chooseCmsswExport(MainWindow& window, CmsswRelease release) {
    const QString file =
        window.files().askForNewFile("Export the cuts for CMSSW", "pixelTracks_cfi.py", "CMSSW configurations");
    if (file.isEmpty())
        return;
    window.files().attempt([&] {
        const AppState& state = window.state();
        const CmsswExport exported = exportCmssw(state.settings().parameters, *state.currentEvent()->detector, release);
        writeFileAtomically(toPath(file), exported.text);
        report(window, "Exported " + file + " for CMSSW " + toQString(cmsswReleaseText(release)),
               "CMSSW will not do quite the same:", exported.unmatched);
    });
}

} // namespace tracklens
