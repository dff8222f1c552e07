#include "engine/io/OutputFile.h"
#include "gui/features/report/Report.h"

#include <QEventLoop>
#include <QProgressDialog>
#include <QScopeGuard>

namespace tracklens::gui {
namespace {

/// False if the user cancels.
bool waitForAllEvents(Model& model, QProgressDialog* progress) {
    QEventLoop loop;
    QTimer poll;
    bool isDone = false;
    poll.callOnTimeout([&] {
        if (progress)
            progress->setValue(model.sample.eventsDone());
        model.sample.keepTables(TableKind::Hits); // events that arrive meanwhile start without tables
        isDone = model.state.tasks().isIdle(Need::Figures) && !model.sample.isBusy();
        if (isDone || (progress && (progress->wasCanceled() || !progress->isVisible())))
            loop.quit();
    });
    poll.start(20);
    loop.exec();
    return isDone;
}

/// Without a baseline, changed cuts are compared with their preset. False if the user cancels. Throws Error.
bool writeReport(Model& model, Panels& panels, const std::filesystem::path& file, QProgressDialog* progress) {
    AnalysisState& analysis = model.analysis;
    Cuts unchanged = model.state.cuts().values();
    const bool lends = !analysis.baselineChoice() &&
                       std::exchange(unchanged.settings.parameters, unchanged.preset) != unchanged.preset;
    if (lends)
        analysis.setBaseline(Baseline::of(unchanged));
    const auto takeBack = qScopeGuard([&] { lends ? analysis.setBaseline({}) : void(); });
    model.sample.keepTables(TableKind::Hits);
    model.sample.resume();
    if (!waitForAllEvents(model, progress))
        return false;
    if (model.state.activity() != Activity::Current)
        throw Error("There is no result to report. " + model.state.run().problem().toStdString());
    const Tally* tally = model.sample.tally();
    if (const QString problem = tally ? (tally->events == 0 ? tally->firstProblem : "") : analysis.baselineProblem();
        !problem.isEmpty())
        throw Error(problem.toStdString());
    writeFileAtomically(file, formatReport(model, panels));
    return true;
}

} // namespace

void addReport(Model& model, Shell& shell) {
    shell.needingEvent(shell.actions().add({"report", Group::Export, "Write a re&port…", {"Ctrl+Shift+E"}}, [&] {
        const QString file = shell.askForNewFile("Write a report", "report.pdf", "PDF slides");
        if (file.isEmpty())
            return;
        // One more step than there are events, or it would close before the last is written.
        QProgressDialog progress("Reconstructing the events for the report…", "Cancel", 0,
                                 static_cast<int>(model.state.events().sources().size()) + 1, &shell.window());
        progress.setObjectName("report progress");
        progress.setWindowTitle("Write a report");
        progress.open();
        model.state.attempt([&] {
            if (writeReport(model, shell.panels(), toPath(file), &progress))
                shell.announce("Wrote " + file);
        });
    }));
    shell.outputSteps.emplace_back([&](const LaunchOptions& options) {
        if (!options.report.empty())
            writeReport(model, shell.panels(), options.report, nullptr);
    });
}

} // namespace tracklens::gui
