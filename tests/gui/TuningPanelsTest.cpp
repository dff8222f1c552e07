#include "engine/io/PresetFile.h"
#include "engine/tuning/SearchFile.h"
#include "gui/features/lessons/LessonRunner.h"
#include "gui/features/lessons/Teaching.h"
#include "gui/features/tuning/ScanPanel.h"
#include "gui/features/tuning/TrialPlot.h"
#include "gui/features/tuning/TunerPanel.h"
#include "tests/gui/TestWindow.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QTreeWidget>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class TuningPanelsTest : public QObject {
    Q_OBJECT

    template <class Panel>
    static Panel& show(TestWindow& window, const char* name) {
        window.showTab(name);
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
        return window.model().analysis.current().matching().score;
    }

    /// Three points of one cut.
    static const ScanPanel& runScan(TestWindow& window) {
        const auto& panel = show<ScanPanel>(window, "scan");
        window.type("scan steps", "3");
        window.click("scan Start");
        require(waitUntil([&] { return !panel.isRunning(); }), "the run did not end");
        return panel;
    }

    static const TunerPanel& runTuner(TestWindow& window) {
        const auto& panel = show<TunerPanel>(window, "tuner");
        window.type("tuner population", "4");
        window.type("tuner generations", "2");
        window.click("tuner Start");
        require(waitUntil([&] { return !panel.isRunning(); }), "the run did not end");
        return panel;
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

    void bothFollowAListThatChangesItsLength() {
        TestWindow window;
        window.showTab("scan");
        window.choose("scan cut 1", "chi2Coeff[2]");
        const ScanPanel& panel = runScan(window);
        window.choose("preset", "cms-run3-trigger");
        QCOMPARE(window.message(), "");
        QCOMPARE(panel.scan()->measured, 3);

        CommonOptions options;
        options.preset = "cms-run3-trigger";
        TestWindow other(quietEvent(), options);
        other.showTab("tuner");
        const auto rows =
            other.find<QTreeWidget>("tuned cuts").findItems("chi2Coeff", Qt::MatchEndsWith | Qt::MatchRecursive);
        QCOMPARE(rows.at(0)->childCount(), 4);
        QVERIFY(rows[0]->child(3)->isHidden());
        other.choose("preset", "cms-triplets");
        QVERIFY(!rows[0]->child(3)->isHidden());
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
        // A trial from before the resumption has only the counts that a search keeps.
        const auto isOfTrial = [&](const Score& score) {
            return std::ranges::all_of(scoreCounts,
                                       [&](auto count) { return score.*count == trial.tuned.score.*count; });
        };
        QVERIFY(isOfTrial(clickMark(window, plot(window, "Pareto front"), 0)));
        QVERIFY(waitUntil([&] { return window.isSettled(Need::Figures); }));
        // The changes that did nothing are taken back, so the figures stay.
        const Parameters lean = window.state().settings().parameters;
        const std::size_t changes = differingParameters(panel.search()->plan.start, lean).size();
        QCOMPARE_LT(changes,
                    differingParameters(panel.search()->plan.start, panel.search()->parametersOf(trial)).size());
        QVERIFY(isOfTrial(window.model().analysis.current().matching().score));
        QCOMPARE(window.find<QPlainTextEdit>("tuner changes").toPlainText().count(": efficiency "), changes);
        window.onFileDialog(window.path("tuned.toml"));
        window.click("tuner Save as a preset");
        QVERIFY(loadPreset(window.path("tuned.toml").toStdString(), *window.state().currentEvent()->detector) == lean);
    }

    void resultsAreAskedAboutAndKeptInTheSession() {
        TestWindow first;
        const Detector& detector = *first.state().currentEvent()->detector;
        show<ScanPanel>(first, "scan");
        first.choose("scan cut 2", "phiCuts[*]");
        const std::string scan = formatScanCsv(*runScan(first).scan());
        QCOMPARE(first.questionOnClosing(), "Not saved: the scan.");
        const std::string search = formatSearch(*runTuner(first).search(), detector);
        const auto viaLesson = [&] {
            first.trigger("Lesson 1");
            first.feature<Teaching>().runner().leave();
            first.settle();
            return first.questionOnClosing();
        };
        QCOMPARE(viaLesson(), "Not saved: the scan and the tuner's search.");
        first.onFileDialog(first.path("work"));
        first.trigger("Save the session");
        QCOMPARE(viaLesson(), "");

        TestWindow second({});
        second.openFile(first.path("work.tracklens"));
        QCOMPARE(second.questionOnClosing(), "");
        const auto& scanPanel = show<ScanPanel>(second, "scan");
        QCOMPARE(formatScanCsv(*scanPanel.scan()), scan);
        QCOMPARE(second.find<QComboBox>("scan cut 2").currentData(), "phiCuts[*]");
        const auto& tuner = show<TunerPanel>(second, "tuner");
        QCOMPARE(formatSearch(*tuner.search(), detector), search);
        second.type("tuner generations", "1");
        second.click("tuner Resume");
        QVERIFY(waitUntil([&] { return !tuner.isRunning(); }));
        QCOMPARE(tuner.search()->generations, 3U);
        QCOMPARE(second.questionOnClosing(), "Not saved: the tuner's search.");

        // Another detector would drop the search.
        second.trigger("Generate an event");
        second.onQuestion("Cancel");
        second.choose("generator detector", "Open Data");
        QVERIFY(second.allDialogsCame() && tuner.hasResults());

        writeFile(second.path("bad.tracklens"),
                  contentOf(first.path("work.tracklens")).replace("\"points\": [", "\"points\": [null,"));
        second.onQuestion("Discard");
        second.openFile(second.path("bad.tracklens"));
        QVERIFY2(second.message().contains("scan results were not restored"), qPrintable(second.message()));
        QCOMPARE(tuner.search()->generations, 2U);
    }

    void anEmptyRatioIsNone() {
        TestWindow window;
        window.trigger("Pin baseline");
        window.type("quadrupletMinPt value", "2");
        window.model().analysis.setSelection({.minPt = 5000});
        const QString figures =
            QTextDocumentFragment::fromHtml(window.find<QLabel>("event figures").text()).toPlainText();
        QVERIFY2(figures.simplified().contains("efficiency none fakes"), qPrintable(figures));
        const Measurement measurement = *runScan(window).scan()->points[0].measurement;
        QVERIFY(figuresText(measurement).startsWith("efficiency none,"));
        QVERIFY(plot(window, "scan of efficiency").message().contains("none"));
        QCOMPARE(plot(window, "scan of fakes").marks().size(), 3U);
        QVERIFY(window.find<QLabel>("scan status").text().startsWith("3 of 3 points, on 1 event"));
        runTuner(window);
        QVERIFY2(window.message().contains("no efficiency to tune"), qPrintable(window.message()));
        Observation now(window.model(), window.shell().panels(), NAN);
        QCOMPARE(withMeasures("{fakes}, {fakeRate} %", nullptr), "…, … %");
        window.state().cuts().changeMasks({parseMask("layer:BPix1"), parseMask("layer:BPix2"), parseMask("layer:BPix3"),
                                           parseMask("layer:FPix1+"), parseMask("layer:FPix1-")},
                                          "masks");
        window.settle();
        QCOMPARE(withMeasures("{tracks}, {fakeRate} %", &now), "0, none");
        window.showTab("compare");
        QVERIFY(waitUntil([&] { return window.isSettled(Need::Figures); }));
        const QString table = window.find<QTextBrowser>("comparison").toPlainText().simplified();
        QVERIFY2(table.contains("Efficiency (%) none none"), qPrintable(table));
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
        window.state().cuts().usePreset("cms-run3-trigger");
        const Parameters trigger = window.state().settings().parameters;
        QString listed;
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.onDialog([&](QDialog& dialog) {
            if (const auto* list = dialog.findChild<QPlainTextEdit*>())
                listed = list->toPlainText();
            dialog.reject();
        });
        window.trigger("For CMSSW 14_0 to 14_2");
        window.trigger("Export the cuts");
        QVERIFY(listed.contains("minYsizeB1") && listed.startsWith("• Expect in CMSSW: efficiency"));

        window.state().cuts().usePreset("cms-quadruplets");
        window.onFileDialog(window.path("cuts_cfi.py"));
        window.trigger("Import cuts");
        QVERIFY(window.state().settings().parameters == trigger);
        window.trigger("Undo");
        QCOMPARE(window.parameter("minHitsPerNtuplet"), 4);
    }
};

QTEST_MAIN(TuningPanelsTest)
#include "TuningPanelsTest.moc"
