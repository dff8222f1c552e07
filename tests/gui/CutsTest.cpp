#include "engine/io/PresetFile.h"
#include "gui/features/cuts/CutRow.h"
#include "gui/widgets/PlotWidget.h"
#include "render/Shapes.h"
#include "tests/gui/TestWindow.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class CutsTest : public QObject {
    Q_OBJECT

    static int visibleRows(const TestWindow& window) {
        return static_cast<int>(std::ranges::count_if(window.findChildren<CutRow*>(), &QWidget::isVisible));
    }

    static bool isGood(const Track& track) { return track.quality == Quality::HighPurity && track.hitCount == 4; }

private slots:
    void pictureAndCountsFollowADrag() {
        TestWindow window;
        const std::size_t before = window.drawn(ObjectKind::Track);
        const QImage picture = window.view().frame().image;
        QSlider& slider = window.grabSlider("quadrupletMinPt");
        std::size_t last = before;
        for (const double fraction : {0.45, 0.6, 0.75}) {
            TestWindow::moveSlider(slider, fraction);
            window.settle();
            QVERIFY(slider.isSliderDown());
            QCOMPARE_LT(window.drawn(ObjectKind::Track), last);
            last = window.drawn(ObjectKind::Track);
            QCOMPARE(window.find<QAbstractButton>("stage Quality").text(), countText(last));
        }
        QVERIFY(window.view().frame().image != picture);
        QVERIFY(window.result().stage(Stage::Fit).cached);
        QVERIFY(!window.result().stage(Stage::Quality).cached);
        TestWindow::releaseSlider(slider);
        const QString status = window.find<QLabel>("engine status").text();
        QVERIFY(status.startsWith(toQString(window.state().run().backend().name).toUpper()) && status.endsWith(" ms"));

        QCOMPARE(window.state().cuts().undoStack().count(), 1);
        window.press(QKeySequence::Undo);
        QCOMPARE(window.parameter("quadrupletMinPt"), 0.3);
        QCOMPARE(window.drawn(ObjectKind::Track), before);
        window.press({"Ctrl+Shift+Z"});
        QCOMPARE(window.drawn(ObjectKind::Track), last);
        QCOMPARE(window.find<QLineEdit>("quadrupletMinPt value").text().toDouble(),
                 window.parameter("quadrupletMinPt"));
    }

    void everySliderCoversItsRangeInOrder() {
        for (const ParameterSpec& spec : parameterTable()) {
            if (spec.shape != ParameterShape::Scalar)
                continue;
            const SliderScale scale(spec);
            QCOMPARE(scale.valueAt(0), spec.range.min);
            QCOMPARE(scale.valueAt(scale.steps()), spec.range.max);
            for (int position = 1; position <= scale.steps(); ++position) {
                const double value = scale.valueAt(position);
                QCOMPARE_GE(value, scale.valueAt(position - 1));
                QVERIFY(spec.type == ParameterType::Real || value == std::round(value));
            }
        }
    }

    void numbersAreTypedMarkedAndReset() {
        TestWindow window;
        QCOMPARE(window.findChildren<CutRow*>().size(),
                 std::ssize(parameterTable()) -
                     std::ranges::count(parameterTable(), ParameterShape::Learned, &ParameterSpec::shape));
        window.type("z0Cut value", "7,5");
        QCOMPARE(window.parameter("z0Cut"), 7.5);
        const auto& slider = window.find<QSlider>("z0Cut slider");
        QVERIFY(waitUntil([&] { return window.isSettled(Need::Figures); }));
        const double axisEnd = window.find<PlotWidget>("z0Cut histogram").picture().plot.xHigh;
        QCOMPARE_LT(std::abs(axisEnd * slider.value() / slider.maximum() - 7.5), 0.03);
        QCOMPARE(window.find("z0Cut slider").property("tone"), "changed");
        QCOMPARE(window.find<QToolButton>("section Cells").text(), "Cells · 1 changed");
        for (const char* wrong : {"1e9", "abc", "nan"}) {
            window.type("z0Cut value", wrong);
            QCOMPARE(window.parameter("z0Cut"), 7.5);
            QCOMPARE(window.find("cut help").property("tone"), "bad");
            QVERIFY(window.find<QLabel>("cut help").text().contains("z0Cut"));
            QCOMPARE(window.find<QLineEdit>("z0Cut value").text().toDouble(), 7.5);
        }
        window.click("changed cuts only");
        QCOMPARE(visibleRows(window), 1);
        window.click("z0Cut reset");
        QCOMPARE(window.parameter("z0Cut"), 12.0);
        QVERIFY(!window.find("z0Cut reset").isEnabled());
        window.find("z0Cut value").setFocus();
        window.press(QKeySequence::Undo);
        QCOMPARE(window.parameter("z0Cut"), 7.5);
    }

    void everySpinBoxHasRoomForItsNumber() {
        const TestWindow window(quietEvent());
        const QList<QAbstractSpinBox*> boxes = window.findChildren<QAbstractSpinBox*>();
        QVERIFY(!boxes.empty());
        for (QAbstractSpinBox* box : boxes) {
            box->adjustSize();
            box->grab(); // lays out one that is hidden
            QVERIFY2(box->findChild<QLineEdit*>()->width() > box->fontMetrics().horizontalAdvance(box->text()),
                     qPrintable(box->objectName()));
        }
    }

    void searchFindsKeysAliasesAndHelp() {
        TestWindow window;
        for (const auto& [search, key] : {std::pair("hardcurv", "hardCurvCut"), std::pair("fitNas4", "fit5as4"),
                                          std::pair("peaks density", "vertex.useDensity")}) {
            window.type("cut search", search);
            QVERIFY(window.find(key + QString(" row")).isVisible());
            QCOMPARE_LE(visibleRows(window), 3);
        }
        window.type("cut search", "no such cut");
        QCOMPARE(visibleRows(window), 0);
    }

    void listsAreEditedByElement() {
        TestWindow window;
        const auto cellsOfFirstPair = [&] {
            return std::ranges::count(window.state().snapshot().graph().cells, 0, &Cell::pair);
        };
        const auto before = cellsOfFirstPair();
        QCOMPARE(window.find<QComboBox>("chosen pair").count(), 19);
        QCOMPARE(window.find<QComboBox>("chosen pair").currentText(), "BPix1 → BPix2");
        window.type("phiCuts value", "20");
        QCOMPARE(window.parameter("phiCuts"), 20.0);
        QCOMPARE_LT(cellsOfFirstPair(), before);
        window.type("phiCuts value", "-5");
        QCOMPARE(window.parameter("phiCuts"), 20.0);

        window.type("minZ value", "-7,5");
        QCOMPARE(window.parameter("minZ"), -7.5);
        QCOMPARE(window.parameter("maxZ"), 7.5);

        // An element that defers shows the general cut, and has a histogram all the same.
        window.choose("chosen layer", "BPix2");
        const auto& field = window.find<QLineEdit>("caDCACuts value");
        QCOMPARE(field.text(), "");
        QCOMPARE(field.placeholderText().toDouble(), window.parameter("dcaCutOuterTriplet"));
        QVERIFY(
            waitUntil([&] { return window.find<PlotWidget>("caDCACuts histogram").picture().threshold.has_value(); }));
        window.type("caDCACuts value", "0.3");
        QCOMPARE(window.state().settings().parameters.links.dcaCuts[1], 0.3);
        window.type("caDCACuts value", "");
        QCOMPARE(window.state().settings().parameters.links.dcaCuts[1], 0.0);
    }

    void presetsAreSwitchedSavedAndLoaded() {
        TestWindow window;
        window.choose("preset", "cms-triplets");
        const auto triplets = window.result().stage(Stage::Ntuplets).count;
        window.choose("preset", "cms-quadruplets");
        QCOMPARE_LT(window.result().stage(Stage::Ntuplets).count, triplets);
        window.click("doClusterCut value");
        QVERIFY(window.isWindowModified());
        window.onFileDialog(window.path("mine"));
        window.trigger("Save the cuts as a preset");
        QVERIFY(!window.isWindowModified());
        const Parameters saved = window.state().settings().parameters;
        QVERIFY(loadPreset(window.path("mine.toml").toStdString(), *window.state().currentEvent()->detector) == saved);

        window.choose("preset", "cms-triplets");
        QCOMPARE(window.result().stage(Stage::Ntuplets).count, triplets);
        window.onFileDialog(window.path("mine.toml"));
        window.trigger("Load a preset");
        QVERIFY(window.state().snapshot().settings.parameters == saved);
        QCOMPARE(window.find<QComboBox>("preset").currentText(), "mine.toml");

        writeFile(window.path("bad.toml"), contentOf(window.path("mine.toml")).replace("\nz0Cut", "\nz0Cat"));
        window.onFileDialog(window.path("bad.toml"));
        window.trigger("Load a preset");
        QVERIFY(window.message().contains("z0Cat"));
        QVERIFY(window.state().settings().parameters == saved);
    }

    void fitBackendAndConditionsAreSwitched() {
        TestWindow window;
        const ObjectRef track = window.trackWhere(isGood);
        const TrackFit brokenLine = window.result().tracks[track.index].fit;
        window.choose("fit", "Riemann");
        QVERIFY(window.result().tracks[track.index].fit != brokenLine);
        QVERIFY(window.find<QCheckBox>("useRiemannFit value").isChecked());

        window.choose("backend", "CUDA");
        if (window.state().activity() == Activity::Stopped)
            QVERIFY(window.message().contains("CUDA"));
        else
            QCOMPARE(window.state().run().backend().name, "cuda");
        window.choose("backend", "CPU");
        QCOMPARE(window.state().run().backend().name, "cpu");
        QCOMPARE(window.message(), "");

        window.type("beam spot x", "0.2");
        window.type("field along z", "2");
        QCOMPARE(window.state().snapshot().settings.beamSpot.x, 0.2F);
        QVERIFY(window.state().snapshot().settings.field == Field::alongZ(2));
    }

    void wildDragsAcrossEventsEndOnTheLastValues() {
        TestWindow window(quietEvent().parent_path());
        AppState& state = window.state();
        int staleShownAsCurrent = 0;
        connect(&state, &AppState::activityChanged, this, [&] {
            const Snapshot& shown = state.snapshot();
            if (state.activity() == Activity::Current &&
                (shown.event != state.currentEvent() || shown.settings != state.settings()))
                ++staleShownAsCurrent;
        });
        QSlider& slider = window.grabSlider("z0Cut");
        for (int step = 0; step < 60; ++step) {
            TestWindow::moveSlider(slider, step % 2);
            if (step % 12 == 0)
                window.find<QAction>(step % 24 == 0 ? "Next event" : "Previous event").trigger();
            QTest::qWait(5);
        }
        TestWindow::moveSlider(slider, 0.2);
        TestWindow::releaseSlider(slider);
        window.settle();
        QCOMPARE(staleShownAsCurrent, 0);
        QCOMPARE(state.activity(), Activity::Current);
        const Result fresh = Pipeline().run(state.currentEvent(), state.settings());
        for (const ViewKind kind : {ViewKind::Space, ViewKind::RPhi, ViewKind::RZ}) {
            QVERIFY(window.view(kind).frame().snapshot.event == state.currentEvent());
            QVERIFY(window.view(kind).frame().snapshot.result->tracks == fresh.tracks);
        }
    }

    void aCancelledRunIsMarkedAndCanBeRepeated() {
        TestWindow window;
        const std::size_t before = window.drawn(ObjectKind::Track);
        QSlider& slider = window.grabSlider("ptCut");
        TestWindow::moveSlider(slider, 0.9);
        TestWindow::releaseSlider(slider);
        window.trigger("Cancel, or clear the selection");
        QCOMPARE(window.find<QLabel>("activity").text(), "Out of date");
        QVERIFY(window.message().contains("cancelled"));
        QCOMPARE(window.drawn(ObjectKind::Track), before);
        window.click("run again");
        QCOMPARE(window.message(), "");
        QCOMPARE_LT(window.drawn(ObjectKind::Track), before);
    }

    void aRunOverItsBudgetKeepsThePicture() {
        TestWindow window;
        const std::size_t before = window.drawn(ObjectKind::Track);
        window.type("maxNumberOfDoublets value", "10");
        QVERIFY(window.message().contains("maxNumberOfDoublets"));
        QCOMPARE(window.drawn(ObjectKind::Track), before);
        window.trigger("Undo");
        QCOMPARE(window.state().activity(), Activity::Current);
    }

    void hitsAreInspectedUnderSettingsThatCannotRun() {
        TestWindow window(quietEvent().parent_path());
        window.type("field along z", "0");
        window.trigger("Next event");
        QVERIFY2(window.message().contains("zero field"), qPrintable(window.message()));
        window.state().selection().set({{ObjectKind::Hit, 0}});
        window.settle();
        QVERIFY(!window.scene().highlight().collections.empty());
        QVERIFY2(window.inspectorText().contains("x, y, z (cm)"), qPrintable(window.inspectorText()));
    }

    void theSelectionFollowsATrackThatIsCutAway() {
        TestWindow window;
        AppState& state = window.state();
        const ObjectRef track =
            window.trackWhere([](const Track& each) { return isGood(each) && each.fit.helix.pt() < 1; });
        const std::vector<Index> hits = hitsOf(state.snapshot(), track);
        state.selection().set({track});

        window.type("quadrupletMinPt value", "5");
        QVERIFY(hitsOf(state.snapshot(), state.selection().objects().at(0)) == hits);
        QVERIFY(window.inspectorText().contains("was highPurity and is now tight"));
        QVERIFY(window.inspectorText().contains("It fails quadrupletMinPt"));

        window.type("ptCut value", "10");
        const Index particle = state.snapshot().event->truth.particleOfHit[hits[1]];
        QVERIFY(state.selection().objects() == (std::vector<ObjectRef>{{ObjectKind::Particle, particle}}));
        QVERIFY(window.inspectorText().contains("Its particle is selected instead"));

        window.trigger("Undo");
        window.trigger("Undo");
        QVERIFY(state.selection().objects() == std::vector{track});
        QCOMPARE(state.selection().current().note, "");
    }
};

QTEST_MAIN(CutsTest)
#include "CutsTest.moc"
