#include "gui/features/inspector/Descriptions.h"
#include "gui/widgets/Theme.h"
#include "tests/gui/TestWindow.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QListWidget>
#include <QWheelEvent>

#include <set>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

class ViewsTest : public QObject {
    Q_OBJECT

    static bool isGood(const Track& track) { return track.quality == Quality::HighPurity; }

    static std::size_t countCells(TestWindow& window, const std::function<bool(const Cell&)>& condition) {
        return std::ranges::count_if(window.state().snapshot().graph().cells, condition);
    }

    static void clickItem(TestWindow& window, const QString& section, const QString& name) {
        window.click("section " + section);
        auto& list = window.find<QListWidget>(name);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {9, list.visualItemRect(list.item(0)).center().y()});
        window.settle();
    }

    static void turnWheel(QWidget& view, QPoint at, int notches) {
        QWheelEvent wheel(at, view.mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &wheel);
    }

    static void drag(QWidget& view, Qt::MouseButton button, QPoint by) {
        QTest::mousePress(&view, button, {}, {40, 40});
        QTest::mouseMove(&view, QPoint(40, 40) + by);
        QTest::mouseRelease(&view, button, {}, QPoint(40, 40) + by);
    }

private slots:
    /// Also run at display scales 1.5 and 2. The hits are found by their pixels, not by the code that picks.
    void picksWhatIsDrawnUnderThePointer() {
        TestWindow window;
        window.state().selection().set({window.trackWhere([](const Track& track) {
            return isGood(track) && track.hitCount == 4 && std::abs(track.fit.helix.eta()) < 1;
        })});
        const std::vector<Index> hits = hitsOf(window.state().snapshot(), window.state().selection().objects()[0]);
        window.state().selection().set({});
        const Rgba marker = Rgba::fromHex(0xff00ff);
        const ObjectRef target{ObjectKind::Hit, hits.back()};
        window.scene().addOverlay([&](Scene& scene, const Snapshot& snapshot, const Palette&) {
            Collection points{"marker", Shape::Points, 6};
            points.add({snapshot.hitPosition(target.index)}, marker, target);
            scene.add(points);
        });
        for (const double fisheye : {0.0, 3.0}) {
            window.scene().change([&](SceneOptions& options) { options.fisheye = fisheye; });
            for (const ViewKind kind : {ViewKind::Space, ViewKind::RPhi, ViewKind::RZ}) {
                window.state().selection().set({});
                window.model().views.setShownViews(bit(kind));
                window.settle();
                window.scene().setHovered({});
                const QImage screen = window.view(kind).grab().toImage();
                QCOMPARE(screen.devicePixelRatio(), qEnvironmentVariable("QT_SCALE_FACTOR", "1").toDouble());
                QPointF sum;
                int count = 0;
                for (int y = 0; y < screen.height(); ++y) {
                    for (int x = 0; x < screen.width(); ++x) {
                        if (screen.pixel(x, y) == toQColor(marker).rgb()) {
                            sum += QPointF(x + 0.5, y + 0.5);
                            ++count;
                        }
                    }
                }
                QCOMPARE_GT(count, 8);
                const QPointF centre = sum / count / screen.devicePixelRatio();
                QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                                  window.view(kind).mapTo(&window, centre.toPoint()));
                QVERIFY(window.state().selection().objects() == std::vector{target});
            }
        }
    }

    void picksEachKindOfObject() {
        TestWindow window;
        AppState& state = window.state();
        const auto clickOn = [&](ObjectRef object, Qt::KeyboardModifiers modifiers = {}) {
            const std::vector<Vector3> path = outlineOf(state.snapshot(), object);
            const Vector3& a = path[path.size() - std::min<std::size_t>(2, path.size())];
            const Vector3& b = path.back();
            const Vector3 middle{(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
            window.view().setCamera({middle, 0.5, 0.5, 0.7, 0.4});
            window.settle();
            QTest::mouseClick(&window.view(), Qt::LeftButton, modifiers, window.screenPoint(middle));
        };
        const ObjectRef track = window.trackWhere(isGood);
        const ObjectRef vertex{ObjectKind::Vertex, 0};
        const ObjectRef cell{ObjectKind::Cell, cellsOf(state.snapshot(), track).back()};
        clickOn(track);
        QVERIFY(state.selection().objects() == std::vector{track});
        clickOn(vertex, Qt::ControlModifier);
        QVERIFY(state.selection().objects() == (std::vector{track, vertex}));
        window.click("show Tracks");
        clickOn(cell);
        QVERIFY(state.selection().objects() == std::vector{cell});

        const QImage before = window.view(ViewKind::RPhi).grab().toImage();
        window.trigger("Reset the cameras");
        QTest::mouseClick(&window.view(), Qt::LeftButton, {}, {3, 3});
        QVERIFY(state.selection().objects().empty());
        const QImage unselected = window.view(ViewKind::RPhi).grab().toImage();
        QVERIFY(unselected != before);

        QTest::mouseMove(window.windowHandle(),
                         window.view().mapTo(&window, window.screenPoint(outlineOf(state.snapshot(), vertex)[0])));
        QVERIFY(window.scene().hovered() == vertex);
        QVERIFY(window.view(ViewKind::RPhi).grab().toImage() != unselected);
    }

    void viewsAreShownAloneOrTogether() {
        TestWindow window(busyEvent());
        window.scene().setOptions(showingAll());
        window.press({"Ctrl+4"});
        QVERIFY(!window.view(ViewKind::BeamLine).isVisible());
        window.press({"Ctrl+4"});
        const std::size_t good = window.result().stage(Stage::Quality).count;
        for (const ViewKind kind : allViews) {
            QCOMPARE(window.drawn(ObjectKind::Track, kind), good);
            QCOMPARE(window.drawn(ObjectKind::Vertex, kind), window.result().vertices.size());
        }
        const Frame& beam = window.view(ViewKind::BeamLine).frame();
        QCOMPARE(beam.scene.labels.at(2).text, "2");
        QTest::mouseClick(&window.view(ViewKind::BeamLine), Qt::LeftButton, {},
                          window.screenPoint({window.result().vertices[0].z, 0, 0}, ViewKind::BeamLine));
        QVERIFY(window.inspectorText().startsWith("Vertex 0"));

        QTest::mouseDClick(&window.view(ViewKind::RZ), Qt::LeftButton);
        QVERIFY(window.view(ViewKind::RZ).isVisible() && !window.view().isVisible());
        window.trigger("r–z");
        QVERIFY(window.view(ViewKind::RZ).isVisible()); // the last one stays
        QTest::mouseDClick(&window.view(ViewKind::RZ), Qt::LeftButton);
        QCOMPARE(window.model().views.shownViews(), 0b1111U);
    }

    void camerasFollowMouseKeysAndSelection() {
        TestWindow window;
        const Camera home = window.view().camera();
        drag(window.view(), Qt::LeftButton, {50, 0});
        QVERIFY(window.view().camera().yaw != home.yaw && window.view().camera().target == home.target);
        window.press({"Alt+4"});
        QCOMPARE(window.screenPoint({0, 0, 40}), window.screenPoint({0, 0, -40}));

        EventView& flat = window.view(ViewKind::RPhi);
        const Vector3 point{5, 5, 0};
        const QPoint at = window.screenPoint(point, ViewKind::RPhi);
        turnWheel(flat, at, 2);
        window.settle();
        QCOMPARE_LE((window.screenPoint(point, ViewKind::RPhi) - at).manhattanLength(), 2);
        QCOMPARE_LT(flat.camera().halfWidth, 12.0);
        drag(flat, Qt::LeftButton, {30, 10});
        window.settle();
        QCOMPARE_LE((window.screenPoint(point, ViewKind::RPhi) - at - QPoint(30, 10)).manhattanLength(), 2);
        window.press({"Ctrl+0"});
        QVERIFY(window.view().camera() == home);

        window.state().selection().set({{ObjectKind::Hit, 7}});
        window.press({"Z"});
        for (const ViewKind kind : {ViewKind::Space, ViewKind::RPhi, ViewKind::RZ}) {
            const QPoint centre = window.screenPoint(window.state().snapshot().hitPosition(7), kind);
            QCOMPARE_LE((centre - window.view(kind).rect().center()).manhattanLength(), 3);
            QCOMPARE_LT(window.view(kind).camera().halfWidth, 2.0);
        }
    }

    void theFisheyeSpreadsTheInnerLayers() {
        TestWindow window;
        const auto radius = [&](float r) {
            return (window.screenPoint({r, 0, 0}, ViewKind::RPhi) - window.screenPoint({}, ViewKind::RPhi)).x();
        };
        const int inner = radius(3);
        const int outer = radius(window.scene().extent().radius);
        QTest::keyClick(&window.find("show Fisheye"), Qt::Key_End);
        window.settle();
        QCOMPARE_GT(radius(3), 3 * inner);
        QCOMPARE(radius(window.scene().extent().radius), outer);
    }

    void theStripShowsEachStage() {
        TestWindow window;
        const SceneOptions before = window.scene().options();
        const std::array kinds{ObjectKind::Hit,   ObjectKind::Cell,  ObjectKind::Link,  ObjectKind::Track,
                               ObjectKind::Track, ObjectKind::Track, ObjectKind::Vertex};
        for (const Stage stage : allStages) {
            const QString name = "stage " + toQString(stageName(stage));
            window.click(name);
            const std::uint64_t count = window.result().stage(stage).count;
            QCOMPARE(window.find<QAbstractButton>(name).text(), countText(count));
            QCOMPARE(window.drawn(kinds[static_cast<std::size_t>(stage)]), count);
        }
        window.click("stage Vertices");
        QVERIFY(window.scene().options() == before);
    }

    void filtersChangeThePictureAlone() {
        TestWindow window;
        window.scene().setOptions(showingAll());
        const auto result = window.state().snapshot().result;
        const Event& event = *window.state().snapshot().event;
        std::set<Index> used;
        for (const Track& track : result->tracks) {
            if (isGood(track))
                used.insert(result->hitsOf(track).begin(), result->hitsOf(track).end());
        }
        window.click("show unused");
        QCOMPARE(window.drawn(ObjectKind::Hit), used.size());
        window.click("show unused");
        window.click("section Hits by use and layer");
        clickItem(window, "Hits by use and layer", "show layers");
        QCOMPARE(window.drawn(ObjectKind::Hit), event.hits.size() - std::ranges::count(event.hits, 0, &Hit::layer));

        QCOMPARE(window.drawn(ObjectKind::Cell),
                 countCells(window, [](const Cell& cell) { return !cell.killed && (cell.linked || cell.onTrack); }));
        clickItem(window, "Cells by state and layer pair", "show pairs");
        for (const char* state : {"linked", "on a track", "killed"})
            window.click(QString("show ") + state);
        QCOMPARE(window.drawn(ObjectKind::Cell),
                 countCells(window, [](const Cell& cell) { return cell.killed && cell.pair != 0; }));
        window.click("show unlinked");
        window.type("show at most", "100");
        QCOMPARE(window.drawn(ObjectKind::Cell), 100U);
        QVERIFY(window.view().frame().scene.notes.at(0).starts_with("Drawing 100 of "));
        window.type("show at most", "60000");

        window.click("show highPurity");
        window.click("show edup");
        QCOMPARE(window.drawn(ObjectKind::Track), std::ranges::count(result->tracks, Quality::Edup, &Track::quality));
        window.click("show edup");
        window.click("show highPurity");
        window.type("show φ from", "2");
        window.type("show φ to", "-2");
        QCOMPARE(window.drawn(ObjectKind::Track), std::ranges::count_if(result->tracks, [](const Track& track) {
                     return isGood(track) && std::abs(track.fit.helix.eta()) <= 1 && std::abs(track.fit.helix.phi) >= 2;
                 }));
        QVERIFY(window.state().snapshot().result == result);
        QCOMPARE(window.state().cuts().undoStack().count(), 0);
    }

    void theSelectionIsIsolated() {
        TestWindow window;
        const ObjectRef track = window.trackWhere(isGood);
        window.state().selection().set({track});
        window.press({"I"});
        QCOMPARE(window.drawn(ObjectKind::Track), 1U);
        QCOMPARE(window.drawn(ObjectKind::Hit), window.result().tracks[track.index].hitCount);
        QCOMPARE(window.drawn(ObjectKind::Cell), window.result().tracks[track.index].layerCount - 1U);
        window.press({"Esc"});
        QCOMPARE(window.drawn(ObjectKind::Track), window.result().stage(Stage::Quality).count);
    }

    void eachColouringHasItsLegend() {
        TestWindow window;
        std::set<std::string> legends;
        QImage last;
        for (const ColourMode& mode : standardColourModes()) {
            window.choose("colour mode", toQString(mode.title));
            legends.insert(window.view().frame().scene.legends.at(0).title);
            QVERIFY(std::exchange(last, window.view().frame().image) != window.view().frame().image);
        }
        QCOMPARE(legends.size(), 6U);
        for (const char* annotation : {"show Legend", "show Axes"}) {
            const QImage with = window.view().grab().toImage();
            window.click(annotation);
            QVERIFY(window.view().grab().toImage() != with);
        }
    }

    void aColouringThatNeedsTruthIsDisabledWithoutIt() {
        TestWindow window;
        ColourMode mode = standardColourModes()[2];
        window.scene().addColourMode({"probe", "Probe", mode.make, true});
        window.choose("colour mode", "Probe");
        QCOMPARE(window.view().frame().scene.legends.at(0).title, "Charge");
        QFile::copy(toQString(quietEvent().string()), window.path("bare-hits.csv.gz"));
        window.openFile(window.path("bare-hits.csv.gz"));
        const auto& combo = window.find<QComboBox>("colour mode");
        const QModelIndex item = combo.model()->index(combo.count() - 1, 0);
        QVERIFY(!(item.flags() & Qt::ItemIsEnabled));
        QVERIFY(item.data().toString().contains("no truth"));
        QCOMPARE(combo.currentText(), "Vertex");
        QCOMPARE(window.view().frame().scene.legends.at(0).title, "Tracks from");
    }

    void theDetectorIsDrawnAsModulesOrLayers() {
        REQUIRE_SHARED_DATA();
        TestWindow window(sharedPath("data/cms-phase1/ttbar-pu0"));
        QCOMPARE_LT(window.drawn(ObjectKind::Module), 1500U);
        window.click("show Cut away");
        QCOMPARE(window.drawn(ObjectKind::Module), 1856U);
        QTest::keyClick(&window.find("show Opacity"), Qt::Key_End);
        window.settle();
        QVERIFY(window.view().frame().scene.find("detector")->solid);

        const auto hit = std::ranges::find(window.state().snapshot().event->hits, 1, &Hit::layer);
        const ObjectRef object{ObjectKind::Hit,
                               static_cast<Index>(hit - window.state().snapshot().event->hits.begin())};
        window.state().selection().set({object});
        window.clickLink(nameOf(window.state().snapshot(), {ObjectKind::Module, hit->frame}));
        window.clickLink(nameOf(window.state().snapshot(), object));
        QVERIFY(window.state().selection().objects() == std::vector{object});

        window.click("show Modules");
        QCOMPARE(window.drawn(ObjectKind::Module), 0U);
        QVERIFY(window.view().frame().scene.find("detector"));
        window.click("show Field in r–z");
        QVERIFY(window.view(ViewKind::RZ).frame().scene.find("field strength"));
        window.click("show Detector");
        QVERIFY(!window.view().frame().scene.find("detector"));
    }

    void bothThemesFitASmallScreen() {
        TestWindow window;
        for (const Theme* theme : {&Theme::light(), &Theme::dark()}) {
            window.press({"Ctrl+D"});
            QCOMPARE(window.view().grab().toImage().pixelColor(1, 1), toQColor(theme->scene->background));
            QCOMPARE(window.grab().toImage().pixelColor(window.width() - 3, 3), theme->window);
            QCOMPARE(window.size(), QSize(1366, 768));
        }
    }
};

QTEST_MAIN(ViewsTest)
#include "ViewsTest.moc"
