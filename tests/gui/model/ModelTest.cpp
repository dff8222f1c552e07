#include "gui/model/Model.h"
#include "engine/config/ParameterAccess.h"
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
    state.open({{sourcePath("resources/samples/event000000301-hits.csv.gz")}});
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
