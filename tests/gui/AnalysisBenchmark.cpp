// Times a slider's step with and without the live figures and histograms, and an explanation.
// Usage: AnalysisBenchmark INPUT_WITH_TRUTH

#include "tests/gui/TestWindow.h"

#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

using Times = std::vector<double>;

void report(const char* name, Times times) {
    std::ranges::sort(times);
    std::printf("%-42s median %6.1f ms, 90 %% within %6.1f ms, of %zu\n", name, times[times.size() / 2],
                times[times.size() * 9 / 10], times.size());
}

double millisecondsOf(const std::function<void()>& work) {
    QElapsedTimer timer;
    timer.start();
    work();
    QGuiApplication::sync();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

void rest(TestWindow& window) {
    waitUntil([&] { return window.isSettled(Need::Figures); });
}

void timeSteps(TestWindow& window, const QString& key, Times& times) {
    constexpr int steps = 10;
    window.raise();
    rest(window);
    QSlider& slider = window.grabSlider(key);
    for (int step = 0; step < steps; ++step) {
        times.push_back(millisecondsOf([&] {
            TestWindow::moveSlider(slider, std::lerp(0.16, 0.32, 1.0 * step / steps));
            window.settle();
        }));
    }
    TestWindow::releaseSlider(slider);
    window.trigger("Undo");
    rest(window);
}

void timeExplanations(TestWindow& window) {
    Times shown;
    Times remedied;
    window.raise();
    const std::vector<Fate> losses = window.model().analysis.current().losses();
    for (const Fate& fate : losses) {
        shown.push_back(millisecondsOf([&] {
            window.state().selection().set({{ObjectKind::Particle, fate.particle}});
            window.settle();
        }));
        if (!window.inspectorText().contains("Lost"))
            throw Error("a lost particle was not explained");
        remedied.push_back(shown.back() + millisecondsOf([&] { rest(window); }));
    }
    report("explanation on the screen", shown);
    report("its remedy confirmed, with the cost", remedied);
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        if (argc != 2)
            throw Error("usage: AnalysisBenchmark INPUT_WITH_TRUTH");
        CommonOptions withoutTruth;
        withoutTruth.reading.withTruth = false;
        TestWindow bare(argv[1], withoutTruth);
        bare.trigger("Histograms on the cuts");
        TestWindow live(argv[1]);
        // In turns, so that whatever else the machine does weighs on both alike.
        Times bareTimes;
        Times liveTimes;
        for (int round = 0; round < 8; ++round) {
            timeSteps(bare, "z0Cut", bareTimes);
            timeSteps(live, "z0Cut", liveTimes);
        }
        report("step of z0Cut, no truth or histograms", bareTimes);
        report("step of z0Cut, figures and histograms", liveTimes);
        timeExplanations(live);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
