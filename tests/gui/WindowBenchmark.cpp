// Times the real window, and checks that rapid changes, a switch of event and a cancellation leave it right.
// Usage: WindowBenchmark CMS_PHASE1_FOLDER [cpu|cuda]

#include "tests/gui/TestWindow.h"

#include <QAction>
#include <QApplication>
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

QJsonObject timeSliderSteps(TestWindow& window, const QString& key, double from, double to, int count = steps) {
    Samples samples;
    QSlider& slider = window.grabSlider(key);
    reachScreen(window);
    for (int step = -3; step < count; ++step) {
        const auto before = window.state().snapshot().result;
        const Stopwatch stopwatch;
        TestWindow::moveSlider(slider, sweep(step + 20, from, to));
        reachScreen(window);
        if (step < 0)
            continue;
        if (window.view().frame().snapshot.result == before)
            throw Error("a step of the slider drew no new result");
        samples.add("step_ms", stopwatch.wall());
        samples.add("step_cpu_ms", stopwatch.cpu());
        samples.add("engine_ms", window.result().milliseconds);
        samples.add("scene_ms", window.scene().buildMilliseconds());
    }
    TestWindow::releaseSlider(slider);
    window.trigger("Undo");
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

QJsonObject measure(const std::filesystem::path& data, BackendChoice backend) {
    CommonOptions options;
    options.engine.backend = backend;
    TestWindow window(data / "opendata", options);
    window.resize(1680, 1000);
    window.shell().panels().resetLayout();
    window.settle();
    if (window.state().activity() != Activity::Current)
        throw Error(window.message().toStdString());
    QJsonObject json{
        {"backend", toQString(window.state().run().backend().name + ", " + window.state().run().backend().device)},
        {"opengl", window.views().renderer().device()}};
    json["opendata_all_views"] = timeSliderSteps(window, "z0Cut", 1 / 3.0, 2 / 3.0);
    window.model().views.setShownViews(bit(ViewKind::Space));
    json["opendata_3d"] = timeSliderSteps(window, "z0Cut", 1 / 3.0, 2 / 3.0);
    json["opendata_3d_pick"] = timePicks(window);

    window.model().views.setShownViews(everyView);
    window.state().open({{data / "ttbar-pu50"}});
    window.settle();
    runScript(window);
    json["drag_switch_and_cancel"] = "equal to a fresh run on the CPU";

    window.state().open({{data / "ttbar-pu200"}});
    window.settle();
    json["pu200_all_views"] = timeSliderSteps(window, "z0Cut", 1 / 3.0, 2 / 3.0, 10);
    window.scene().setOptions(showingAll());
    json["pu200_everything"] = timeSliderSteps(window, "z0Cut", 1 / 3.0, 2 / 3.0, 10);
    window.scene().adapt();
    json["pu200_drag"] = timeStalls(window);
    return json;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    try {
        if (arguments.size() < 2)
            throw Error("usage: WindowBenchmark CMS_PHASE1_FOLDER [cpu|cuda]");
        const BackendChoice backend = arguments.value(2) == "cuda" ? BackendChoice::Cuda : BackendChoice::Cpu;
        std::puts(QJsonDocument(measure(toPath(arguments[1]), backend)).toJson().constData());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
