#include "engine/io/PresetFile.h"
#include "gui/analysis/Analysis.h"
#include "gui/tuning/ScanPanel.h"
#include "gui/tuning/TrialPlot.h"
#include "gui/tuning/TunerPanel.h"
#include "tests/gui/TestWindow.h"

#include <QDialog>
#include <QPlainTextEdit>
#include <QTabWidget>

using namespace tracklens;
using namespace tracklens::test;

class TuningPanelsTest : public QObject {
    Q_OBJECT

    template <class Panel>
    static Panel& show(TestWindow& window, const char* name) {
        window.tabs().setCurrentWidget(&window.find(name));
        return static_cast<Panel&>(window.find(name));
    }

    static TrialPlot& plot(TestWindow& window, const QString& name) {
        return static_cast<TrialPlot&>(window.find(name));
    }

    /// Clicks where a mark is drawn, and returns the score of the event that is then shown.
    static Score clickMark(TestWindow& window, TrialPlot& trials, std::size_t mark) {
        trials.grab();
        QTest::mouseClick(&trials, Qt::LeftButton, {}, trials.positionOf(trials.marks().at(mark)).toPoint());
        window.settle();
        return window.analysis().state().current().matching().score;
    }

private slots:
    void aScanPointIsAppliedByAClick() {
        TestWindow window;
        const auto& panel = show<ScanPanel>(window, "scan");
        window.choose("scan cut 1", "quadrupletMinPt");
        window.type("scan from 1", "1");
        window.type("scan to 1", "3");
        window.click("scan log 1");
        window.type("scan steps", "3");
        window.click("scan Start");
        QVERIFY(waitUntil([&] { return !panel.isRunning(); }));
        const Score shown = clickMark(window, plot(window, "scan of efficiency"), 1);
        QCOMPARE(window.parameter("quadrupletMinPt"), 2);
        QVERIFY(shown == panel.scan()->points[1].measurement->score);

        window.choose("scan cut 2", "phiCuts[3]");
        window.click("scan Start");
        QVERIFY(waitUntil([&] { return !panel.isRunning(); }));
        QVERIFY(clickMark(window, plot(window, "scan of fakes"), 2) == panel.scan()->points[2].measurement->score);
        QCOMPARE(window.parameter("quadrupletMinPt"), 3);
        QCOMPARE(window.state().settings().parameters.cells.phiCuts[3], panel.scan()->axes[1][0]);
        window.onFileDialog(window.path("scan.csv"));
        window.click("scan Export");
        QCOMPARE(contentOf(window.path("scan.csv")).count('\n'), 10);

        window.type("scan to 1", "0.5");
        window.click("scan Start");
        QVERIFY(window.message().contains("lower to a higher"));
        QCOMPARE(panel.scan()->measured, 9);
    }

    void theTunerStopsResumesAndSaves() {
        TestWindow window(busyEvent());
        const auto& panel = show<TunerPanel>(window, "tuner");
        window.type("tuner population", "6");
        window.type("tuner generations", "100000");
        window.click("tuner Start");
        QVERIFY(waitUntil([&] { return panel.search() && panel.search()->generations >= 2; }));
        QVERIFY(panel.isRunning() && plot(window, "Pareto front").marks().size() > 1);
        window.click("tuner Start");
        QVERIFY(!panel.isRunning());
        const std::uint32_t stoppedAt = panel.search()->generations;

        window.onFileDialog(window.path("search.toml"));
        window.trigger("Save the search");
        window.onFileDialog(window.path("search.toml"));
        window.trigger("Open a search");
        window.type("tuner generations", "2");
        window.click("tuner Resume");
        QVERIFY(waitUntil([&] { return !panel.isRunning(); }));
        QCOMPARE(panel.search()->generations, stoppedAt + 2);

        const Trial trial = panel.search()->front.front();
        QVERIFY(clickMark(window, plot(window, "Pareto front"), 0) == trial.tuned.score);
        window.onFileDialog(window.path("tuned.toml"));
        window.click("tuner Save as a preset");
        QVERIFY(loadPreset(window.path("tuned.toml").toStdString(), *window.state().currentEvent()->detector) ==
                panel.search()->parametersOf(trial));
    }

    void withoutTruthBothSayWhy() {
        CommonOptions options;
        options.reading.withTruth = false;
        TestWindow window(quietEvent(), options);
        show<ScanPanel>(window, "scan");
        QVERIFY(!window.find("scan Start").isEnabled());
        QVERIFY(plot(window, "scan of efficiency").message().contains("no truth"));
        show<TunerPanel>(window, "tuner");
        QVERIFY(!window.find("tuner Start").isEnabled());
        QVERIFY(plot(window, "Pareto front").message().contains("no truth"));
    }

    void cutsGoToCmsswAndBack() {
        TestWindow window;
        window.state().usePreset("cms-run3-trigger");
        const Parameters trigger = window.state().settings().parameters;
        QString listed;
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.onDialog([&](QDialog& dialog) {
            if (const auto* list = dialog.findChild<QPlainTextEdit*>())
                listed = list->toPlainText();
            dialog.reject();
        });
        window.trigger("Export in the geometry style");
        QVERIFY(listed.contains("idealConditions"));

        window.state().usePreset("cms-quadruplets");
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.trigger("Import cuts");
        QVERIFY(window.state().settings().parameters == trigger);
        window.trigger("Undo");
        QCOMPARE(window.parameter("minHitsPerNtuplet"), 4);
    }
};

QTEST_MAIN(TuningPanelsTest)
#include "TuningPanelsTest.moc"
