#include "gui/shell/Launch.h"

#include "engine/io/text/Strings.h"
#include "gui/shell/Export.h"
#include "gui/shell/MainWindow.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QApplication>
#include <QSettings>

#include <clocale>
#include <cstdio>

namespace tracklens::gui {
namespace {

constexpr auto noDisplay =
    "there is no display to open the window on. Set DISPLAY (over ssh, log in with -X), or write files without a "
    "window: tracklens INPUT --screenshot FILE.png, or --export FILE";

/// Qt aborts when it cannot reach the display.
void explainFatalStart(QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type != QtFatalMsg)
        return;
    std::fprintf(stderr, "tracklens: %s\nQt says: %s\n", noDisplay, qPrintable(message.section(u'\n', 0, 0)));
    std::_Exit(1);
}

void withoutPlatformChatter(QtMsgType, const QMessageLogContext&, const QString& message) {
    if (!message.startsWith("This plugin does not support"))
        std::fprintf(stderr, "%s\n", qPrintable(message));
}

QSize parseSize(const std::string& text) {
    const QStringList sides = toQString(text).toLower().split(u'x');
    const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
    if (sides.size() != 2 || !isExportSize(size))
        throw Error("--size: " + text + " is not WIDTHxHEIGHT, each from " + std::to_string(smallestExportSide) +
                    " to " + std::to_string(largestExportSide));
    return size;
}

ViewKind viewNamed(const std::string& name) {
    return allViews.at(std::ranges::find(viewNames, name) - viewNames.begin());
}

void checkColourMode(MainWindow& window, const std::string& id) {
    std::string known;
    for (const ColourMode& mode : window.model().scene.colourModes()) {
        const auto& event = window.model().state.currentEvent();
        if (mode.id == id && mode.needsTruth && event && !event->hasTruth())
            throw Error("--colour: " + id + " needs truth, and this event has none");
        if (mode.id == id)
            return;
        known += " " + mode.id;
    }
    throw Error("--colour: " + id + " is not one of" + known);
}

void applyDisplayOptions(MainWindow& window, const LaunchOptions& options) {
    unsigned views = 0;
    for (const std::string& name : options.views)
        views |= bit(viewNamed(name));
    if (views != 0)
        window.model().views.setShownViews(views);
    SceneOptions shown = window.model().scene.options();
    if (options.showAll || options.minPt || !options.only.empty()) {
        shown = showingAll(shown);
        shown.minPt = options.minPt.value_or(0);
        shown.filter = options.only;
        if (shown.minPt > 0) {
            shown.hitStates = bit(HitState::Used);
            shown.cells = false;
        }
    }
    shown.detector.layerNames |= options.layerNames;
    shown.etaGuides |= options.etaGuides;
    window.model().scene.setOptions(shown);
    if (!options.colour.empty()) {
        checkColourMode(window, options.colour);
        window.model().scene.change([&](SceneOptions& scene) { scene.colourMode = options.colour; });
    }
    for (TablePanel* table : window.shell().panels().tables()) {
        if (options.filter && table->objectName() == toQString(options.table)) {
            Filter(*options.filter).check(*emptyTable(table->kind()));
            table->setFilter(toQString(*options.filter));
            window.shell().panels().showTab(table->objectName());
        }
    }
}

/// What the files that were written rest on, and what they leave out.
std::vector<std::string> notesOnFiles(MainWindow& window, const LaunchOptions& options) {
    const AppState& state = window.model().state;
    std::vector<std::string> notes = state.conditions().notes();
    if (const Assessment* baseline = window.model().analysis.baseline();
        baseline && baseline->snapshot().result->imported)
        std::ranges::copy(baseline->snapshot().result->imported->notes, std::back_inserter(notes));
    if (const Tally* tally = window.model().sample.tally(); tally && tally->skipped > 0 && !options.report.empty())
        notes.push_back(concat("the report leaves out ", tally->skipped, " events, the first because ",
                               tally->firstProblem.toStdString()));
    if (state.events().sources().size() > 1 && options.event.empty() &&
        !(options.screenshot.empty() && options.exports.empty()))
        notes.push_back(concat("only ", state.currentEvent()->name, " is written, one of ",
                               state.events().sources().size(),
                               " events. --event NAME chooses another; for the tracks and vertices of all, run "
                               "tracklens-cli reconstruct INPUT --out FOLDER"));
    return notes;
}

void writeFiles(MainWindow& window, const LaunchOptions& options, const std::function<void()>& open) {
    AppState& state = window.model().state;
    QString failure;
    QObject context;
    QObject::connect(&state, &AppState::failed, &context, [&](const QString& message) { failure = message; });
    const auto settle = [&tasks = state.tasks()](Need need = Need::Picture) {
        do
            QApplication::processEvents(tasks.isIdle(need) ? QEventLoop::AllEvents : QEventLoop::WaitForMoreEvents);
        while (!tasks.isIdle(need));
    };
    open();
    settle();
    if (!failure.isEmpty() || !state.run().problem().isEmpty())
        throw Error((failure + state.run().problem()).toStdString());
    // Among several events, opening has found the one that was named.
    if (const auto& sources = state.events().sources();
        !options.event.empty() && sources.size() == 1 && sources[0].name != options.event)
        throw Error("--event: the input's only event is " + sources[0].name);
    applyDisplayOptions(window, options);
    settle(window.model().analysis.baselineChoice() ? Need::Figures : Need::Picture);
    for (const auto& step : window.shell().outputSteps)
        step(options);
    if (!options.screenshot.empty()) {
        settle(Need::Figures);
        finishLayouts();
        settle();
        saveScreenshot(window.shell(), options.screenshot);
    }
    SceneState& scene = window.model().scene;
    const SceneOptions shown = scene.options();
    const bool isSession = options.inputs.size() == 1 && hasExtension(options.inputs.front(), sessionExtension);
    std::vector<std::string> notes = notesOnFiles(window, options);
    for (const std::filesystem::path& file : options.exports) {
        // Another program gets the whole event, unless the user has narrowed it.
        const ExportContent content = exportFormatOf(file).content;
        scene.setOptions(content == ExportContent::Scene && shown.adaptive && !isSession ? showingAll(shown) : shown);
        std::vector<std::string> own = scene.scene().notes;
        if (!scene.scene().omissions.empty() && content != ExportContent::Table)
            own.push_back("the picture shows " + scene.scene().omissions + "; --all shows everything");
        if (const auto kind = parseTableKind(options.table);
            content == ExportContent::Table && kind && !window.model().tables.focusOn(*kind).isEmpty())
            own.push_back("the table has only the rows that pass the views' filter too: " + shown.filter);
        std::ranges::copy_if(own, std::back_inserter(notes),
                             [&](const auto& note) { return std::ranges::count(notes, note) == 0; });
        ExportRequest request{.file = file, .table = toQString(options.table), .caption = !options.noCaption};
        if (!options.views.empty())
            request.view = viewNamed(options.views.front());
        if (!options.size.empty())
            request.size = parseSize(options.size);
        exportFile(window.model(), window.shell().panels(), request);
    }
    for (const std::string& note : notes)
        std::fprintf(stderr, "tracklens: note: %s\n", printable(note).c_str());
    for (const Finding& finding : state.conditions().findings())
        std::fprintf(stderr, "tracklens: finding: %s\n", printable(finding.text()).c_str());
}

} // namespace

int launch(char* program, const char* version, const LaunchOptions& options) {
    const bool interactive = options.isInteractive();
    for (const std::filesystem::path& file : options.exports)
        exportFormatOf(file);
    if (!options.screenshot.empty() && !hasExtension(options.screenshot, ".png"))
        throw Error("--screenshot: the name " + options.screenshot.string() + " does not end in .png");
    if (!options.report.empty() && !hasExtension(options.report, ".pdf"))
        throw Error("--report: the name " + options.report.string() + " does not end in .pdf");
    const QSize size = options.size.empty() ? QSize() : parseSize(options.size);
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && !interactive)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && qEnvironmentVariableIsEmpty("DISPLAY") &&
        qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        throw Error(noDisplay);

    int argumentCount = 1;
    qInstallMessageHandler(explainFatalStart);
    const QApplication application(argumentCount, &program);
    qInstallMessageHandler(interactive ? nullptr : withoutPlatformChatter);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just adopted the user's
    QApplication::setOrganizationName("TrackLens");
    QApplication::setApplicationName("TrackLens");
    QApplication::setApplicationVersion(version);
    QApplication::setDesktopFileName("tracklens");
    const QString remembered = interactive ? QSettings().value("theme").toString() : QString();
    ((options.theme.empty() ? remembered : toQString(options.theme)) == "light" ? Theme::light() : Theme::dark())
        .apply();

    MainWindow window(options.common);
    if (size.isValid() || !interactive) {
        window.resize(size.isValid() ? size : QSize(1680, 1000));
        window.shell().panels().resetLayout();
    }
    if (interactive || !options.screenshot.empty())
        window.show();
    const auto open = [&] {
        for (const auto& step : window.shell().launchSteps)
            step(options);
    };
    if (!interactive) {
        writeFiles(window, options, open);
        return 0;
    }
    applyDisplayOptions(window, options);
    open();
    return QApplication::exec();
}

} // namespace tracklens::gui
