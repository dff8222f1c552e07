#include "engine/analysis/debug/StageDifference.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/FieldFile.h"
#include "engine/io/ResultFiles.h"
#include "gui/features/debug/Debugging.h"
#include "gui/features/debug/Reproducer.h"
#include "render/Shapes.h"
#include "tests/gui/TestWindow.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

#include <QListWidget>
#include <QMenu>
#include <QMessageBox>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class DebugMenuTest : public QObject {
    Q_OBJECT

    static ObjectRef quadruplet(TestWindow& window) {
        return window.trackWhere([](const Track& t) { return t.quality == Quality::HighPurity && t.hitCount == 4; });
    }

    static QString outcomeOf(TestWindow& window, const std::function<void()>& start) {
        QString text;
        window.onDialog([&](QDialog& dialog) {
            text = dynamic_cast<QMessageBox&>(dialog).text();
            dialog.reject();
        });
        start();
        waitUntil([&] { return window.allDialogsCame() || !window.message().isEmpty(); });
        return text + window.message();
    }

    static QString saveSelection(TestWindow& window, const QString& folder) {
        window.onFileDialog(folder);
        return outcomeOf(window, [&] { window.trigger("Save the selection as a small event"); });
    }

    static void open(TestWindow& window, const QString& file) {
        window.openFile(file);
        QCOMPARE(window.message(), "");
    }

private slots:
    void noEventIsAnnouncedBeforeThereIsOne() {
        AppState state{CommonOptions{}};
        int announced = 0;
        connect(&state.events(), &EventState::changed, this, [&] { ++announced; });
        state.setTruthHidden(true);
        QVERIFY(state.events().isTruthHidden());
        QCOMPARE(announced, 0);
    }

    void maskingAHitChangesTheResultAndIsUndone() {
        TestWindow window;
        AppState& state = window.state();
        const std::vector<Track> before = window.result().tracks;
        const Index hit = hitsOf(state.snapshot(), quadruplet(window))[1];
        state.selection().set({{ObjectKind::Hit, hit}});
        window.clickLink("the hit");
        QVERIFY(tracksOf(state.snapshot(), {ObjectKind::Hit, hit}).empty());
        QCOMPARE(window.scene().scene().find("masked hits")->objects, state.selection().objects());
        QVERIFY(window.inspectorText().contains("Masked."));
        QVERIFY(window.find("masks").isVisible());

        window.press({"Shift+M"});
        QCOMPARE(window.find<QListWidget>("mask list").count(), 2);
        state.cuts().changeParameter(findParameter("z0Cut"), {11});
        state.cuts().usePreset("cms-best");
        window.click("unmask chosen");
        QCOMPARE(state.cuts().masks(), std::vector{maskAround(*state.currentEvent(), hit, MaskKind::Hit)});
        state.selection().set({{ObjectKind::Particle, state.currentEvent()->truth.particleOfHit[hit]}});
        QVERIFY(window.inspectorText().contains(" is masked."));

        state.cuts().undoStack().setIndex(0);
        window.settle();
        QVERIFY(window.result().tracks == before);
        QVERIFY(!window.find("masks").isVisible() && !window.scene().scene().find("masked hits"));
    }

    void masksOfASelectionAreNeverDoubled() {
        TestWindow window;
        AppState& state = window.state();
        const std::shared_ptr<const Event> event = state.currentEvent();
        const std::vector<Index> hits = hitsOf(state.snapshot(), quadruplet(window));
        state.cuts().changeMasks({{MaskKind::Hit, {}, event->hitIds[hits[0]]}}, "masking");
        window.settle();
        state.selection().set({{ObjectKind::Hit, hits[0]}, {ObjectKind::Hit, hits[1]}});
        window.press({"M"});
        QCOMPARE(state.cuts().masks().size(), 2U);
        window.press({"M"});
        QVERIFY(state.cuts().masks().empty());

        for (const MaskKind kind : {MaskKind::Module, MaskKind::Layer}) {
            const Mask mask = maskAround(*event, hits[0], kind);
            state.cuts().changeMasks({mask}, "masking");
            VERIFY_CONTAINS(window.find<QListWidget>("mask list").item(0)->text().toStdString(),
                            ": " + groupedDigits(hitsUnder(mask, *event).size()) + " hit");
        }
    }

    void masksHoldForEveryEventAndAreSaved() {
        CommonOptions options;
        options.reading.masks = {parseMask("layer:BPix4")};
        TestWindow window(quietEvent().parent_path(), options);
        AppState& state = window.state();
        AnalysisState& analysis = window.model().analysis;
        window.trigger("Pin baseline");
        auto& layers = window.find<QMenu>("masked layers");
        emit layers.aboutToShow();
        QVERIFY(layers.actions()[3]->isChecked());
        layers.actions()[0]->trigger();
        Settings moved = state.settings();
        moved.beamSpot.z = 1;
        moved.field = Field::alongZ(3);
        state.cuts().changeSettings(moved, "moving");
        window.trigger("Next event");
        const SampleState& sample = window.model().sample;
        QVERIFY(waitUntil([&] { return sample.isCurrent() && analysis.baseline(); }));
        QCOMPARE(sample.tally()->current.score.particles, sample.tally()->baseline->score.particles);
        QVERIFY(sample.tally()->current.score.particlesFound < sample.tally()->baseline->score.particlesFound / 2);
        QVERIFY(analysis.baseline()->snapshot().result->counters.nHits > window.result().counters.nHits);
        window.onFileDialog(window.path("masked.tracklens"));
        window.trigger("Save the session");
        QVERIFY(contentOf(window.path("masked.tracklens")).contains("\"version\": 2"));

        TestWindow other;
        open(other, window.path("masked.tracklens"));
        QCOMPARE(other.state().cuts().masks(), state.cuts().masks());
        QVERIFY(other.result().tracks == window.result().tracks);
        QVERIFY(other.model().analysis.baselineChoice() == analysis.baselineChoice());
        QCOMPARE(other.model().analysis.baselineChoice()->masks, options.reading.masks);
        other.click("unmask all");
        QVERIFY(!other.state().currentEvent()->unmasked);
    }

    /// With all that can stand between an event and its copy: a derived detector, a map, a beam spot and a mask.
    void aSavedTrackComesBackBitForBit() {
        const ScratchFolder scratch;
        CommonOptions options;
        options.reading.detector = "derive";
        options.beamSpot = {0.0123F, -0.007F, 0.3F};
        options.assignments = {"z0Cut=11.123456789"};
        options.field = loadField(scratch.write("map.txt", "0 -60 0 3.7\n0 60 0 3.8\n60 -60 0 3.6\n60 60 0 3.5\n"), 100,
                                  options.notes);
        options.reading.fieldTesla = 3.8;
        TestWindow window(quietEvent(), options);
        AppState& state = window.state();
        QVERIFY(!window.find<QAction>("Save the selection as a small event").isEnabled());
        const ObjectRef extra{ObjectKind::Hit, 0};
        state.selection().set({extra});
        window.press({"M"});
        const ObjectRef track = quadruplet(window);
        const Track wanted = window.result().tracks[track.index];
        state.selection().set({track, extra});
        const QString outcome = saveSelection(window, window.path("it's small"));
        QVERIFY2(outcome.contains("reproduces the selection"), qPrintable(outcome));

        std::filesystem::remove(scratch.path("map.txt"));
        std::filesystem::rename(toPath(window.path("it's small")), scratch.path("moved"));
        TestWindow other;
        open(other, toQString(scratch.path("moved/event000000301.tracklens").string()));
        const Event& small = *other.state().currentEvent();
        QVERIFY(small.hits.size() < 50 && small.hasTruth() && isMasked(small, 0));
        const Track& found = other.result().tracks.at(other.state().selection().objects().back().index);
        QVERIFY(found.fit.valid() && found.fit == wanted.fit);
        QVERIFY(!compareTrack(found, wanted, "the track"));
        QCOMPARE(found.quality, wanted.quality);

        qputenv("TRACKLENS_CLI", cliPath().c_str());
        const Outcome run = runProgram("/bin/sh", {scratch.path("moved/run.sh"), "reconstruct", "--out", "results"});
        QVERIFY2(run.status == 0, run.errors.c_str());
        QCOMPARE(scratch.read("moved/results/event000000301-tracks.csv"),
                 formatTracksCsv(small, other.result(), Quality::HighPurity));
    }

    void aSavedTrackKeepsItsModuleFrames() {
        REQUIRE_SHARED_DATA();
        TestWindow window(findEvents({sharedPath("data/cms-phase1/ttbar-pu0")}).front().hits.path);
        window.state().selection().set({quadruplet(window)});
        QVERIFY(saveSelection(window, window.path("small")).contains("reproduces the selection"));
        const auto event = readEvent(toPath(window.path("small")));
        QVERIFY(event->modules && event->modules->size() <= event->hits.size());
    }

    void theUserIsToldWhatDoesNotReproduce() {
        const ScratchFolder scratch;
        CommonOptions options;
        options.field = loadField(scratch.write("map.txt", "0 -90 0 3.8\n0 90 0 3.8\n90 -90 0 3.8\n90 90 0 3.8\n"), {},
                                  options.notes);
        TestWindow window(quietEvent(), options);
        window.state().selection().set({quadruplet(window)});
        scratch.write("map.txt", "0 -90 0 3.7\n0 90 0 3.7\n90 -90 0 3.7\n90 90 0 3.7\n");
        const QString outcome = saveSelection(window, window.path("small"));
        QVERIFY2(outcome.contains("does not reproduce") && outcome.contains("of track"), qPrintable(outcome));

        ReproducerRequest request{
            window.state().snapshot(), {quadruplet(window)}, window.state().cuts().values(), {}, {}};
        VERIFY_CONTAINS(errorOf([&] { saveReproducer(scratch.path(), request); }), "new or empty folder");
        std::filesystem::remove(scratch.path("map.txt"));
        VERIFY_CONTAINS(errorOf([&] { saveReproducer(scratch.path("new"), request); }), "map.txt");
        QVERIFY(!std::filesystem::exists(scratch.path("new")));
    }

    void comparingNeedsAGpu() {
        TestWindow window;
        emit window.find<QMenu>("debug menu").aboutToShow();
        const BackendInfo backend = Pipeline().backend();
        const QAction& compare = window.find<QAction>("Compare the CPU and the GPU");
        QCOMPARE(compare.isEnabled(), backend.name == "cuda");
        QCOMPARE(window.find<QAction>("why no GPU").isVisible(), backend.name != "cuda");
        QVERIFY(compare.toolTip().contains(toQString(backend.note).toHtmlEscaped()));
        auto& debugging = window.feature<Debugging>();
        const QString outcome = outcomeOf(window, [&] { debugging.compareBackends(BackendChoice::Auto); });
        QVERIFY2(outcome.contains("Every stage is identical"), qPrintable(outcome));
        QVERIFY(outcome.contains(countText(window.result().stage(Stage::Cells).count)));
    }

    void aDerivedDetectorIsSaved() {
        CommonOptions options;
        options.reading.detector = "derive";
        TestWindow window(quietEvent(), options);
        window.onFileDialog(window.path("mine.toml"));
        window.trigger("Save the detector");
        QCOMPARE(formatDetector(*loadDetector(window.path("mine.toml").toStdString())),
                 formatDetector(*window.state().currentEvent()->detector));
    }
};

QTEST_MAIN(DebugMenuTest)
#include "DebugMenuTest.moc"
