#include "engine/config/ParameterAccess.h"
#include "engine/io/EventReader.h"
#include "engine/reco/Pipeline.h"
#include "render/Picking.h"
#include "render/Projection.h"
#include "render/Rasterizer.h"
#include "render/SceneBuilder.h"
#include "render/Selection.h"
#include "render/export/SceneFiles.h"
#include "tests/support/TestData.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>
#include <QTemporaryDir>

#include <vtkCellData.h>
#include <vtkGLTFReader.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include <complex>

using namespace tracklens;

class RenderTest : public QObject {
    Q_OBJECT

    static Snapshot reconstruct(std::shared_ptr<const Event> event, const Settings& settings) {
        auto result = std::make_shared<const Result>(Pipeline().run(event, settings, {.withGraph = true}));
        return {std::move(event), settings, std::move(result)};
    }

    static Snapshot sample() {
        const auto event = readEvent(test::quietEvent());
        return reconstruct(event, defaultSettings(*event->detector));
    }

    static Scene sceneOf(const Snapshot& snapshot) { return SceneBuilder().build(snapshot, {}, Palette::dark()); }

    /// Tracks with these helices, and no hits.
    static Snapshot withHelices(const std::vector<Helix>& helices) {
        Result result;
        for (const Helix& helix : helices)
            result.tracks.push_back({.fit = {.helix = helix, .covariance = {}, .hitCount = 3}});
        return {nullptr, {}, std::make_shared<const Result>(result)};
    }

private slots:
    void theFisheyeFollowsItsFormula() {
        const Envelope extent{16, 50};
        const Vector3 flat = Projection{ViewKind::RPhi, 4, extent}.apply(Vector3{3, 4, 9});
        const float d = 4.0F / 16;
        QCOMPARE(std::hypot(flat.x, flat.y), 5 * (1 + d * 16) / (1 + d * 5));
        QCOMPARE(flat.y / flat.x, 4.0F / 3);
        QVERIFY((Projection{ViewKind::RZ, 0, extent}.apply(Vector3{3, -4, 9}) == Vector3{9, -5, 0}));
        QVERIFY((Projection{ViewKind::RZ, 4, extent}.apply(Vector3{0, 16, -50}) == Vector3{-50, 16, 0}));
    }

    void noLineCrossesTheBeamInRz() {
        Collection lines{"across y = 0"};
        lines.add({{10, 0.5, 0}, {12, -0.4, 1}}, {});
        const auto flat = Projection{ViewKind::RZ}.apply(std::make_shared<const Collection>(lines));
        QCOMPARE_GT(flat->corners[0].y * flat->corners[1].y, 100);
    }

    void pixelsLandWhereTheViewportSays_data() {
        QTest::addColumn<int>("width");
        QTest::addColumn<double>("ratio");
        QTest::newRow("plain") << 300 << 1.0;
        QTest::newRow("scaled") << 300 << 1.5;
        QTest::newRow("in tiles") << 8100 << 1.0;
    }

    void pixelsLandWhereTheViewportSays() {
        QFETCH(int, width);
        QFETCH(double, ratio);
        const Viewport viewport(ViewKind::Space, homeCamera(ViewKind::Space, {16, 50}), width, 200);
        const Rgba red = Rgba::fromHex(0xff0000);
        const Rgba black;
        Collection points{"points", Shape::Points, 8};
        for (const double fraction : {0.1, 3968.0 / 8100, 0.99})
            points.add({viewport.fromScreen({fraction * width, 150 * fraction + 10})}, red, {ObjectKind::Hit, 1});
        points.add({{9, -7, 20}}, red, {ObjectKind::Hit, 2});
        Scene scene;
        scene.add(points);
        const Image image = Rasterizer().draw(scene, viewport, {black, ratio});
        QCOMPARE(image.width, width * ratio);
        for (std::size_t i = 0; i < points.count(); ++i) {
            const ScreenPoint at = viewport.toScreen(points.corners[i]).value();
            const auto pixel = [&](double dx, double dy) {
                return image.pixels[static_cast<int>((at.y + dy) * ratio) * image.width +
                                    static_cast<int>((at.x + dx) * ratio)];
            };
            QVERIFY(pixel(-2, 0) == red && pixel(2, 0) == red && pixel(0, 2) == red && pixel(0, -2) == red);
            QVERIFY(pixel(0, 6) == black && pixel(-6, 0) == black);
            QVERIFY(PickIndex(scene, viewport).objectAt(at) == points.objects[i]);
            QVERIFY(!PickIndex(scene, viewport).objectAt({at.x, at.y + 9}));
        }
    }

    void aPictureDoesNotDependOnTheOneBefore() {
        const Viewport viewport(ViewKind::RPhi, {}, 200, 200);
        const auto lastPicture = [&](const std::vector<float>& sizes) {
            Rasterizer rasterizer;
            Image image;
            for (const float size : sizes) {
                Collection points{"hits", Shape::Points, size};
                for (int k = 0; k < 100; ++k)
                    points.add({viewport.fromScreen({10 + 1.77 * k, 10 + 1.31 * k})}, Rgba::fromHex(0xff0000));
                Scene scene;
                scene.add(points);
                image = rasterizer.draw(scene, viewport, {});
            }
            return image.pixels;
        };
        QVERIFY(lastPicture({8, 1}) == lastPicture({1}));
        QVERIFY(lastPicture({1, 8}) == lastPicture({8}));
    }

    void aKeptBackdropLooksAsIfDrawnWithTheEvent() {
        const auto sceneOf = [](float edge, bool asBackdrop) {
            Collection faces{"faces", Shape::Triangles};
            faces.add({{-1, -1, 0}, {edge, -1, 0}, {edge, 1, 0}}, Rgba::fromHex(0x20c040));
            faces.centres.resize(asBackdrop ? 1 : 0);
            Collection lines{"lines", Shape::Lines, 1};
            for (const float slope : {0.F, 0.3F})
                lines.add({{-1, -slope, 0}, {1, slope, 0}}, Rgba::fromHex(0xff8000).withOpacity(0.4));
            Scene scene;
            scene.add(faces);
            scene.add(lines);
            return scene;
        };
        const RasterOptions options{Rgba::fromHex(0x102030)};
        Rasterizer rasterizer;
        for (const float edge : {0.5F, 0.9F}) {
            const Scene scene = sceneOf(edge, true);
            for (const double halfWidth : {1.0, 1.0, 2.0}) {
                const Viewport viewport(ViewKind::Space, {{}, halfWidth, halfWidth}, 101, 101);
                const auto isClose = [](Rgba a, Rgba b) {
                    return std::abs(a.red - b.red) <= 2 && std::abs(a.green - b.green) <= 2 &&
                           std::abs(a.blue - b.blue) <= 2 && a.alpha == b.alpha;
                };
                QVERIFY(std::ranges::equal(rasterizer.draw(scene, viewport, options).pixels,
                                           rasterizer.draw(sceneOf(edge, false), viewport, options).pixels, isClose));
            }
        }
    }

    void aLineThatPassesTheEyeCanBePicked() {
        const Viewport viewport(ViewKind::Space, {{}, 1, 1, 0, 0, true}, 200, 200);
        Collection lines{"lines"};
        lines.add({{0.2F, 0, 0}, {0.2F, 0, 100}}, {}, {ObjectKind::Track, 4});
        Scene scene;
        scene.add(lines);
        QCOMPARE(PickIndex(scene, viewport).objectAt({180, 100}).index, 4U);
        QVERIFY(!PickIndex(scene, viewport).objectAt({20, 100}));
    }

    /// Against a plain scan, with lines from a pixel long to longer than the picture.
    void theNearestLineIsPickedWhateverItsLength() {
        const Viewport viewport(ViewKind::RPhi, {{}, 20, 20}, 700, 450);
        QRandomGenerator random(5);
        const auto around = [&](ScreenPoint at, double reach) {
            return ScreenPoint{at.x + random.bounded(2 * reach) - reach, at.y + random.bounded(2 * reach) - reach};
        };
        Collection lines{"lines"};
        for (Index index = 0; index < 300; ++index) {
            const ScreenPoint from = around({350, 225}, 400);
            lines.add({viewport.fromScreen(from), viewport.fromScreen(around(from, std::exp2(index % 12)))}, {},
                      {ObjectKind::Cell, index});
        }
        Scene scene;
        scene.add(lines);
        const PickIndex index(scene, viewport);
        int picked = 0;
        for (int trial = 0; trial < 3000; ++trial) {
            const ScreenPoint at{random.bounded(700.0), random.bounded(450.0)};
            ObjectRef nearest;
            double least = 6;
            for (std::size_t line = 0; line < lines.count(); ++line) {
                const auto [a, b] = viewport.toScreen(lines.corners[2 * line], lines.corners[2 * line + 1]).value();
                const std::complex<double> along(b.x - a.x, b.y - a.y);
                const std::complex<double> offset = std::complex(at.x - a.x, at.y - a.y) / along;
                const double distance = std::abs((offset - std::clamp(offset.real(), 0.0, 1.0)) * along);
                if (distance < least)
                    std::tie(least, nearest) = std::pair(distance, lines.objects[line]);
            }
            QVERIFY(index.objectAt(at) == nearest);
            picked += nearest ? 1 : 0;
        }
        QVERIFY(picked > 300 && picked < 2700);
    }

    void tracksPassThroughTheirHitsWithTheBeamOffAxis() {
        const Snapshot centred = sample();
        auto moved = std::make_shared<Event>(*centred.event);
        for (Hit& hit : moved->hits)
            hit.position.x += 0.2F;
        Settings settings = centred.settings;
        settings.beamSpot.x = 0.2F;
        const Snapshot snapshot = reconstruct(moved, settings);
        const Viewport viewport(ViewKind::RPhi, {{}, 20, 20}, 4000, 4000); // 6 pixels, a pick's reach, are 0.6 mm
        int checked = 0;
        for (Index index = 0; index < snapshot.result->tracks.size(); ++index) {
            const Track& track = snapshot.result->tracks[index];
            if (track.quality != Quality::HighPurity || track.fit.helix.pt() < 2 || track.fit.chi2 > 3)
                continue;
            Collection lines{"track"};
            addPath(lines, trackPath(snapshot, index), {}, {ObjectKind::Track, index});
            Scene scene;
            scene.add(lines);
            for (const Index hit : snapshot.result->hitsOf(track)) {
                QVERIFY(PickIndex(scene, viewport).objectAt(viewport.toScreen(snapshot.hitPosition(hit)).value()));
                ++checked;
            }
        }
        QCOMPARE_GT(checked, 30);
    }

    void theFieldGrowsWithTheExtent() {
        Snapshot snapshot = sample();
        SceneOptions options;
        options.field = true;
        SceneBuilder builder;
        builder.build(snapshot, options, Palette::dark());
        auto longer = std::make_shared<Event>(*snapshot.event);
        longer->hits.front().position.z = 500;
        snapshot.event = longer;
        const Scene scene = builder.build(snapshot, options, Palette::dark());
        QCOMPARE(std::ranges::max(scene.find("field strength")->corners, {}, &Vector3::z).z, 500.F);
    }

    void aStraightTrackIsDrawnStraight() {
        const std::vector<Vector3> path = helixPath({.qOverPt = 1e-6F, .cotTheta = 2}, {}, 0, 10);
        QVERIFY(path == (std::vector<Vector3>{{0, 0, 0}, {10, 0, 20}}));
    }

    void residualsAreSignedDistances() {
        auto event = std::make_shared<Event>();
        event->hits.push_back({.position = {5, 0.01F, 4.98F}});
        const Residual residual = residualOf({event, {}}, {.qOverPt = 1e-6F, .cotTheta = 1}, 0);
        QCOMPARE_LT(std::abs(residual.across - 0.01), 1e-6);
        QCOMPARE_LT(std::abs(residual.alongZ + 0.02), 1e-6);
    }

    void aKaonDecayHasTheKaonsMass() {
        // At rest, each pion of K⁰ → π⁺π⁻ has 0.206 GeV.
        const Snapshot snapshot = withHelices({{.qOverPt = 1 / 0.20597F}, {.phi = M_PI, .qOverPt = -1 / 0.20597F}});
        const TrackSum sum = sumOfTracks(snapshot, {{ObjectKind::Track, 0}, {ObjectKind::Track, 1}}, 0.13957);
        QCOMPARE_LT(std::abs(sum.mass - 0.49761), 1e-4);
        QCOMPARE_LT(std::abs(sum.sumPt - 0.41194), 1e-5);
        QCOMPARE(sum.charge, 0);
    }

    void withoutTruthALostTrackGivesWayToItsHits() {
        Snapshot before = sample();
        auto bare = std::make_shared<Event>(*before.event);
        bare->truth = {};
        before.event = bare;
        Settings settings = before.settings;
        settings.parameters.cells.z0Cut = 0;
        const Snapshot after = reconstruct(bare, settings);
        for (const ObjectKind kind : {ObjectKind::Track, ObjectKind::Link, ObjectKind::Cell}) {
            const Anchor anchor = anchorOf(before, {kind, 3});
            QVERIFY(follow(before, {anchor}).objects == (std::vector<ObjectRef>{{kind, 3}}));
            const Selection selection = follow(after, {anchor});
            QCOMPARE(selection.objects.size(), anchor.hits.size());
            QVERIFY(selection.note.ends_with("Its hits are selected instead."));
        }
        QVERIFY(
            follow(after, {{ObjectKind::Hit, 1'000'000}, {ObjectKind::Track, 0, {1, 2, 1'000'000}}}).objects.empty());
    }

    void phoenixGetsMillimetresAndMev() {
        const Snapshot snapshot = sample();
        const std::string text = formatPhoenix(sceneOf(snapshot), snapshot);
        const QJsonValue event = QJsonDocument::fromJson(QByteArray::fromStdString(text)).object()["event000000301"];
        QCOMPARE(event["event number"].toInt(), 301);
        QCOMPARE(event["Hits"]["DetectorHits"].toArray().size(), std::ssize(snapshot.event->hits));
        const QJsonValue hit = event["Hits"]["DetectorHits"][0];
        QCOMPARE_LT(std::abs(hit["pos"][0].toDouble() - 10 * snapshot.hitPosition(0).x), 1e-3);
        QCOMPARE(hit["color"].toString(), "#" + QString::number(Palette::dark().usedHit.hex(), 16));
        QCOMPARE(event["Hits"]["Cells"][0]["pos"].toArray().size(), 6);

        const QJsonValue vertex = event["Vertices"]["PixelVertices"][0];
        const QJsonArray tracks = event["Tracks"][vertex["linkedTrackCollection"].toString()].toArray();
        QCOMPARE(vertex["color"].toString(),
                 "#" + QString::number(sceneOf(snapshot).find("leading vertex")->colours[0].hex(), 16));
        QCOMPARE(vertex["linkedTracks"].toArray().size(), snapshot.result->vertices[0].ndof + 1);
        double sumPt2 = 0;
        for (const auto& linked : vertex["linkedTracks"].toArray()) {
            const QJsonValue track = tracks[linked.toInt()];
            QCOMPARE(track["color"].toString(), "0xffc933");
            QCOMPARE_GE(track["pos"].toArray().size(), 3);
            QCOMPARE_LT(std::abs(track["z0"].toDouble() - vertex["z"].toDouble()), 3);
            QCOMPARE_LT(
                std::abs(track["mom"].toDouble() / track["pT"].toDouble() / std::cosh(track["eta"].toDouble()) - 1),
                1e-3);
            sumPt2 += std::pow(std::min(track["pT"].toDouble() / 1000, 75.0), 2);
        }
        QCOMPARE_LT(std::abs(sumPt2 / snapshot.result->vertices[0].sumPt2 - 1), 1e-3);
    }

    void vtkReadsBackBothSceneFiles() {
        const Snapshot snapshot = sample();
        const Scene scene = sceneOf(snapshot);
        vtkIdType corners = 0;
        for (const auto& collection : scene.collections)
            corners += collection->views & bit(ViewKind::Space) ? std::ssize(collection->corners) : 0;

        vtkNew<vtkXMLPolyDataReader> polyData;
        polyData->ReadFromInputStringOn();
        polyData->SetInputString(formatVtkPolyData(scene, snapshot));
        polyData->Update();
        QCOMPARE(polyData->GetOutput()->GetNumberOfPoints(), corners);
        QCOMPARE(polyData->GetOutput()->GetCellData()->GetArray("quality")->GetRange()[1], 6.0);

        const QTemporaryDir folder;
        QFile file(folder.filePath("scene.gltf"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(QByteArray::fromStdString(formatGltf(scene)));
        file.close();
        vtkNew<vtkGLTFReader> gltf;
        gltf->SetFileName(qPrintable(file.fileName()));
        gltf->Update();
        QCOMPARE(gltf->GetOutput()->GetNumberOfPoints(), corners);
        std::array<double, 6> metres{};
        gltf->GetOutput()->GetBounds(metres.data());
        QCOMPARE_LT(std::abs(100 * metres[5] - polyData->GetOutput()->GetBounds()[5]), 1e-3);
    }
};

QTEST_GUILESS_MAIN(RenderTest)
#include "RenderTest.moc"
