#include "gui/features/playback/FitPanel.h"
#include "gui/features/playback/PlaybackExport.h"
#include "gui/model/Player.h"
#include "gui/widgets/Theme.h"
#include "render/playback/RiemannScene.h"
#include "render/playback/StepScene.h"
#include "tests/gui/TestWindow.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

#include <QDialog>
#include <QDir>
#include <QPainter>
#include <QStandardPaths>
#include <QTabWidget>
#include <QToolButton>

#include <set>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

std::set<ObjectRef> drawnResult(const TestWindow& window) {
    std::set<ObjectRef> objects;
    for (const auto& collection : window.view().frame().scene.collections)
        std::ranges::copy_if(collection->objects, std::inserter(objects, objects.end()), [](ObjectRef object) {
            return object.kind == ObjectKind::Track || object.kind == ObjectKind::Vertex;
        });
    return objects;
}

bool isFinite(const Scene& scene) {
    return std::ranges::all_of(scene.collections, [](const auto& collection) {
        return std::ranges::all_of(collection->corners,
                                   [](const Vector3& point) { return std::isfinite(point.x + point.y + point.z); });
    });
}

QStringList filesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

ObjectRef goodTrack(TestWindow& window) {
    return window.trackWhere(
        [](const Track& track) { return track.quality == Quality::HighPurity && track.layerCount == 4; });
}

/// The first and the last step, small and quick.
PlaybackExport shortExport(TestWindow& window, const QString& target, PlaybackFormat format) {
    PlaybackExport request = exportOf(window.model());
    const auto whole = request.playback;
    const std::shared_ptr<Playback> part(new Playback, [whole](const Playback* own) { delete own; });
    part->event = whole->event;
    part->settings = whole->settings;
    part->result = whole->result;
    part->steps = {whole->steps.front(), whole->steps.back()};
    request.playback = part;
    request.target = toPath(target);
    request.format = format;
    request.size = {480, 270};
    request.speed = 4;
    return request;
}

double meanDifference(const QImage& a, const QImage& b) {
    double sum = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x)
            sum += std::abs(qGray(a.pixel(x, y)) - qGray(b.pixel(x, y)));
    }
    return sum / (a.width() * a.height());
}

} // namespace

class PlaybackWindowTest : public QObject {
    Q_OBJECT

private slots:
    void endsOnTheOrdinaryPictureAndGivesTheViewsBack() {
        TestWindow window;
        window.showTab("tracks");
        window.settle();
        Player& player = window.model().player;
        const std::set<ObjectRef> ordinary = drawnResult(window);
        const Camera camera = window.view(ViewKind::RPhi).camera();
        QVERIFY(ordinary.size() > 10 && !player.playback());

        window.press({"F6"});
        QCOMPARE(window.drawn(ObjectKind::Hit), window.result().stage(Stage::Hits).count);
        QCOMPARE(window.drawn(ObjectKind::Track), 0U);
        window.press({"PgDown"});
        QCOMPARE(player.step()->chapter, Chapter::Window);
        QVERIFY(window.view(ViewKind::RPhi).camera().halfWidth < camera.halfWidth / 2);
        QCOMPARE(window.find("playback caption").accessibleDescription(), toQString(player.step()->sentence));
        window.click("playback back");
        QCOMPARE(player.position(), 0);

        QWidget& timeline = window.find("playback timeline");
        QTest::mousePress(&timeline, Qt::LeftButton, {}, {timeline.width() * 85 / 100, 5});
        QCOMPARE(player.step()->chapter, Chapter::Vertices);
        QCOMPARE(window.model().views.shownViews(), bit(ViewKind::BeamLine));
        QTest::mouseMove(&timeline, {timeline.width() + 50, 5});
        QTest::mouseRelease(&timeline, Qt::LeftButton);
        window.settle();
        QCOMPARE(player.position(), player.count() - 1);
        QVERIFY(drawnResult(window) == ordinary);
        QCOMPARE(window.size(), QSize(1366, 768));

        player.goTo(Chapter::Window);
        const std::weak_ptr<const Playback> steps = player.playback();
        window.click("playback close");
        QVERIFY(steps.expired() && window.tabs().isVisible() && !timeline.isVisible());
        QVERIFY(window.view(ViewKind::RPhi).camera() == camera);
        QVERIFY(drawnResult(window) == ordinary);
        window.state().cuts().changeParameter(findParameter("z0Cut"), {9});
        window.settle();
        QVERIFY(!player.playback());
    }

    void aSessionKeepsTheOwnViewsAndCameras() {
        TestWindow window;
        ViewState& views = window.model().views;
        Player& player = window.model().player;
        Camera zoomed = window.view(ViewKind::RPhi).camera();
        zoomed.halfWidth *= 0.75F;
        window.view(ViewKind::RPhi).setCamera(zoomed);
        const auto own = views.framing().cameras;
        player.open();
        player.goTo(Chapter::Window);
        player.goTo(Chapter::Vertices);
        QVERIFY(views.framing().cameras != own && views.shownViews() != everyView);
        Session session = window.model().session.capture();
        QVERIFY(session.framing.cameras == own);
        QCOMPARE(session.framing.views, everyView);

        // Those of a session that is opened meanwhile become the user's own.
        session.framing.views = bit(ViewKind::RZ);
        saveSession(toPath(window.path("a.tracklens")), session);
        window.openFile(window.path("a.tracklens"));
        player.close();
        QCOMPARE(views.shownViews(), bit(ViewKind::RZ));
        views.setShownViews(bit(ViewKind::RPhi));
        QCOMPARE(window.model().session.capture().framing.views, bit(ViewKind::RPhi));
    }

    void aSessionKeepsTheTablesThatPlaybackHides() {
        TestWindow window;
        window.showTab("tracks");
        window.trigger("Playback");
        QVERIFY(window.tabs().isHidden());
        QVERIFY(window.model().session.capture().framing.tabsShown);
    }

    void playsToTheEndAndPauses() {
        TestWindow window;
        Player& player = window.model().player;
        player.open();
        window.choose("playback speed", "8");
        player.goTo(player.count() - 4);
        window.find<QToolButton>("playback play").click();
        QVERIFY(player.isPlaying());
        window.find<QToolButton>("playback play").click();
        QVERIFY(!player.isPlaying());
        QCOMPARE(player.position(), player.count() - 3);
        window.press({"Space"});
        QVERIFY(waitUntil([&] { return !player.isPlaying(); }));
        QCOMPARE(player.position(), player.count() - 1);
    }

    void followsCutsSelectionsAndEvents() {
        TestWindow window;
        Player& player = window.model().player;
        const ObjectRef track = goodTrack(window);
        const std::vector<Index> hits = hitsOf(window.state().snapshot(), track);
        window.state().selection().set({track});
        player.open();
        QCOMPARE(player.part(), PlayedPart::Selection);
        int stale = 0;
        connect(&window.scene(), &SceneState::sceneChanged, &window, [&] {
            window.scene().scene();
            stale += player.playback() && player.playback()->result != window.state().snapshot().result;
        });
        player.goTo(Chapter::Window);
        window.state().cuts().changeParameter(findParameter("z0Cut"), {0.001});
        window.settle();
        QCOMPARE(player.step()->chapter, Chapter::Window);
        QCOMPARE(player.step()->window->z0.value(), 0.001);
        QCOMPARE(player.step()->window->hit, hits.front());
        VERIFY_CONTAINS(player.playback()->steps.back().sentence, "z0Cut");
        window.state().cuts().undoStack().undo();
        window.state().cuts().changeMasks({maskAround(*window.state().currentEvent(), hits.back(), MaskKind::Hit)},
                                          "mask");
        window.settle();
        QCOMPARE(player.part(), PlayedPart::Selection);
        QCOMPARE(player.playback()->steps.front().focus.size(), hits.size() - 1);
        window.state().cuts().undoStack().undo();
        window.settle();

        window.scene().change([](SceneOptions& options) { options.region.enabled = true; });
        window.choose("playback part", "η");
        const std::size_t inRegion = player.playback()->steps.front().groups.front().items.size();
        window.scene().change([](SceneOptions& options) { options.region.maxEta = 3; });
        QVERIFY(player.playback()->steps.front().groups.front().items.size() > inRegion);
        window.state().selection().set({{ObjectKind::Hit, hits[1]}});
        QCOMPARE(player.step()->window->hit, hits[1]);
        window.choose("playback part", "Selection");

        window.state().cuts().changeParameter(findParameter("maxNumberOfDoublets"), {10});
        window.settle();
        QVERIFY(!player.playback() && !window.find("playback play").isEnabled());
        VERIFY_CONTAINS(player.status().toStdString(), "did not finish");
        window.state().cuts().undoStack().undo();
        window.state().open({{busyEvent()}});
        window.settle();
        QCOMPARE(player.part(), PlayedPart::Event);
        QCOMPARE(player.playback()->event, window.state().currentEvent());

        writeFile(window.path("empty-hits.csv"), "hit_id,x,y,z,volume_id,layer_id,module_id\n");
        window.state().open({{toPath(window.path("empty-hits.csv"))}, {}, ReadOptions{.detector = "cms-phase1"}});
        window.settle();
        QCOMPARE(window.message(), "");
        QCOMPARE(player.playback()->steps.front().title, "No hits");
        QCOMPARE(window.drawn(ObjectKind::Hit), 0U);
        QCOMPARE(stale, 0);
    }

    void preparesALargeEventInTheBackground() {
        REQUIRE_SHARED_DATA();
        TestWindow window(sharedPath("data/cms-phase1/ttbar-pu200"));
        Player& player = window.model().player;
        player.open();
        QVERIFY(player.isBusy() && !player.playback());
        player.goTo(Chapter::Cells);
        window.state().cuts().changeParameter(findParameter("z0Cut"), {11});
        window.settle();
        QCOMPARE(player.playback()->result, window.state().snapshot().result);
        QCOMPARE(player.step()->chapter, Chapter::Cells);
        QVERIFY(window.drawn(ObjectKind::Cell) > 1000);
    }

    void writesAVideoThatDecodesToItsPictures() {
        TestWindow window;
        window.model().player.open();
        FrameRenderer& renderer = window.views().renderer();
        QVERIFY(QDir().mkpath(window.path("out")));
        const PlaybackExport video = shortExport(window, window.path("out/talk.ogv"), PlaybackFormat::Video);
        exportPlayback(video, renderer);
        exportPlayback(shortExport(window, window.path("out/slides"), PlaybackFormat::Frames), renderer);
        QCOMPARE(filesIn(window.path("out")), QStringList({"slides", "talk.ogv"}));
        QCOMPARE(filesIn(window.path("out/slides")), QStringList({"step-001.png", "step-002.png"}));

        const QString ffmpeg = QStandardPaths::findExecutable("ffmpeg");
        QVERIFY2(!ffmpeg.isEmpty(), "the toolchain's ffmpeg is not on the path");
        QVERIFY(QDir().mkpath(window.path("decoded")));
        const Outcome decoding = runProgram(toPath(ffmpeg), {"-v", "error", "-i", video.target.string(),
                                                             window.path("decoded/%03d.png").toStdString()});
        QCOMPARE(decoding.errors, "");
        const QStringList frames = filesIn(window.path("decoded"));
        const QImage first(window.path("out/slides/step-001.png"));
        const QImage last(window.path("out/slides/step-002.png"));
        const QImage early(window.path("decoded/" + frames.value(5)));
        const QImage late(window.path("decoded/" + frames.value(frames.size() - 1)));
        QCOMPARE(late.size(), video.size);
        QCOMPARE_LT(meanDifference(early, first), meanDifference(first, last) / 2);
        QCOMPARE_LT(meanDifference(late, last), meanDifference(first, last) / 2);
    }

    void anExportIsWholeOrAbsent() {
        TestWindow window;
        window.model().player.open();
        FrameRenderer& renderer = window.views().renderer();
        QVERIFY(QDir().mkpath(window.path("out")));
        writeFile(window.path("out/talk.ogv"), "older");
        for (const auto& request : {shortExport(window, window.path("out/talk.ogv"), PlaybackFormat::Video),
                                    shortExport(window, window.path("out/slides"), PlaybackFormat::Frames)}) {
            std::stop_source stop;
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, exportPlayback(request, renderer, stop.get_token(), [&](int) { stop.request_stop(); }));
        }
        const auto refusal = [&](const QString& target, PlaybackFormat format) {
            return errorOf([&] { exportPlayback(shortExport(window, window.path(target), format), renderer); });
        };
        VERIFY_CONTAINS(refusal("out", PlaybackFormat::Frames), "new or empty folder");
        VERIFY_CONTAINS(refusal("out/talk.mp4", PlaybackFormat::Video), ".ogv");
        VERIFY_CONTAINS(refusal("out/talk.ogv/inside.ogv", PlaybackFormat::Video), "cannot write");

        window.onDialog([](QDialog& dialog) { dialog.accept(); });
        window.onFileDialog(window.path("out/other.ogv"));
        window.onQuestion("Cancel");
        window.click("playback export");
        QVERIFY(window.allDialogsCame());
        QCOMPARE(window.message(), "");
        QCOMPARE(filesIn(window.path("out")), QStringList{"talk.ogv"});
        QCOMPARE(contentOf(window.path("out/talk.ogv")), "older");
    }

    void showsTheFitsOfTheSelectedTrack() {
        TestWindow window;
        auto& panel = dynamic_cast<FitPanel&>(window.find("fits"));
        QWidget& picture = window.find("fit picture");
        window.state().selection().set({goodTrack(window)});
        QVERIFY(!panel.anatomy().valid());
        window.press({"F7"});
        QVERIFY(panel.anatomy().inUse() == window.result().tracks[goodTrack(window).index].fit);

        const QImage before = picture.grab().toImage();
        QTest::mousePress(&picture, Qt::LeftButton, {}, {100, 100});
        QTest::mouseMove(&picture, {180, 120});
        QTest::mouseRelease(&picture, Qt::LeftButton, {}, {180, 120});
        QVERIFY(picture.grab().toImage() != before);
        window.click("fit page Broken Line");
        QCOMPARE(panel.page(), FitPage::BrokenLine);

        window.state().cuts().changeParameter(findParameter("useRiemannFit"), {1});
        window.settle();
        QVERIFY(panel.anatomy().riemann == window.result().tracks[window.state().selection().objects()[0].index].fit);
        window.state().selection().set({});
        QVERIFY(!panel.anatomy().valid());
    }

    void aStraightTripletIsDrawnWithFiniteNumbers() {
        ToyEvent toy;
        for (const float y : {3.F, 7.F, 11.F})
            toy.addHit(toy.hits().size(), {0, y, 0});
        const auto event = toy.event();
        const Settings settings = cmsSettings();
        FitPicture picture{FitInspector(event, settings).anatomy(std::vector<Index>{0, 1, 2}),
                           "",
                           {"a", "b", "c"},
                           FitPage::Riemann,
                           {}};
        picture.camera = riemannCamera(picture.anatomy);
        for (const double reach : {0, 1}) {
            const Scene scene = riemannScene(picture.anatomy, reach, Palette::dark());
            QVERIFY(scene.find("fitted plane") && isFinite(scene));
        }
        for (const FitPage page : {FitPage::Riemann, FitPage::Line, FitPage::BrokenLine}) {
            QImage image(700, 400, QImage::Format_RGB32);
            image.fill(Qt::black);
            const QImage blank = image.copy();
            QPainter painter(&image);
            picture.page = page;
            paintFitPicture(painter, image.rect(), picture, Theme::dark());
            QVERIFY(image != blank && !fitSentence(picture).contains("nan"));
        }
        const auto result = std::make_shared<const Result>(Pipeline().run(event, settings, {.withGraph = true}));
        const auto playback = makePlayback(event, settings, result);
        for (const PlaybackStep& step : playback->steps) {
            Scene scene;
            addStep(scene, *playback, step, Palette::dark(), 0.5);
            QVERIFY2(!scene.collections.empty() && isFinite(scene), step.title.c_str());
        }
    }
};

QTEST_MAIN(PlaybackWindowTest)
#include "PlaybackWindowTest.moc"
