#include "gui/features/tuning/CmsswMenu.h"

#include "engine/io/OutputFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/CmsswFigures.h"
#include "gui/model/Testbeds.h"
#include "gui/widgets/Widgets.h"

#include <QActionGroup>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QPlainTextEdit>

namespace tracklens::gui {
namespace {

void tellUnmatched(Shell& shell, const QString& done, const QString& caveat,
                   const std::vector<std::string>& unmatched) {
    shell.announce(done);
    if (unmatched.empty())
        return;
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("CMSSW");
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
        tellUnmatched(shell,
                      toQString(concat("Imported ", joined(imported.modules, " and "), ", with the defaults of ",
                                       imported.producer)),
                      "TrackLens does not apply these:", imported.unmatched);
    });
}

class CmsswMenu : public QObject {
public:
    CmsswMenu(Model& model, Shell& shell)
        : QObject(&shell), m_model(model), m_cuts(model.state.cuts()), m_shell(shell) {
        QMenu& menu = *shell.actions().addMenu({"cmssw", Group::Exchange, "&CMSSW"});
        shell.needingEvent(addNamedAction(menu, "&Import cuts…", {}, [&] { chooseCmsswImport(model.state, shell); }));
        shell.needingEvent(addNamedAction(menu, "&Export the cuts…", {}, [this] { exportCuts(false); }));
        shell.needingEvent(addNamedAction(menu, "Export only the &changes…", {}, [this] { exportCuts(true); }));
        menu.addSeparator();
        auto* releases = new QActionGroup(this);
        for (const CmsswRelease release : cmsswReleases) {
            QAction* action =
                releases->addAction(addNamedAction(menu, toQString("For CMSSW " + cmsswReleaseText(release)), {},
                                                   [this, release] { m_cuts.setCmsswRelease(release); }));
            action->setCheckable(true);
            keepUpdated(m_cuts, &CutState::cmsswChanged, *this,
                        [this, action, release] { action->setChecked(m_cuts.cmsswRelease() == release); });
        }
        connect(&model.session, &SessionState::capturing, this, [this](Session& session) {
            session.layout["cmssw"] = QJsonObject{{"release", toQString(cmsswReleaseText(m_cuts.cmsswRelease()))},
                                                  {"keeps", m_cuts.keepsToCmssw()}};
        });
        connect(&model.session, &SessionState::restoring, this, [this](const Session& session) {
            const QJsonValue stored = session.layout["cmssw"];
            const auto release =
                std::ranges::find(cmsswReleases, stored["release"].toString().toStdString(), cmsswReleaseText);
            m_cuts.restoreCmssw(release == cmsswReleases.end() ? m_cuts.cmsswRelease() : *release,
                                stored["keeps"].toBool());
        });
    }

private:
    /// The changes are those since the baseline, or else since the preset.
    void exportCuts(bool onlyChanges) {
        constexpr std::size_t mostHits = 300'000;
        const QString file =
            m_shell.askForNewFile("Export the cuts for CMSSW",
                                  onlyChanges ? "customiseTracks.py" : "pixelTracks_cfi.py", "CMSSW configurations");
        if (file.isEmpty())
            return;
        const std::optional<Baseline>& baseline = m_model.analysis.baselineChoice();
        const bool hasBase = baseline && !baseline->tracks;
        const QString done = "Exported " + file + " for CMSSW " + toQString(cmsswReleaseText(m_cuts.cmsswRelease())) +
                             (!onlyChanges ? ""
                              : hasBase    ? ", with the changes since the baseline"
                                           : ", with the changes since the preset");
        m_shell.announce("Working out the figures that CMSSW will get…");
        m_job.start(
            [=, this, read = testbedReader(m_model, mostHits), event = m_model.state.currentEvent(),
             release = m_cuts.cmsswRelease(), own = m_model.state.settings().parameters,
             base = hasBase ? baseline->settings.parameters : m_cuts.values().preset](const std::stop_token& stop) {
                const CmsswExport exported = onlyChanges ? exportCmsswChanges(base, own, *event->detector, release)
                                                         : exportCmssw(own, *event->detector, release);
                std::vector<std::string> lines;
                try {
                    lines = cmsswFigureLines(read(stop), release, stop);
                } catch (const Error& error) {
                    lines = {concat("The figures that CMSSW will get are not known: ", printable(error.what()))};
                }
                writeFileAtomically(toPath(file), asComments(lines) + exported.text);
                lines.insert(lines.end(), exported.unmatched.begin(), exported.unmatched.end());
                return [=, this] {
                    tellUnmatched(m_shell, done,
                                  exported.unmatched.empty() ? "" : "CMSSW will not do quite the same:", lines);
                };
            },
            [this](const QString& problem) { emit m_model.state.failed(problem); });
    }

    Model& m_model;
    CutState& m_cuts;
    Shell& m_shell;
    Job m_job{m_model.state.tasks(), Need::Picture};
};

} // namespace

void addCmsswMenu(Model& model, Shell& shell) {
    new CmsswMenu(model, shell);
}

} // namespace tracklens::gui
