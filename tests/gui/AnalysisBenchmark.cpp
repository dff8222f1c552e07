// Times a slider's step with and without the live figures and histograms, and an explanation. With several events,
// it times how the tables of all fill and answer instead.
// Usage: AnalysisBenchmark INPUT_WITH_TRUTH

#include "gui/widgets/PlotWidget.h"
#include "tests/gui/TestWindow.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QLabel>
#include <QLineEdit>

#include <cstdio>
#include <sys/resource.h>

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
            TestWindow::moveSlider(slider, std::lerp(1 / 3.0, 2 / 3.0, 1.0 * step / steps));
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

/// Notes how long the GUI thread keeps events waiting meanwhile.
void timeFilling(TestWindow& window, const char* tab) {
    Times waits;
    QElapsedTimer sinceTick;
    QTimer ticker;
    ticker.callOnTimeout([&] { waits.push_back(static_cast<double>(sinceTick.restart())); });
    sinceTick.start();
    ticker.start(5);
    const double milliseconds = millisecondsOf([&] {
        window.showTab(tab);
        while (!waitUntil([&] { return !window.model().sample.isBusy() && window.isSettled(Need::Figures); })) {
        }
    });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%s: %s, in %.1f s; the longest wait for the event loop was %.0f ms; peak memory %ld MB\n", tab,
                qPrintable(window.find<QLabel>(QString(tab) + " count").text()), milliseconds / 1e3,
                std::ranges::max(waits), usage.ru_maxrss >> 10);
}

void timeAnswers(TestWindow& window, const QString& tab, const QString& column) {
    constexpr int steps = 20;
    Times filters;
    Times bins;
    auto& plot = window.find<PlotWidget>("plot 1");
    const auto answered = [&] {
        rest(window);
        QApplication::processEvents();
    };
    for (int step = 0; step < steps; ++step) {
        filters.push_back(millisecondsOf([&] {
            window.find<QLineEdit>(tab + " filter").setText(column + " > " + QString::number(0.1 * step));
            answered();
        }));
    }
    window.find<QLineEdit>(tab + " filter").clear();
    for (int step = 0; step < steps && tab != "hits"; ++step) {
        bins.push_back(millisecondsOf([&] {
            QTest::mouseClick(&plot, Qt::LeftButton, {},
                              QPointF(plot.xAxis().pixelOf(0.4 * (step % 10) - 1.8), plot.height() / 3.0).toPoint());
            answered();
        }));
    }
    report(qPrintable("a filter on the " + tab), filters);
    if (!bins.empty())
        report(qPrintable("a click on a bin, with the " + tab), bins);
    window.model().tables.setFocus({}, {});
}

void timeTables(TestWindow& window) {
    window.trigger("Analysis");
    for (const auto& [tab, column] : {std::pair("tracks", "pt"), {"particles", "pt"}, {"hits", "z"}}) {
        timeFilling(window, tab);
        timeAnswers(window, tab, column);
    }
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        if (argc != 2)
            throw Error("usage: AnalysisBenchmark INPUT_WITH_TRUTH");
        if (findEvents({argv[1]}).size() > 1) {
            TestWindow window(argv[1]);
            timeTables(window);
            return 0;
        }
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
