#include "engine/io/PresetFile.h"
#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"

#include <rapidcheck.h>

#include <random>
#include <set>

using namespace tracklens;
using namespace tracklens::test;

namespace {

double between(double low, double high) {
    return low + (high - low) * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1001)) / 1000;
}

/// A random value near the present one.
void changeOneParameter(Parameters& parameters) {
    const std::span<const ParameterSpec> specs = parameterTable();
    const ParameterSpec& spec = specs[static_cast<std::size_t>(between(0, specs.size() - 0.5))];
    if (spec.key == "maxNumberOfDoublets" || spec.shape == ParameterShape::Learned)
        return;
    if (spec.key == "useSelector" && !parameters.selector.use) {
        static const SelectorParameters trained = loadPreset("cms-learned", *pileUpSample()->detector).selector;
        parameters.selector = trained;
        return;
    }
    ParameterValue value = spec.get(parameters);
    const double factor = between(0.5, 1.5);
    for (double& number : value) {
        if (spec.type == ParameterType::Bool && value.size() > 1 && between(0, 1) < 0.8)
            continue;
        number = spec.type == ParameterType::Bool ? 1 - number
                 : number == 0                    ? factor * spec.range.max / 20
                                                  : factor * number;
        number =
            std::clamp(spec.type == ParameterType::Real ? number : std::round(number), spec.range.min, spec.range.max);
    }
    setParameter(parameters, spec, value);
}

/// Tracks in a wedge anywhere in azimuth, so that windows hold many hits and may cross ±π.
std::shared_ptr<const Event> randomEvent() {
    std::mt19937 random(*rc::gen::arbitrary<unsigned>());
    std::uniform_real_distribution<float> uniform(-1, 1);
    const auto centre = static_cast<float>(*rc::gen::arbitrary<bool>() ? M_PI : between(-3, 3));
    const auto width = static_cast<float>(between(0.01, 0.3));
    ToyEvent toy;
    for (int n = static_cast<int>(between(0, 130)); n > 0; --n) {
        const Helix helix =
            makeHelix(uniform(random), centre + width * uniform(random), 5 * uniform(random), 5 * uniform(random));
        const Index disk = helix.cotTheta > 0 ? 4 : 7;
        toy.addTrack(helix, std::abs(helix.cotTheta) < 2.5 ? std::vector<Index>{0, 1, 2, 3}
                                                           : std::vector<Index>{0, 1, disk, disk + 1, disk + 2});
    }
    for (Hit& hit : toy.hits()) {
        hit.sizeY = static_cast<std::int16_t>(30 + 40 * uniform(random));
        hit.module = 1 + random() % 96;
    }
    return toy.event();
}

bool allPass(const std::vector<CutCheck>& checks) {
    return std::ranges::all_of(checks, &CutCheck::passed);
}

using HitPair = std::pair<Index, Index>;

std::set<HitPair> cellsByBruteForce(const Event& event, const Inspector& inspector) {
    std::set<HitPair> cells;
    for (Index inner = 0; inner < event.hits.size(); ++inner) {
        for (Index outer = 0; outer < event.hits.size(); ++outer) {
            const Index pair = inspector.pairOf(inner, outer);
            if (pair != noIndex && allPass(inspector.checkCell(inner, outer, pair)))
                cells.emplace(inner, outer);
        }
    }
    return cells;
}

std::vector<Link> linksByBruteForce(const Event& event, const std::vector<Cell>& cells, const Inspector& inspector) {
    std::vector<std::vector<Index>> endingOn(event.hits.size());
    for (Index cell = 0; cell < cells.size(); ++cell)
        endingOn[cells[cell].outer].push_back(cell);
    std::vector<Link> links;
    for (Index outer = 0; outer < cells.size(); ++outer) {
        for (const Index inner : endingOn[cells[outer].inner]) {
            if (allPass(inspector.checkLink(cells[inner].inner, cells[outer].inner, cells[outer].outer)))
                links.push_back({inner, outer});
        }
    }
    return links;
}

} // namespace

class PropertyTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void initTestCase() {
        qputenv("RC_PARAMS",
                qgetenv("RC_PARAMS").isEmpty() ? "seed=1 max_success=30 noshrink=1" : qgetenv("RC_PARAMS"));
    }
    void init() { startBackend(); }

    void cellsAndLinksEqualBruteForce() {
        std::size_t linksSeen = 0;
        QVERIFY(rc::check([&] {
            const auto event = randomEvent();
            Settings settings = cmsSettings();
            for (int k = 0; k < 12; ++k)
                changeOneParameter(settings.parameters);
            const Inspector inspector(event, settings);
            const CellGraph graph = *run(event, settings).graph;
            std::set<HitPair> found;
            for (const Cell& cell : graph.cells)
                RC_ASSERT(found.emplace(cell.inner, cell.outer).second);
            RC_ASSERT(found == cellsByBruteForce(*event, inspector));
            RC_ASSERT(graph.links == linksByBruteForce(*event, graph.cells, inspector));
            linksSeen += graph.links.size();
        }));
        QCOMPARE_GT(linksSeen, 1000U);
    }

    /// The windows of one chunk of hits then cover the whole circle, and overlap.
    void cellsOfFewHitsAllRoundEqualBruteForce() {
        std::size_t cellsSeen = 0;
        QVERIFY(rc::check([&] {
            ToyEvent toy;
            for (int n = static_cast<int>(between(2, 40)); n > 0; --n)
                toy.addTrack(makeHelix(0.5F, static_cast<float>(between(-M_PI, M_PI)), 0.3F));
            const auto event = toy.event();
            Settings settings = cmsSettings({"doPtCut=false"});
            std::ranges::fill(settings.parameters.cells.phiCuts, std::round(between(0, 8192)));
            const Result result = run(event, settings);
            std::set<HitPair> found;
            for (const Cell& cell : result.graph->cells)
                RC_ASSERT(found.emplace(cell.inner, cell.outer).second);
            RC_ASSERT(found == cellsByBruteForce(*event, Inspector(event, settings)));
            cellsSeen += found.size();
        }));
        QCOMPARE_GT(cellsSeen, 1000U);
    }

    /// The CPU fits four tracks at a time, the inspector one.
    void everyFitEqualsTheInspectors() {
        for (const char* material : {"useLayerMaterial=false", "useLayerMaterial=true"}) {
            const Settings settings = cmsSettings({material, "fit5as4=false"});
            const Inspector inspector(pileUpSample(), settings);
            const Result result = run(pileUpSample(), settings);
            std::set<Index> lengths;
            for (const Track& track : result.tracks) {
                if (track.quality == Quality::Edup)
                    continue;
                QVERIFY(track.fit == inspector.fit(result.hitsOf(track), false));
                lengths.insert(track.hitCount);
            }
            QCOMPARE_GE(lengths.size(), 4U);
        }
    }

    void otherOutputRunsNoStageAgain() {
        const Settings settings = cmsSettings({"tripletsNeedVertex=true"});
        const Result all = pipeline->run(pileUpSample(), settings);
        const RunOptions options{.minQuality = Quality::HighPurity, .withSeeds = true};
        const Result cached = pipeline->run(pileUpSample(), settings, options);
        QVERIFY(std::ranges::all_of(cached.stages, &StageReport::cached));
        QCOMPARE_LT(cached.tracks.size(), all.tracks.size());
        QCOMPARE(cached.seeds.size(), cached.tracks.size());
        QCOMPARE(firstDifference(cached, Pipeline({.backend = backend}).run(pileUpSample(), settings, options)), "");
    }

    void cachedRunEqualsAFreshOne() {
        int cachedRuns = 0;
        QVERIFY(rc::check([&] {
            auto event = pileUpSample();
            Settings settings = cmsSettings();
            for (int step = 0; step < 8; ++step) {
                const double dice = between(0, 1);
                if (dice < 0.1)
                    event = event == smallSample() ? pileUpSample() : smallSample();
                else if (dice < 0.15)
                    settings.beamSpot.x = static_cast<float>(between(-0.05, 0.05));
                else if (dice < 0.2)
                    settings.field = Field::alongZ(between(3, 4));
                else
                    changeOneParameter(settings.parameters);
                const RunOptions options{.minQuality = between(0, 1) < 0.8 ? Quality::Bad : Quality::Tight,
                                         .withGraph = true};
                const Result cached = pipeline->run(event, settings, options);
                const Result fresh =
                    Pipeline({.backend = BackendChoice::Cpu, .threads = 1}).run(event, settings, options);
                RC_ASSERT(firstDifference(cached, fresh).toStdString() == "");
                cachedRuns += cached.stage(Stage::Cells).cached ? 1 : 0;
            }
        }));
        QCOMPARE_GT(cachedRuns, 50);
    }
};

QTEST_APPLESS_MAIN(PropertyTest)
#include "PropertyTest.moc"
