#include "gui/shell/Export.h"
#include "gui/widgets/LegendPainter.h"
#include "gui/widgets/Theme.h"
#include "render/export/SceneFiles.h"
#include "tests/gui/TestWindow.h"

#include <QPainter>

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QSemaphore>
#include <QSignalSpy>

#include <ranges>
#include <set>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

/// What the views draw at first, and the controls that narrow it.
class PictureTest : public QObject {
    Q_OBJECT

    static std::size_t countGood(TestWindow& window, const std::function<bool(const Track&)>& condition) {
        return std::ranges::count_if(window.result().tracks, [&](const Track& track) {
            return track.quality == Quality::HighPurity && condition(track);
        });
    }

    static std::size_t countAbove(TestWindow& window, double pt) {
        return countGood(window, [pt](const Track& track) { return track.fit.helix.pt() >= pt; });
    }

    static std::set<Index> indicesIn(const Scene& scene, std::string_view name) {
        std::set<Index> indices;
        if (const Collection* collection = scene.find(name)) {
            for (const ObjectRef& object : collection->objects)
                indices.insert(object.index);
        }
        return indices;
    }

    static QStringList legendOf(const Scene& scene, const std::string& title) {
        QStringList texts;
        for (const Legend& legend : scene.legends) {
            for (const Legend::Entry& entry : legend.title == title ? legend.entries : std::vector<Legend::Entry>())
                texts << toQString(entry.text);
        }
        return texts;
    }

private slots:
    void aPreviewIsExportedWithItsOwnTracks() {
        TestWindow window;
        window.model().generator.change({.pileUp = 90});
        window.settle();
        AppState& state = window.state();
        QSignalSpy previews(&state.run(), &RunState::previewChanged);
        state.cuts().beginGesture();
        state.cuts().changeParameter(findParameter("z0Cut"), {11});
        QVERIFY(previews.wait(120'000) && state.run().isPreviewShown());
        exportFile(window.model(), window.shell().panels(), {.file = toPath(window.path("preview.json"))});
        const Frame frame = window.view().frameRequest({1, 1}, 1);
        QVERIFY(contentOf(window.path("preview.json")).toStdString() ==
                formatPhoenix(frame.fullProjection().apply(frame.scene), state.run().shown()));

        // The steps of a playback name the cells and tracks of the snapshot.
        window.scene().setSubstitute([](Scene&, const Snapshot&, const Palette&) {});
        QVERIFY(state.run().isPreviewShown() && window.view().frameRequest({1, 1}, 1).snapshot.result->graph);
        state.cuts().endGesture();
    }

    void theDrawingThreadOutlastsARenderer() {
        TaskPool tasks;
        const auto callsOnTheThread = [&tasks] {
            QSemaphore finished;
            int seen = 0;
            tasks.threads(Pace::Drawing).start([&] {
                thread_local int calls = 0;
                seen = ++calls;
                finished.release();
            });
            finished.acquire();
            return seen;
        };
        QCOMPARE(callsOnTheThread(), 1);
        std::optional<FrameRenderer> renderer(std::in_place, tasks);
        renderer.reset();
        QCOMPARE(callsOnTheThread(), 2);
    }

    void anotherPresetIsThinnedAnew() {
        TestWindow window(busyEvent());
        const double before = window.scene().options().minPt;
        window.choose("preset", "cms-triplets");
        QCOMPARE_GT(window.scene().options().minPt, before);
        QCOMPARE_LE(window.drawn(ObjectKind::Track), 150U);
    }

    void aLegendThatIsTooWideIsElided() {
        QImage image(200, 100, QImage::Format_RGB32);
        QPainter painter(&image);
        const std::string words(80, 'w');
        const QRectF box = paintLegend(painter, image.rect(), {words, {{words, {}}}}, Palette::dark(), 0);
        QVERIFY(!box.isEmpty() && QRectF(image.rect()).contains(box));
    }

    void theFirstScreenCanBeRead_data() {
        QTest::addColumn<QString>("sample");
        for (const char* sample : {"", "cms-phase1/ttbar-pu0", "cms-phase1/opendata", "cms-phase1/ttbar-pu200",
                                   "trackml/event21000", "cms-phase0"})
            QTest::newRow(*sample ? sample : "bundled") << sample;
    }

    void theFirstScreenCanBeRead() {
        QFETCH(const QString, sample);
        if (!sample.isEmpty())
            REQUIRE_SHARED_DATA();
        TestWindow window(sample.isEmpty() ? busyEvent() : sharedPath("data/" + sample.toStdString()));
        QCOMPARE(window.size(), QSize(1366, 768));
        for (const ObjectKind kind : {ObjectKind::Hit, ObjectKind::Cell, ObjectKind::Track, ObjectKind::Vertex})
            QCOMPARE_GT(window.drawn(kind), 0U);
        QCOMPARE_LE(window.drawn(ObjectKind::Track), 150U);
        for (const ViewKind kind : allViews) {
            const AnnotationLayout& words = window.view(kind).annotations();
            QVERIFY2(std::ranges::count(words.labels, "0") == 1, qPrintable(viewTitle(kind)));
            for (const QRectF& box : words.boxes) {
                QVERIFY(QRectF(window.view(kind).rect()).contains(box));
                QCOMPARE(std::ranges::count_if(words.boxes, [&](const QRectF& other) { return other.intersects(box); }),
                         1);
            }
        }
    }

    void aBusyEventIsThinnedAndSaysSo() {
        TestWindow window(busyEvent());
        const std::size_t all = countAbove(window, 0);
        const std::size_t shown = countGood(window, [&](const Track& track) {
            return track.vertex == 0 || track.fit.helix.pt() >= window.scene().options().minPt;
        });
        QCOMPARE_LT(shown, all);
        QCOMPARE(window.drawn(ObjectKind::Track), shown);
        QVERIFY(window.view().frame().scene.omissions.starts_with(groupedDigits(shown) + " of " + groupedDigits(all)));

        QTest::mouseClick(&window.view(), Qt::LeftButton, {}, window.view().annotations().showAll.center().toPoint());
        window.settle();
        QCOMPARE(window.drawn(ObjectKind::Track), all);
        QCOMPARE(window.drawn(ObjectKind::Hit), window.state().snapshot().event->hits.size());
        QVERIFY(window.view().annotations().showAll.isEmpty());

        window.click("show Auto");
        QCOMPARE(window.drawn(ObjectKind::Track), shown);
        window.open({quietEvent()});
        QCOMPARE(window.drawn(ObjectKind::Track), countAbove(window, 0));
    }

    void thePtSliderNarrowsEveryView() {
        TestWindow window(busyEvent());
        const auto result = window.state().snapshot().result;
        QTest::keyClick(&window.find("show pT"), Qt::Key_Home);
        for (int step = 0; step < 14; ++step)
            QTest::keyClick(&window.find("show pT"), Qt::Key_Right);
        window.settle();
        for (const ViewKind kind : allViews)
            QCOMPARE(window.drawn(ObjectKind::Track, kind), countAbove(window, 3));
        QVERIFY(window.state().snapshot().result == result);

        window.open({quietEvent()}); // the user's choice stays
        QCOMPARE(window.drawn(ObjectKind::Track), countAbove(window, 3));
    }

    void aFilterNarrowsEveryView() {
        TestWindow window(busyEvent());
        QTest::keyClick(&window.find("show pT"), Qt::Key_Home);
        window.type("show filter", "vertex = 0 |eta| < 1");
        const std::size_t count = countGood(
            window, [](const Track& track) { return track.vertex == 0 && std::abs(track.fit.helix.eta()) < 1; });
        for (const ViewKind kind : allViews) {
            QCOMPARE(window.drawn(ObjectKind::Track, kind), count);
            QCOMPARE(window.drawn(ObjectKind::Vertex, kind), 1U);
        }
        QCOMPARE_LE(window.drawn(ObjectKind::Hit), 8 * count);

        QTest::keyClicks(&window.find("show filter"), " mass > 3");
        QTest::keyClick(&window.find("show filter"), Qt::Key_Return);
        window.settle();
        QVERIFY(window.find<QLabel>("show filter problem").text().contains("mass"));
        QCOMPARE(window.drawn(ObjectKind::Track), count);
    }

    void oneKeyStepsThroughTheStages() {
        TestWindow window(busyEvent());
        const SceneOptions before = window.scene().options();
        window.press({"N"});
        QCOMPARE(window.drawn(ObjectKind::Hit), window.result().stage(Stage::Hits).count);
        QCOMPARE(window.drawn(ObjectKind::Cell), 0U);
        for (const ObjectKind kind : {ObjectKind::Cell, ObjectKind::Link, ObjectKind::Track}) {
            QCOMPARE(window.drawn(kind), 0U);
            window.press({"N"});
            QCOMPARE_GT(window.drawn(kind), 0U);
        }
        for (int step = 0; step < 4; ++step)
            window.press({"Shift+N"});
        QVERIFY(window.scene().options() == before);
    }

    void theNearHalfIsCutAwayAsTheCameraTurns() {
        TestWindow window;
        for (const double yaw : {-1.2, 1.2}) {
            window.view().setCamera({{}, 50, 50, yaw, 0, true});
            window.settle();
            const Collection& faces = *window.view().frame().scene.find("detector");
            QVERIFY(faces.lit && faces.count() > 0);
            QVERIFY(std::ranges::all_of(faces.centres, [&](const Vector3& centre) { return centre.x * yaw <= 0; }));
        }
    }

    void stiffTracksAreHeavier() {
        TestWindow window;
        std::map<float, float> widthByPt;
        for (const auto& collection : window.view().frame().scene.collections) {
            for (const ObjectRef& object : collection->objects) {
                if (object.kind == ObjectKind::Track && window.result().tracks[object.index].vertex == 0)
                    widthByPt[window.result().tracks[object.index].fit.helix.pt()] = collection->size;
            }
        }
        QVERIFY(std::ranges::is_sorted(std::views::values(widthByPt)));
        QCOMPARE_GT(widthByPt.rbegin()->second, widthByPt.begin()->second + 1);
    }

    void colouringByPtUsesTheWholeRamp() {
        TestWindow window(busyEvent());
        window.choose("colour mode", "pT");
        for (const bool isDark : {false, true}) {
            window.shell().setDarkTheme(isDark);
            window.settle();
            std::set<std::uint32_t> colours;
            for (const auto& collection : window.view().frame().scene.collections) {
                for (std::size_t i = 0; i < collection->count(); ++i) {
                    if (collection->objects[i].kind == ObjectKind::Track)
                        colours.insert(collection->colours[i].hex());
                }
            }
            const auto reaches = [&](double from, double to) {
                return std::ranges::any_of(std::views::iota(0, 1001), [&](int step) {
                    return colours.contains(window.scene().palette().ramp(std::lerp(from, to, step / 1e3)).hex());
                });
            };
            QVERIFY(reaches(0, 0.1) && reaches(0.4, 0.6) && reaches(0.9, 1));
        }
    }

    void aRightClickLeadsToTheAutomatonAroundATrack() {
        TestWindow window(busyEvent());
        const Snapshot snapshot = window.state().snapshot();
        const ObjectRef track = window.trackWhere([](const Track& each) {
            return each.quality == Quality::HighPurity && each.fit.helix.pt() > 3 && each.hitCount == 4;
        });
        const std::vector<Vector3> path = outlineOf(snapshot, track);
        const Vector3 middle = midpointOf(path[path.size() - 2], path.back());
        window.view().setCamera({middle, 0.5, 0.5, 0.7, 0.4});
        window.settle();
        QTest::mouseClick(&window.view(), Qt::RightButton, {}, window.screenPoint(middle));
        QVERIFY(window.state().selection().objects() == std::vector{track});
        auto& menu = window.find<QMenu>("selection menu");
        for (const char* id : {"view.automaton", "view.isolate", "camera.zoom", "mask.hits", "analysis.explain"}) {
            QAction* action = window.shell().actions().find(id);
            QVERIFY2(menu.actions().contains(action) && action->isEnabled(), id);
        }
        QTest::mouseClick(&menu, Qt::LeftButton, {},
                          menu.actionGeometry(window.shell().actions().find("view.automaton")).center());
        window.settle();

        const Scene& around = window.scene().highlight();
        const std::vector<Index> own = cellsOf(snapshot, track);
        QVERIFY(indicesIn(around, "its cells") == std::set(own.begin(), own.end()));
        const std::vector<Index> hits = hitsOf(snapshot, track);
        std::set<Index> touching;
        for (Index index = 0; const Cell& cell : snapshot.graph().cells) {
            if (std::ranges::count(hits, cell.inner) + std::ranges::count(hits, cell.outer) > 0)
                touching.insert(index);
            ++index;
        }
        std::set<Index> drawn;
        for (const char* name : {"its cells", "linked neighbours", "competing cells"})
            drawn.merge(indicesIn(around, name));
        QVERIFY(drawn == touching && touching.size() > own.size());
        QCOMPARE(legendOf(around, "Around track " + std::to_string(track.index)).size(), 4);
        window.press({"A"});
        QVERIFY(!window.scene().highlight().find("its cells"));
    }

    void aComparisonTellsFakesRemovedFromTrueTracksLost() {
        CommonOptions options;
        options.preset = "cms-triplets";
        TestWindow window(busyEvent(), options);
        window.trigger("Pin baseline");
        window.type("minHitsPerNtuplet value", "4");
        window.settleFigures();
        const Scene& scene = window.view().frame().scene;
        QVERIFY(scene.find("fakes removed") && scene.find("true tracks lost"));
        QVERIFY(scene.find("true tracks lost")->colours[0].hex() == window.scene().palette().vermilion.hex());
        QVERIFY(scene.find("fakes removed")->colours[0].hex() == window.scene().palette().text.hex());
        QCOMPARE(legendOf(scene, "Since the baseline").size(), 4);
        window.press({"D"});
        QVERIFY(!scene.find("fakes removed") && legendOf(scene, "Since the baseline").isEmpty());
    }

    void anExportHasAPreviewAndACaption() {
        TestWindow window;
        std::vector<QImage> previews;
        window.onDialog([&](QDialog& dialog) {
            const auto look = [&] { previews.push_back(window.find<QLabel>("export preview").pixmap().toImage()); };
            look();
            for (const char* name : {"export Caption", "export Layer names"}) {
                window.find<QCheckBox>(name).click();
                look();
            }
            dialog.reject();
        });
        window.trigger("Export");
        QCOMPARE(previews.size(), 3U);
        QVERIFY(!previews[0].isNull() && previews[0] != previews[1] && previews[1] != previews[2]);

        window.click("show η guides in r–z");
        const auto svgOf = [&](ViewKind view) {
            exportFile(window.model(), window.shell().panels(), {toPath(window.path("a.svg")), view});
            return QString::fromUtf8(contentOf(window.path("a.svg")));
        };
        const QString space = svgOf(ViewKind::Space);
        for (const char* words : {"event000000301", "CMS Phase-1", "Preset cms-best", "84 tracks", "BPix4"})
            QVERIFY2(space.contains(words), words);
        QVERIFY(!space.contains(">3D<"));
        QVERIFY(svgOf(ViewKind::RZ).contains("η = 1"));

        window.state().cuts().usePreset("cms-triplets");
        window.state().cancel();
        const QString stale = svgOf(ViewKind::Space);
        QVERIFY(stale.contains("Cuts before the last change") && !stale.contains("Preset"));
    }
};

QTEST_MAIN(PictureTest)
#include "PictureTest.moc"
