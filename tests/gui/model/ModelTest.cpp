#include "gui/model/Model.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/ResultFiles.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

#include <QSignalSpy>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

void settle(AppState& state) {
    if (!QTest::qWaitFor([&] { return state.tasks().isIdle(Need::Figures); }, 120'000))
        throw Error("the model does not become idle");
}

void openSample(AppState& state) {
    state.open({{quietEvent()}});
    settle(state);
}

void setPtCut(AppState& state, double value) {
    state.cuts().changeParameter(findParameter("tripletMinPt"), {value});
    state.cuts().changeParameter(findParameter("quadrupletMinPt"), {value});
}

QString differenceFromAFreshRun(const AppState& state) {
    Pipeline fresh({.backend = BackendChoice::Cpu});
    return firstDifference(*state.snapshot().result,
                           fresh.run(state.currentEvent(), state.settings(), {.withGraph = true}));
}

std::size_t itemsOf(const Scene& scene) {
    std::size_t count = 0;
    for (const auto& collection : scene.collections)
        count += collection->count();
    return count;
}

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void aDragIsOneStepOfUndoAndItsEndIsShown() {
        Model model;
        AppState& state = model.state;
        QCOMPARE(state.activity(), Activity::Empty);
        openSample(state);
        const Snapshot first = state.snapshot();

        state.cuts().beginGesture();
        for (const double value : {1, 2, 3})
            setPtCut(state, value);
        state.cuts().endGesture();
        QCOMPARE(state.activity(), Activity::Reconstructing);
        settle(state);
        QCOMPARE(state.activity(), Activity::Current);
        QCOMPARE(differenceFromAFreshRun(state), "");
        QVERIFY(!firstDifference(*state.snapshot().result, *first.result).isEmpty());
        QCOMPARE(model.session.wouldLose(), workParts({WorkPart::Cuts}));

        state.cuts().undoStack().undo();
        settle(state);
        QCOMPARE(firstDifference(*state.snapshot().result, *first.result), "");
        QVERIFY(model.session.wouldLose().none());
    }

    void aCrowdedEventIsPreviewedWhileACutMoves() {
        Model model;
        AppState& state = model.state;
        model.generator.change({.pileUp = 90});
        settle(state);
        const Snapshot first = state.snapshot();
        QSignalSpy previews(&state.run(), &RunState::previewChanged);
        const auto move = [&](double value) { state.cuts().changeParameter(findParameter("z0Cut"), {value}); };

        state.cuts().beginGesture();
        move(11);
        QVERIFY(previews.wait(120'000));
        QVERIFY(state.snapshot().result == first.result && state.activity() == Activity::Reconstructing);
        const Result good = Pipeline({.backend = BackendChoice::Cpu})
                                .run(state.currentEvent(), state.settings(), {.minQuality = Quality::HighPurity});
        QCOMPARE(firstDifference(*state.run().shown().result, good), "");
        const Scene preview = model.scene.scene();
        const Score previewed = model.analysis.of(state.run().shown()).matching().score;
        QVERIFY(!preview.find("cells") && preview.notes.back().ends_with("when the cut rests"));

        // A rest brings all of it, with the same tracks and figures.
        settle(state);
        QCOMPARE(differenceFromAFreshRun(state), "");
        QVERIFY(model.scene.scene().find("cells") && model.scene.scene().notes.empty());
        QCOMPARE(preview.countObjects(ObjectKind::Track), model.scene.scene().countObjects(ObjectKind::Track));
        QVERIFY(previewed == model.analysis.current().matching().score);

        move(12);
        QVERIFY(previews.wait(120'000));
        state.cancel();
        QVERIFY(!state.run().isPreviewShown() && state.activity() == Activity::Stopped);

        move(13);
        state.cuts().endGesture();
        QVERIFY(QTest::qWaitFor([&] { return state.tasks().isIdle(Need::Picture); }, 120'000));
        QCOMPARE(state.activity(), Activity::Current);
        QCOMPARE(differenceFromAFreshRun(state), "");

        // The inspector follows what is selected, and needs the whole result for that.
        previews.clear();
        state.selection().set({{ObjectKind::Hit, 0}});
        state.cuts().beginGesture();
        move(14);
        settle(state);
        QVERIFY(previews.isEmpty());
    }

    void aFileThatCannotBeReadChangesNothing() {
        AppState state;
        openSample(state);
        const auto event = state.currentEvent();
        const QSignalSpy failures(&state, &AppState::failed);
        state.open({{sourcePath("no-such-hits.csv")}});
        settle(state);
        QCOMPARE(failures.size(), 1);
        QVERIFY(failures[0][0].toString().contains("no-such-hits.csv"));
        QCOMPARE(state.currentEvent(), event);
        QCOMPARE(state.activity(), Activity::Current);
    }

    void cutsThatCannotRunAreRefused() {
        CommonOptions options;
        options.preset = "cms-triplets";
        options.assignments = {"useSelector=true"};
        AppState state(options);
        const QSignalSpy failures(&state, &AppState::failed);
        openSample(state);
        QVERIFY(!state.currentEvent() && failures.at(0)[0].toString().contains("needs a trained selector"));

        openSample(state);
        const Cuts before = state.cuts().values();
        const ScratchFolder folder;
        const auto preset = folder.write("untrained.toml", "version = 1\nuseSelector = true\n");
        QVERIFY(!state.attempt([&] { state.cuts().usePreset(preset.c_str()); }));
        QVERIFY(failures.at(1)[0].toString().contains("needs a trained selector") && state.cuts().values() == before);

        state.cuts().usePreset("cms-learned");
        Settings damaged = state.settings();
        damaged.parameters.selector.use = false;
        damaged.parameters.selector.inputs.pop_back();
        state.cuts().changeSettings(damaged, "damage");
        QVERIFY(!state.attempt([&] { state.cuts().changeParameter(findParameter("useSelector"), {1}); }));
        QVERIFY(state.settings() == damaged);
    }

    void theDetectorsOwnPresetMayBeGone() {
        Survey survey;
        const auto detector = std::make_shared<Detector>(*loadDetector("cms-phase1"));
        detector->defaultPreset = sourcePath("no-such-preset.toml");
        survey.detector = detector;
        const std::vector<Finding> findings =
            findingsOf(survey, settleConditions(survey, {}, {}), defaultParameters(*detector), "trackml");
        QVERIFY(std::ranges::count(findings, FindingKind::Preset, &Finding::kind) > 0);
    }

    void aSessionComesBackWhole_data() {
        QTest::addColumn<bool>("throughAFile");
        QTest::newRow("from a file") << true;
        QTest::newRow("after it was suspended") << false;
    }

    void aSessionComesBackWhole() {
        QFETCH(bool, throughAFile);
        Model model;
        AppState& state = model.state;
        openSample(state);
        const Settings baseline = state.settings();
        model.analysis.setBaseline(Baseline::of(state.cuts().values()));
        setPtCut(state, 2);
        settle(state);
        const std::vector<ObjectRef> selected{{ObjectKind::Track, 1}};
        state.selection().set(selected);
        model.views.setShownViews(1);
        const Snapshot own = state.snapshot();

        const ScratchFolder folder;
        const auto file = folder.path("work.tracklens");
        throughAFile ? saveSession(file, model.session.capture()) : model.session.suspend();
        model.analysis.setBaseline({});
        model.views.setShownViews(2);
        model.generator.change({.pileUp = 2});
        settle(state);
        state.cuts().usePreset("cms-quadruplets");
        settle(state);
        QVERIFY(state.currentEvent()->name != own.event->name);

        throughAFile ? model.session.open(loadSession(file), file, [] {}) : model.session.resume();
        settle(state);
        QCOMPARE(state.currentEvent()->name, own.event->name);
        QVERIFY(state.settings() == own.settings);
        QCOMPARE(firstDifference(*state.snapshot().result, *own.result), "");
        QVERIFY(state.selection().objects() == selected);
        QVERIFY(model.analysis.baselineChoice()->settings == baseline);
        QCOMPARE(model.views.shownViews(), 1U);
        QCOMPARE(model.session.wouldLose().none(), throughAFile);
    }

    void aSessionIsRestoredThoughItsEventIsLeftAtOnce() {
        Model model;
        AppState& state = model.state;
        state.open({{busyEvent().parent_path()}});
        settle(state);
        state.cuts().changeParameter(findParameter("ptCut"), {0.1}); // slower than the next event is read
        model.views.setShownViews(1);
        const ScratchFolder folder;
        const auto file = folder.path("work.tracklens");
        saveSession(file, model.session.capture());
        model.views.setShownViews(2);
        settle(state);

        connect(&state.events(), &EventState::changed, &state, [&] { state.stepEvent(1); }, Qt::SingleShotConnection);
        model.session.open(loadSession(file), file, [] {});
        settle(state);
        QCOMPARE(state.events().index(), 1);
        QCOMPARE(model.views.shownViews(), 1U);
        QCOMPARE(differenceFromAFreshRun(state), "");
    }

    void tracksThatNameNoEventStayWithTheirs() {
        Model model;
        AppState& state = model.state;
        state.open({{busyEvent().parent_path()}});
        settle(state);
        const ScratchFolder folder;
        model.analysis.openTracks(folder.write(
            "submission.csv", formatTracksCsv(*state.currentEvent(), *state.snapshot().result, Quality::HighPurity)));
        state.stepEvent(1);
        settle(state);
        const auto file = folder.path("work.tracklens");
        saveSession(file, model.session.capture());

        Model next;
        next.session.open(loadSession(file), file, [] {});
        settle(next.state);
        QCOMPARE(next.state.events().index(), 1);
        QCOMPARE(next.analysis.baselineChoice()->tracks->assumedEvent(), state.events().sources()[0].name);
    }

    void aTableNamesTheEventThatItIsOf() {
        Model model;
        AppState& state = model.state;
        state.open({{busyEvent().parent_path()}});
        settle(state);
        const auto eventOfTable = [&] { return model.tables.parts(TableKind::Vertices, false).at(0)->event; };
        Index meanwhile = noIndex;
        connect(&state.events(), &EventState::changed, &state, [&] { meanwhile = eventOfTable(); });
        state.stepEvent(1);
        settle(state);
        QCOMPARE(meanwhile, 0U);
        QCOMPARE(eventOfTable(), 1U);
    }

    /// The observer is connected before the parts that it asks, and so hears of a snapshot before they do.
    void theOrderOfConnectionsDoesNotMatter() {
        AppState state;
        std::function<void()> observe;
        connect(&state.run(), &RunState::snapshotChanged, this, [&] { observe(); });
        SceneState scene(state);
        ViewState views(scene);
        GeneratorState generator(state);
        SessionState session(scene, views, generator);
        AnalysisState analysis(state, session);
        const auto look = [&] { return std::pair(itemsOf(scene.scene()), analysis.current().losses().size()); };
        decltype(look()) early;
        observe = [&] { early = look(); };

        openSample(state);
        const auto first = look();
        QCOMPARE(early, first);
        setPtCut(state, 3);
        settle(state);
        scene.rebuildScene();
        QCOMPARE(early, look());
        QVERIFY(early.first < first.first && early.second > first.second);
    }

    void thePlayerFollowsTheCutsAndGivesTheViewsBack() {
        Model model;
        Player& player = model.player;
        QCOMPARE(player.steps(), Player::Steps::NoEvent);
        openSample(model.state);
        model.views.setShownViews(4);
        player.open();
        settle(model.state);
        QCOMPARE(player.steps(), Player::Steps::Ready);
        const auto steps = player.playback();
        player.goTo(player.count() - 1);

        setPtCut(model.state, 3);
        settle(model.state);
        QCOMPARE(player.steps(), Player::Steps::Ready);
        QVERIFY(player.playback() != steps);
        player.close();
        QCOMPARE(model.views.shownViews(), 4U);
        QVERIFY(!player.playback());
    }
};

QTEST_GUILESS_MAIN(ModelTest)
#include "ModelTest.moc"
