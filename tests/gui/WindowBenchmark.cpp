// Times the real window, and checks that rapid changes, a switch of event and a cancellation leave it right.
// Each row is printed as one line of JSON; --help lists them.

#include "tests/gui/TestWindow.h"

#include <QAction>
#include <QApplication>
#include <QCommandLineParser>
#include <QElapsedTimer>
#include <QJsonDocument>

#include <cstdio>
#include <ctime>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

constexpr int steps = 60;

class Stopwatch {
public:
    Stopwatch() { m_timer.start(); }
    double wall() const { return static_cast<double>(m_timer.nsecsElapsed()) / 1e6; }
    double cpu() const { return 1e3 * static_cast<double>(std::clock() - m_clock) / CLOCKS_PER_SEC; }

private:
    QElapsedTimer m_timer;
    std::clock_t m_clock = std::clock();
};

class Samples {
public:
    void add(const QString& name, double value) { m_values[name].push_back(value); }

    QJsonObject summary() {
        QJsonObject json;
        for (auto& [name, values] : m_values) {
            std::ranges::sort(values);
            const auto at = [&](std::size_t percent) {
                return std::round(10 * values[(values.size() - 1) * percent / 100]) / 10;
            };
            json[name] = QJsonObject{{"median", at(50)}, {"p90", at(90)}, {"max", at(100)}};
        }
        return json;
    }

private:
    std::map<QString, std::vector<double>> m_values;
};

/// Returns once the result is drawn, the widgets are painted, and the display server has taken all of it.
void reachScreen(TestWindow& window) {
    window.settle();
    QGuiApplication::sync();
}

/// Moves a slider to and fro between two fractions of its length, never twice to the same place in a row.
double sweep(int step, double from, double to) {
    return std::lerp(from, to, std::abs(step % 20 - 10) / 10.0);
}

void photograph(TestWindow& window, const QString& file) {
    if (!file.isEmpty() && !window.grab().save(file))
        throw Error("cannot write " + file.toStdString());
}

/// Steps with the mouse held, and then steps that are each followed by the end of the drag.
QJsonObject timeSliderSteps(TestWindow& window, int count, const QString& picture) {
    Samples samples;
    RunState& run = window.state().run();
    QSlider& slider = window.grabSlider("z0Cut");
    reachScreen(window);
    int place = 0;
    const auto move = [&] {
        const auto before = run.shown().result;
        TestWindow::moveSlider(slider, sweep(++place, 1 / 3.0, 2 / 3.0));
        reachScreen(window);
        for (const ViewKind kind : allViews) {
            const Snapshot& drawn = window.view(kind).frame().snapshot;
            if (window.view(kind).isVisible() &&
                (drawn.result == before || drawn.settings != window.state().settings()))
                throw Error("a step of the slider drew no new result");
        }
    };
    for (int step = -3; step < count; ++step) {
        const Stopwatch stopwatch;
        move();
        if (step < 0)
            continue;
        samples.add("step_ms", stopwatch.wall());
        samples.add("step_cpu_ms", stopwatch.cpu());
        samples.add("engine_ms", run.shown().result->milliseconds);
        samples.add("scene_ms", window.scene().buildMilliseconds());
        double drawing = 0;
        for (const ViewKind kind : allViews)
            drawing += window.view(kind).isVisible() ? window.view(kind).frame().milliseconds : 0;
        samples.add("drawing_ms", drawing);
    }
    photograph(window, picture);
    const bool isPreviewed = run.isPreviewShown();
    for (int step = 0; isPreviewed && step < count / 4; ++step) {
        move();
        const Stopwatch stopwatch;
        window.state().cuts().endGesture();
        reachScreen(window);
        samples.add("let_go_ms", stopwatch.wall());
        samples.add("let_go_engine_ms", window.result().milliseconds);
        window.state().cuts().beginGesture();
    }
    TestWindow::releaseSlider(slider);
    window.state().cuts().undoStack().setIndex(0);
    window.settle();
    QJsonObject json = samples.summary();
    json["preset"] = window.state().cuts().values().presetName;
    json["cells"] = static_cast<qint64>(window.result().stage(Stage::Cells).count);
    json["previewed"] = isPreviewed;
    return json;
}

/// What lies under the pointer, along a diagonal of the view. The first question makes the index.
QJsonObject timeHovering(TestWindow& window) {
    Samples samples;
    const EventView& view = window.view();
    for (int step = 0; step < steps; ++step) {
        const Stopwatch stopwatch;
        view.objectAt(QPointF(view.width(), view.height()) * step / steps);
        samples.add(step == 0 ? "first_us" : "later_us", 1e3 * stopwatch.wall());
    }
    return samples.summary();
}

QJsonObject timePicks(TestWindow& window) {
    Samples samples;
    const std::vector<Vector3> hits = window.view().frame().scene.find("used hits")->corners;
    waitUntil([&] { return window.view().frame().options.smooth; });
    for (int step = 0; step < steps; ++step) {
        const QPoint at = window.screenPoint(hits[hits.size() * step / steps]);
        const Stopwatch stopwatch;
        QTest::mouseClick(&window.view(), Qt::LeftButton, {}, at);
        reachScreen(window);
        if (window.state().selection().objects().empty())
            throw Error("a click on a hit selected nothing");
        samples.add("click_ms", stopwatch.wall());
        samples.add("click_cpu_ms", stopwatch.cpu());
    }
    window.state().selection().set({});
    return samples.summary();
}

/// Drags at 60 steps a second without waiting, and notes how long the GUI thread keeps events waiting.
QJsonObject timeStalls(TestWindow& window) {
    Samples samples;
    Stopwatch sinceTick;
    QTimer ticker;
    ticker.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticker, &QTimer::timeout,
                     [&] { samples.add("event_loop_gap_ms", std::exchange(sinceTick, {}).wall()); });
    QSlider& slider = window.grabSlider("z0Cut");
    sinceTick = {};
    ticker.start(5);
    for (int step = 0; step < 3 * steps; ++step) {
        TestWindow::moveSlider(slider, sweep(step, 0.3, 0.62));
        const Stopwatch pause;
        waitUntil([&] { return pause.wall() > 16; });
    }
    TestWindow::releaseSlider(slider);
    window.settle();
    ticker.stop();
    window.trigger("Undo");
    return samples.summary();
}

void requireFreshResult(TestWindow& window) {
    AppState& state = window.state();
    const Result fresh = Pipeline({.backend = BackendChoice::Cpu}).run(state.currentEvent(), state.settings());
    for (const ViewKind kind : {ViewKind::Space, ViewKind::RPhi, ViewKind::RZ}) {
        const Snapshot& drawn = window.view(kind).frame().snapshot;
        const auto sameTrack = [&](const Track& a, const Track& b) {
            return a.quality == b.quality && a.vertex == b.vertex &&
                   std::ranges::equal(drawn.result->hitsOf(a), fresh.hitsOf(b));
        };
        if (drawn.event != state.currentEvent() || !std::ranges::equal(drawn.result->tracks, fresh.tracks, sameTrack))
            throw Error("a view differs from a fresh run on the CPU");
    }
}

void runScript(TestWindow& window) {
    QSlider& slider = window.grabSlider("z0Cut");
    for (int step = 0; step < 200; ++step) {
        TestWindow::moveSlider(slider, sweep(step, 0.04, 0.8));
        if (step % 50 == 25)
            window.find<QAction>("Next event").trigger();
        QTest::qWait(2);
    }
    window.settle();
    requireFreshResult(window);
    TestWindow::moveSlider(slider, 0.95);
    window.find<QAction>("Cancel, or clear the selection").trigger();
    TestWindow::releaseSlider(slider);
    window.settle();
    if (window.state().activity() != Activity::Stopped)
        throw Error("the run was not cancelled");
    window.click("run again");
    requireFreshResult(window);
    window.trigger("Undo");
}

struct Row {
    QString name;
    const char* input;
    const char* preset; ///< empty for the detector's default
    std::function<QJsonObject(TestWindow&, const QString& picture)> measure;
};

std::vector<Row> allRows() {
    const auto stepping = [](int count) {
        return [count](TestWindow& window, const QString& picture) { return timeSliderSteps(window, count, picture); };
    };
    const auto alone = [](TestWindow& window, const QString& picture) {
        window.model().views.setShownViews(bit(ViewKind::Space));
        QJsonObject json = timeSliderSteps(window, steps, picture);
        json["clicks"] = timePicks(window);
        return json;
    };
    const auto everything = [](TestWindow& window, const QString& picture) {
        window.scene().setOptions(showingAll());
        QJsonObject json = timeSliderSteps(window, steps / 3, picture);
        json["hovering"] = timeHovering(window);
        return json;
    };
    const auto script = [](TestWindow& window, const QString&) {
        runScript(window);
        return QJsonObject{{"outcome", "equal to a fresh run on the CPU"}};
    };
    const char* const pileUp200 = "cms-phase1/ttbar-pu200";
    return {{"opendata", "cms-phase1/opendata", "", stepping(steps)},
            {"opendata-3d", "cms-phase1/opendata", "", alone},
            {"pu200", pileUp200, "", stepping(steps / 3)},
            {"pu200-high-pileup", pileUp200, "cms-high-pileup", stepping(steps / 3)},
            {"pu200-everything", pileUp200, "", everything},
            {"pu200-stalls", pileUp200, "", [](TestWindow& window, const QString&) { return timeStalls(window); }},
            {"phase2-pu200", "cms-phase2/ttbar-pu200", "", stepping(steps / 3)},
            {"switch-and-cancel", "cms-phase1/ttbar-pu50", "", script}};
}

QJsonObject measure(const Row& row, const QDir& data, BackendChoice backend, const QString& picture) {
    CommonOptions options;
    options.engine.backend = backend;
    options.preset = row.preset;
    TestWindow window(toPath(data.filePath(row.input)), options);
    window.resize(1680, 1000);
    window.shell().panels().resetLayout();
    window.settle();
    if (window.state().activity() != Activity::Current)
        throw Error(window.message().toStdString());
    QJsonObject json = row.measure(window, picture);
    const BackendInfo& used = window.state().run().backend();
    json["backend"] = toQString(used.name + ", " + used.device);
    json["opengl"] = window.views().renderer().device();
    return json;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const std::vector<Row> rows = allRows();
    QStringList names;
    for (const Row& row : rows)
        names << row.name;
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addPositionalArgument("DATA", "The folder that holds cms-phase1 and cms-phase2");
    parser.addPositionalArgument("ROW...", "Of " + names.join(", ") + "; all if none is named");
    parser.addOptions({{"cuda", "Reconstructs on the GPU"}, {"pictures", "Photographs each drag", "FOLDER"}});
    parser.process(application);
    const QStringList arguments = parser.positionalArguments();
    if (arguments.isEmpty())
        parser.showHelp(1);
    try {
        for (const QString& name : arguments.size() > 1 ? arguments.mid(1) : names) {
            if (!names.contains(name))
                throw Error("there is no row " + name.toStdString());
            const QJsonObject figures =
                measure(rows[names.indexOf(name)], arguments.front(),
                        parser.isSet("cuda") ? BackendChoice::Cuda : BackendChoice::Cpu,
                        parser.isSet("pictures") ? parser.value("pictures") + "/" + name + ".png" : QString());
            std::puts(QJsonDocument(QJsonObject{{name, figures}}).toJson(QJsonDocument::Compact).constData());
            std::fflush(stdout);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
