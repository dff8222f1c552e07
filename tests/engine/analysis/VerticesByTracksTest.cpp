#include "engine/analysis/Validation.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "tests/support/EngineFixture.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

/// Vertices, each given by the collisions that made its tracks; 0 stands for a fake.
struct MadeUp {
    explicit MadeUp(const std::vector<std::vector<Index>>& vertices) {
        ToyEvent toy;
        Truth truth;
        for (const std::vector<Index>& collisions : vertices) {
            for (const Index collision : collisions) {
                const auto particle = static_cast<Index>(truth.particles.size());
                toy.addTrack(makeHelix(1, 0.1F * static_cast<float>(particle), 0));
                truth.particles.push_back({particle + 1, {}, {1, 0, 0}, 1, 0, true, collision});
                truth.particleOfHit.insert(truth.particleOfHit.end(), 4, collision == 0 ? noIndex : particle);
                result.tracks.push_back({.fit = {},
                                         .firstHit = 4 * particle,
                                         .vertex = static_cast<Index>(result.vertices.size()),
                                         .hitCount = 4,
                                         .layerCount = 4,
                                         .quality = Quality::HighPurity});
                for (Index hit = 0; hit < 4; ++hit)
                    result.trackHits.push_back(4 * particle + hit);
            }
            result.vertices.emplace_back();
        }
        event = std::make_shared<Event>(*toy.event());
        event->truth = truth;
    }

    std::shared_ptr<Event> event;
    Result result;
};

} // namespace

class VerticesByTracksTest : public QObject {
    Q_OBJECT

private slots:
    void eachKindIsToldAndCounted() {
        // Collisions 1 to 3 have three particles or more, and so should be found.
        const MadeUp made({{1, 1, 0}, {1, 1, 1, 2}, {2, 2, 3, 3}, {3, 0}, {4, 4}});
        const PreparedTruth truth(made.event, {});
        const Matching matching = truth.match(made.result);
        const Settings settings = cmsSettings();
        const DataTable table = makeTable(
            TableKind::Vertices, {made.event.get(), &settings, &made.result, Quality::HighPurity, &truth, &matching});
        std::string kinds;
        for (Index row = 0; row < table.rowCount(); ++row)
            kinds += table.column("by_tracks").text(row) + " ";
        QCOMPARE(kinds, "split found merged fake found ");
        QCOMPARE(table.column("purity").number(1), 0.75);
        QCOMPARE(table.column("main_collision").number(4), 4);
        const std::vector<Figure> figures = figuresByTracksOf(matching.score);
        QCOMPARE(figures.at(0).value, 1.0 / 3);
        QCOMPARE(figures.at(1).value, 3.0 / 5);
    }

    void tracksThatNameNoVertexGiveNoFigures() {
        MadeUp made({{1, 1, 1}});
        for (Track& track : made.result.tracks)
            track.vertex = noIndex;
        for (const Figure& figure : figuresByTracksOf(PreparedTruth(made.event, {}).score(made.result)))
            QVERIFY(std::isnan(figure.value));
    }
};

QTEST_APPLESS_MAIN(VerticesByTracksTest)
#include "VerticesByTracksTest.moc"
