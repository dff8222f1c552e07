// Works the real window at random, and fails on a hang, a wrong result or growing memory. See docs/testing.md.

#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/Samples.h"
#include "engine/io/event/ImporterProcess.h"
#include "engine/simulation/Generator.h"
#include "gui/features/files/CrashRecovery.h"
#include "gui/widgets/Theme.h"
#include "tests/gui/Features.h"
#include "tests/soak/RandomUser.h"
#include "tests/soak/Watchdog.h"
#include "tests/support/EngineFixture.h"

#include <QAction>
#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>
#include <QTemporaryDir>

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

constexpr int leastRounds = 8; // so that each of the two least values in growthOf() is one of three
constexpr double allowedMiB = 32;
constexpr double allowedObjects = 200;
constexpr std::chrono::seconds patience(180);
constexpr QRect laptop(0, 0, 1366, 768);

struct Plan {
    int seconds = 0;
    quint32 seed = 0;
    int steps = 0; ///< in a round
    QString plant; ///< a fault to commit on purpose, which shows that its check works
};

double heapMiB() {
#ifdef __SANITIZE_ADDRESS__
    return static_cast<double>(__sanitizer_get_current_allocated_bytes()) / (1 << 20);
#else
    const struct mallinfo heap = mallinfo(); // mallinfo2 needs a later C library
    return (static_cast<double>(static_cast<unsigned>(heap.uordblks)) + static_cast<unsigned>(heap.hblkhd)) / (1 << 20);
#endif
}

/// From the first half of the rounds to the second, between their least values: caches come and go, a leak stays.
/// The first quarter fills the caches, and is left out.
double growthOf(const std::vector<double>& values) {
    const auto first = values.begin() + std::ssize(values) / 4;
    const auto middle = first + (values.end() - first) / 2;
    return *std::min_element(middle, values.end()) - *std::min_element(first, middle);
}

bool isTooMuch(double heapGrowth, double objectGrowth) {
    return heapGrowth > allowedMiB || objectGrowth > allowedObjects;
}

void waitFor(const std::string& what, const std::function<bool()>& condition) {
    for (const QDeadlineTimer deadline(patience); !condition() || RandomUser::isInDialog(); idle(20)) {
        if (deadline.hasExpired())
            throw Error("the wait for " + what + " does not end");
    }
}

void generate(const fs::path& folder, const GeneratorSettings& settings, int count) {
    fs::create_directory(folder);
    const Generator generator(loadDetector("cms-phase1"), settings);
    for (int number = 1; number <= count; ++number)
        writeEvent(folder, *generator.generate(number));
}

/// Into a new folder, which unlike the source can be emptied again.
void copyFiles(const fs::path& from, const fs::path& to) {
    fs::create_directory(to);
    fs::copy(from, to);
}

class Soak {
public:
    Soak(const Plan& plan, const fs::path& folder, std::FILE* journal)
        : m_plan(plan), m_folder(folder), m_user(plan.seed, toQString((folder / "files").string()), journal) {
        m_options.engine.memoryBudget = std::size_t{128} << 20; // so that the loosest cuts are refused soon
        fs::create_directories(folder / "files/empty");
        const auto addSample = [&](const char* name) { return m_samples.emplace_back(folder / "files" / name); };
        fs::copy(sampleFolder(), addSample("events"));
        fs::copy(phase2SampleFolder(), addSample("phase2"));
        generate(addSample("training"), {.pileUp = 15}, 3);
        generate(addSample("crowded"), {.pileUp = 90}, 1); // a drag is previewed there
        for (const char* imported : {"colliderml", "edm4hep"}) {
            if (const fs::path shared = sharedPath("data") / imported; !importerCommand().empty() && fs::exists(shared))
                copyFiles(shared, addSample(imported));
        }
        fs::copy(sourcePath("tests/fuzz/seeds/hits"), folder / "files/odd");
        fs::current_path(folder / "files");
    }

    void run() {
        if (m_plan.steps > 0)
            workWithoutAnEvent();
        MainWindow window(m_options);
        const CrashRecovery recovery(window.model(), window.shell(), featureOf<FileActions>(window),
                                     toQString((m_folder / "recovery").string()));
        QObject::connect(&window.model().state.run(), &RunState::previewChanged, [this] { ++m_previews; });
        start(window);
        // Each view makes its OpenGL context when it is first shown, which must not count as growth.
        window.model().views.setShownViews((1U << allViews.size()) - 1);
        waitFor("the first picture", [&] { return window.model().state.tasks().isIdle(); });
        const Session home = window.model().session.capture();

        for (QAction* action : window.findChildren<QAction*>()) {
            if (action->isCheckable() && !action->isChecked())
                m_modes << action;
        }

        std::vector<double> heap;
        std::vector<double> objects;
        const auto doRound = [&] {
            open(window, m_samples[heap.size() % m_samples.size()]);
            work(window, m_plan.steps);
            checkResult(window);
            closeAnotherDuringARun();
            commitPlantedFault();
            comeToRest(window, home);
            heap.push_back(heapMiB());
            objects.push_back(static_cast<double>(window.findChildren<QObject*>().size()));
            std::printf("round %zu: heap %.1f MiB, %.0f objects\n", heap.size(), heap.back(), objects.back());
        };
        for (const QDeadlineTimer end(m_plan.seconds * 1000); !end.hasExpired() || heap.size() < leastRounds;)
            doRound();
        // In which round a cache fills is a matter of timing. A leak goes on, and shows the more in twice the rounds.
        if (isTooMuch(growthOf(heap), growthOf(objects))) {
            for (std::size_t more = heap.size(); more > 0; --more)
                doRound();
        }
        report(growthOf(heap), growthOf(objects));
    }

private:
    static void show(MainWindow& window) {
        window.setGeometry(laptop);
        window.shell().panels().resetLayout();
        window.show();
    }

    /// As after a file that could not be read: every action in turn, and then steps at random.
    void workWithoutAnEvent() {
        std::optional<MainWindow> window;
        const auto keepEmpty = [&] {
            waitFor("the dialogs", [] { return true; });
            if (!window || window->model().state.isBusy() || window->model().state.currentEvent())
                show(window.emplace(m_options));
        };
        keepEmpty();
        for (qsizetype action = 0; action < window->findChildren<QAction*>().size(); ++action) {
            m_user.triggerAction({window->findChildren<QAction*>().at(action)});
            keepEmpty();
        }
        for (int step = 0; step < 2 * m_plan.steps; ++step) {
            work(*window, 1);
            keepEmpty();
        }
    }

    static void start(MainWindow& window) {
        show(window);
        window.model().state.open({{sampleFolder()}});
    }

    /// Without steps there is nothing to open it for.
    void open(MainWindow& window, const fs::path& sample) const {
        if (m_plan.steps == 0)
            return;
        featureOf<FileActions>(window).open({sample});
        waitFor("the sample", [&] { return !window.model().state.isBusy(); });
    }

    void work(MainWindow& window, int steps) {
        for (int step = 0; step < steps; ++step, ++m_steps)
            m_user.step(window);
        waitFor("the dialogs", [] { return true; });
    }

    /// Whatever was cancelled, undone or cached on the way, the result is that of a fresh run.
    void checkResult(MainWindow& window) {
        const AppState& state = window.model().state;
        m_user.stopEverything(window);
        waitFor("the reconstruction", [&] { return !state.isBusy(); });
        if (state.activity() != Activity::Current)
            return;
        const Snapshot& shown = state.snapshot();
        if (shown.event != state.currentEvent() || shown.settings != state.settings())
            throw Error("a stale result is shown as current");
        const Result fresh = Pipeline().run(shown.event, shown.settings, {.withGraph = true});
        if (const QString difference = firstDifference(*shown.result, fresh); !difference.isEmpty())
            throw Error("the window and a fresh run differ in " + difference.toStdString());
        ++m_resultsChecked;
    }

    void closeAnotherDuringARun() {
        MainWindow window(m_options);
        start(window);
        work(window, m_user.hands().below(m_plan.steps / 3 + 1));
        featureOf<FileActions>(window).setInteractive(false);
        window.model().state.run().start();
        idle(m_user.hands().below(10));
        m_closedBusy += window.model().state.isBusy() ? 1 : 0;
        window.close();
    }

    void commitPlantedFault() {
        if (m_plan.plant == "leak")
            m_hoard.emplace_back(static_cast<std::size_t>(2 * allowedMiB) << 20, 'x');
    }

    /// The same session each time, so that the rounds' memory can be compared.
    void comeToRest(MainWindow& window, const Session& home) {
        AppState& state = window.model().state;
        window.show();
        featureOf<FileActions>(window).setInteractive(false);
        for (QAction* mode : std::as_const(m_modes)) {
            if (mode && mode->isChecked())
                mode->trigger();
        }
        window.setGeometry(laptop);
        const auto before = state.events().reader();
        const fs::path file = m_folder / "home.tracklens";
        saveSession(file, home); // anew, since the user may have saved over it
        featureOf<FileActions>(window).open({file});
        waitFor("the session", [&] { return state.events().reader() != before && !state.isBusy(); });
        m_user.stopEverything(window);
        // Another back end gets a new pipeline: the old one holds on to the arrays of its largest run.
        state.run().setBackend(state.run().options().backend == BackendChoice::Cpu ? BackendChoice::Auto
                                                                                   : BackendChoice::Cpu);
        waitFor("rest", [&] { return window.model().state.tasks().isIdle(Need::Figures); });
        // A smooth picture has several times the buffers of a rough one, and would otherwise come or not by chance.
        for (const ViewKind view : allViews)
            window.shell().panels().views().view(view).finishNow();
        featureOf<FileActions>(window).setInteractive(true);
    }

    void report(double heapGrowth, double objectGrowth) {
        const QMap<QString, int>& uses = m_user.uses();
        std::printf("seed %u: %d steps on %lld of %lld actions and controls; %d results checked; %d previews; %d "
                    "windows closed "
                    "during a run; growth %+.1f MiB, %+.0f objects\n",
                    m_plan.seed, m_steps, std::ranges::count_if(uses, [](int count) { return count > 0; }), uses.size(),
                    m_resultsChecked, m_previews, m_closedBusy, heapGrowth, objectGrowth);
        if (isTooMuch(heapGrowth, objectGrowth))
            throw Error("memory grows");
    }

    Plan m_plan;
    fs::path m_folder;
    std::vector<fs::path> m_samples; ///< the rounds begin with these in turn
    RandomUser m_user;
    CommonOptions m_options;
    QList<QPointer<QAction>> m_modes; ///< the switches that were off at the start, such as the playback
    std::vector<std::string> m_hoard;
    int m_steps = 0;
    int m_resultsChecked = 0;
    int m_previews = 0;
    int m_closedBusy = 0;
};

} // namespace

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setQuitOnLastWindowClosed(false);
    // As the program does. A window that is older than the style keeps every dock separator that Qt makes for it.
    Theme::dark().apply();
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addOptions({{"seconds", "For how long to begin new rounds", "N", "600"},
                       {"seed", "Of the random choices", "N", "1"},
                       {"steps", "In each round", "N", "100"},
                       {"journal", "Where each step is written", "FILE", "soak-journal.txt"},
                       {"plant", "A fault to commit on purpose", "hang|leak"}});
    parser.process(application);
    const Plan plan{parser.value("seconds").toInt(), parser.value("seed").toUInt(), parser.value("steps").toInt(),
                    parser.value("plant")};

    const Watchdog watchdog(plan.plant == "hang" ? std::chrono::seconds(1) : patience);
    if (plan.plant == "hang")
        std::this_thread::sleep_for(patience);
    const QTemporaryDir folder;
    QApplication::setOrganizationName("TrackLens");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.filePath("settings"));
    try {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> journal(
            std::fopen(qPrintable(parser.value("journal")), "we"), std::fclose);
        if (!journal)
            throw Error("cannot write the journal");
        Soak(plan, toPath(folder.path()), journal.get()).run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "soak: FAILED: %s\n", error.what());
        return 1;
    }
    std::puts("soak: clean");
}
