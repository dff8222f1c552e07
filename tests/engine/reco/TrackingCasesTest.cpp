// Inputs that have broken other trackers, on both back ends.

#include "engine/io/EventReader.h"
#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"

#include <numeric>
#include <random>

using namespace tracklens;
using namespace tracklens::test;

namespace {

std::vector<Track> pureTracks(const Result& result) {
    std::vector<Track> pure = result.tracks;
    std::erase_if(pure, [](const Track& track) { return track.quality != Quality::HighPurity; });
    return pure;
}

/// The same hits in another order, and the result's hits named by their old rows.
Result runReordered(Pipeline& pipeline, const Event& event, const std::vector<Index>& order, const Settings& settings) {
    auto reordered = std::make_shared<Event>(event);
    for (std::size_t row = 0; row < order.size(); ++row)
        reordered->hits[row] = event.hits[order[row]];
    Result result = pipeline.run(reordered, settings);
    for (Index& hit : result.trackHits)
        hit = hit == noIndex ? hit : order[hit];
    return result;
}

template <class Failure>
QString failureOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        return failure.what();
    }
    return "no failure";
}

} // namespace

class TrackingCasesTest : public EngineFixture {
    Q_OBJECT

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void nothingIsLeftFromTheEventBefore() {
        ToyEvent oneLayer;
        for (int k = 0; k < 50; ++k)
            oneLayer.addTrack(makeHelix(1, 0.01F * k, 0), {1});
        for (const auto& event : {ToyEvent().event(), oneLayer.event()}) {
            QVERIFY(!run(pileUpSample()).vertices.empty());
            const Result result = run(event);
            QVERIFY(result.tracks.empty() && result.vertices.empty() && result.graph->cells.empty());
            QVERIFY(result.counters == (Counters{.nEvents = 1, .nHits = event->hits.size()}));
        }
    }

    void trackWithoutItsFirstHitNeedsTripletMode() {
        ToyEvent toy;
        toy.addTrack(makeHelix(0.5F, 1, 0.3F), {1, 2, 3});
        QCOMPARE(pureTracks(run(toy.event())).size(), 1U);
        const Settings quadruplets = cmsSettings({"minHitsPerNtuplet=4"});
        QVERIFY(run(toy.event(), quadruplets).tracks.empty());
        const Inspector inspector(toy.event(), quadruplets);
        QVERIFY(!inspector.startsTracks(inspector.pairOf(0, 1)));
    }

    void everyPathThroughADenseBundleIsConsidered() {
        ToyEvent toy;
        for (int k = 0; k < 14; ++k)
            toy.addTrack(makeHelix(0.5F, 1, 0.3F, 1e-4F * k));
        const Result result = run(toy.event(), cmsSettings({"minHitsPerNtuplet=4"}));
        QCOMPARE(result.counters.nFitTracks, 38416U);
        QCOMPARE(pureTracks(result).size(), 1U);
    }

    void manyInnerHitsSuitOneOuterHit() {
        const Helix helix = makeHelix(0.5F, 1, 0.3F);
        ToyEvent toy;
        toy.addTrack(helix, {1, 2, 3});
        for (int k = 0; k < 300; ++k)
            toy.addHit(0, ToyEvent::crossing(helix, 0)).position.z += 1e-5F * k;
        QCOMPARE(run(toy.event(), cmsSettings({"minHitsPerNtuplet=4"})).tracks.size(), 300U);
    }

    void loosestCutsMeetTheBudget() {
        REQUIRE_SHARED_DATA();
        const auto event = readEvent(sharedPath("data/cms-phase1/ttbar-pu200"), {.withTruth = false});
        const Settings loosest = cmsSettings({"doZ0Cut=false", "doPtCut=false", "doClusterCut=false", "phiCuts=8192",
                                              "minZ=-500", "maxZ=500", "CAThetaCutBarrel=0.5", "CAThetaCutForward=0.5",
                                              "hardCurvCut=1", "dcaCutInnerTriplet=10", "dcaCutOuterTriplet=10"});
        pipeline.emplace(EngineOptions{.backend = backend, .memoryBudget = std::size_t{2} << 30});
        const QString message = failureOf<BudgetExceeded>([&] { run(event, loosest); });
        QVERIFY2(message.startsWith("Cells: ") && message.contains("2048 MB") && message.contains("phiCuts"),
                 qPrintable(message));
        QCOMPARE_GT(pureTracks(run(event)).size(), 1000U);
    }

    void eachStageMeetsTheBudget() {
        pipeline.emplace(EngineOptions{.backend = backend, .memoryBudget = std::size_t{64} << 20});
        const Result before = run(pileUpSample());
        const auto refusal = [&](const std::vector<std::string>& changes) {
            return failureOf<BudgetExceeded>([&] { run(pileUpSample(), cmsSettings(changes)); }).section(':', 0, 0);
        };
        QCOMPARE(refusal({"maxNumberOfDoublets=1000"}), "Cells");
        QCOMPARE(refusal({"CAThetaCutBarrel=0.5", "CAThetaCutForward=0.5", "hardCurvCut=1", "caDCACuts=10", "z0Cut=25",
                          "doClusterCut=false"}),
                 "Links");
        QCOMPARE(refusal({"CAThetaCutBarrel=0.2", "earlyFishbone=false"}), "N-tuplets");
        QCOMPARE(firstDifference(run(pileUpSample()), before), "");
        QCOMPARE_LE(pipeline->peakMemory(), std::size_t{64} << 20);
    }

    void cancelledRunLeavesThePipelineUsable() {
        const Result before = run(pileUpSample());
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 pipeline->run(pileUpSample(), cmsSettings({"z0Cut=5"}), {.stop = source.get_token()}));
        QCOMPARE(firstDifference(run(pileUpSample()), before), "");
    }

    void sixLayersWithTwinsAreFoundAndFitted() {
        const Helix helix = makeHelix(0.5F, -2, 3.7F, -10.5F);
        ToyEvent toy;
        toy.addTrack(helix, {0, 1, 2, 4, 5, 6});
        toy.addHit(0, ToyEvent::crossing(helix, 0, 0.3), 2);
        toy.addHit(1, ToyEvent::crossing(helix, 1, 0.3), 2);
        for (const char* fit : {"useRiemannFit=false", "useRiemannFit=true"}) {
            const Result result = run(toy.event(), cmsSettings({fit, "fit5as4=false"}));
            const std::vector<Track> tracks = pureTracks(result);
            QCOMPARE(tracks.size(), 1U);
            QVERIFY(std::ranges::equal(result.hitsOf(tracks[0]), std::array<Index, 8>{0, 6, 1, 7, 2, 3, 4, 5}));
            QCOMPARE(tracks[0].layerCount, 6);
            QCOMPARE(tracks[0].fit.hitCount, 8U);
            QCOMPARE_LT(std::abs(tracks[0].fit.helix.pt() - 2), 1e-3);
        }
    }

    void riemannFitTakesFiveHits() {
        ToyEvent toy;
        toy.addTrack(makeHelix(1, 0, 3.4F), {0, 1, 4, 5, 6});
        const auto tracks = pureTracks(run(toy.event(), cmsSettings({"useRiemannFit=true", "fit5as4=false"})));
        QCOMPARE(tracks.size(), 1U);
        QCOMPARE(tracks[0].fit.hitCount, 5U);
    }

    void lateFishboneMarksTheTwinTrack() {
        const Helix helix = makeHelix(0.5F, 1, 0.3F);
        ToyEvent toy;
        toy.addTrack(helix);
        toy.addHit(0, ToyEvent::crossing(helix, 0, 0.3), 2);
        const Result result =
            run(toy.event(), cmsSettings({"minHitsPerNtuplet=4", "earlyFishbone=false", "lateFishbone=true"}));
        QCOMPARE(result.tracks.size(), 2U);
        for (const Track& track : result.tracks)
            QCOMPARE(track.verdict, result.hitsOf(track)[0] == 4 ? Verdict::LateFishbone : Verdict::Kept);
    }

    void resultIsTheSameEveryTimeAndInAnyOrder() {
        const Result first = pipeline->run(pileUpSample(), cmsSettings());
        for (int round = 0; round < 100; ++round)
            QCOMPARE(firstDifference(pipeline->run(pileUpSample(), cmsSettings(), {.useCache = false}), first), "");
        std::vector<Index> order(pileUpSample()->hits.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, std::mt19937(1));
        QCOMPARE(firstDifference(runReordered(*pipeline, *pileUpSample(), order, cmsSettings()), first), "");
    }

    void chainOfDuplicatesWithEqualTipHasOneOutcome() {
        const Helix helix = makeHelix(0.5F, 1, 0);
        ToyEvent toy;
        toy.addTrack(helix, {0, 1});
        for (const float z : {-0.02F, 0.0F, 0.02F})
            toy.addHit(2, ToyEvent::crossing(helix, 2)).position.z += z;
        Settings settings = cmsSettings();
        const std::vector<Track> chain = run(toy.event(), settings).tracks;
        QCOMPARE(chain.size(), 3U);
        QCOMPARE(chain[0].fit.helix.tip, chain[2].fit.helix.tip);
        // Neighbours are compatible, and the two ends are not.
        const double step = chain[1].fit.helix.cotTheta - chain[0].fit.helix.cotTheta;
        settings.parameters.quality.duplicateChi2 = step * step / chain[0].fit.covariance.cotTheta;

        const Result first = pipeline->run(toy.event(), settings);
        QCOMPARE(pureTracks(first).size(), 1U);
        std::vector<Index> order{0, 1, 2, 3, 4};
        while (std::ranges::next_permutation(order).found)
            QCOMPARE(firstDifference(runReordered(*pipeline, *toy.event(), order, settings), first), "");
    }

    void degenerateHitsGiveFiniteTracks() {
        ToyEvent toy;
        for (const float x : {3.0F, 7.0F, 11.0F, 16.0F})
            toy.addHit(toy.hits().size(), {x, 0, x / 2});
        toy.addTrack(makeHelix(1, 2, 0.5F));
        toy.addHit(1, toy.hits()[5].position, 2);
        toy.addTrack(makeHelix(-1, -2, 0.5F));
        for (std::size_t k = 9; k < 13; ++k)
            toy.hits()[k].sigmaU = toy.hits()[k].sigmaV = 0;
        toy.addHit(0, {0, 0, 0});
        for (const char* fit : {"useRiemannFit=false", "useRiemannFit=true"}) {
            const Result result = run(toy.event(), cmsSettings({fit, "fit5as4=false"}));
            const std::vector<Track> tracks = pureTracks(result);
            QCOMPARE(tracks.size(), 3U);
            for (const Track& track : tracks) {
                const Helix& helix = track.fit.helix;
                QVERIFY(std::isfinite(helix.pt() + helix.eta() + track.fit.chi2 + track.fit.covariance.qOverPt));
                if (result.hitsOf(track)[0] == 0)
                    QCOMPARE_LT(std::abs(helix.positionAt(100).y), 1e-6);
            }
            QCOMPARE(result.vertices.size(), 1U);
            QCOMPARE_GT(result.vertices[0].sigmaZ, 0);
        }
    }

    void zeroFieldIsRefusedByName() {
        Settings settings = cmsSettings();
        settings.field = Field::alongZ(0);
        QVERIFY(failureOf<Error>([&] { run(smallSample(), settings); }).startsWith("zero field"));
    }

    void trackAcrossThePhiSeamIsFound() {
        for (const float charge : {1.0F, -1.0F}) {
            ToyEvent toy;
            toy.addTrack(makeHelix(charge, charge * -3.095F, 0.2F));
            QCOMPARE_LT(toy.hits().front().position.y * toy.hits().back().position.y, 0);
            const auto tracks = pureTracks(run(toy.event()));
            QCOMPARE(tracks.size(), 1U);
            QCOMPARE(tracks[0].hitCount, 4);
            QCOMPARE_LT(std::abs(tracks[0].fit.helix.phi + charge * 3.095F), 1e-4);
        }
    }

    void curvatureCutTreatsBothChargesAlike() {
        for (const float charge : {1.0F, -1.0F}) {
            ToyEvent toy;
            toy.addTrack(makeHelix(charge, 1, 0.2F));
            QVERIFY(run(toy.event(), cmsSettings({"hardCurvCut=0.011"})).tracks.empty());
            QVERIFY(!run(toy.event(), cmsSettings({"hardCurvCut=0.012"})).tracks.empty());
        }
    }

    void cutsAndMomentaFollowTheField() {
        const Result nominal = run(smallSample());
        Settings settings = cmsSettings({"ptCut=0.25", "hardCurvCut=0.0656814"});
        settings.field = Field::alongZ(-1.9);
        const Result halved = run(smallSample(), settings);
        QCOMPARE(halved.trackHits, nominal.trackHits);
        const Track track = pureTracks(nominal).front();
        const Helix& other = halved.tracks[std::ranges::find(nominal.tracks, track) - nominal.tracks.begin()].fit.helix;
        QCOMPARE_LT(std::abs(other.qOverPt / track.fit.helix.qOverPt + 2), 0.1);
    }

    void displacedBeamSpotLosesNothingOnceSet() {
        Settings settings = cmsSettings();
        const std::size_t centred = pureTracks(run(pileUpSample())).size();
        auto moved = std::make_shared<Event>(*pileUpSample());
        for (Hit& hit : moved->hits)
            hit.position = {hit.position.x + 0.16F, hit.position.y - 0.12F, hit.position.z + 3};
        QCOMPARE_LT(pureTracks(run(moved)).size(), 0.9 * centred);
        settings.beamSpot = {0.16F, -0.12F, 3};
        QCOMPARE_LT(std::abs(1.0 * pureTracks(run(moved, settings)).size() / centred - 1), 0.01);
    }

    void countersAgreeWithTheResult() {
        const Result result = run(pileUpSample());
        std::vector<int> uses(pileUpSample()->hits.size());
        for (const Track& track : result.tracks) {
            for (const Index hit : result.hitsOf(track))
                ++uses[hit];
        }
        const auto cells = [&](const std::function<bool(const Cell&)>& is) {
            return static_cast<std::uint64_t>(std::ranges::count_if(result.graph->cells, is));
        };
        const Counters& counters = result.counters;
        QCOMPARE(counters.nHits, uses.size());
        QCOMPARE(counters.nCells, result.graph->cells.size());
        QCOMPARE(counters.nTuples, result.tracks.size());
        QCOMPARE(counters.nFitTracks,
                 counters.nTuples - std::ranges::count(result.tracks, Quality::Edup, &Track::quality));
        QCOMPARE(counters.nLooseTracks, countAtLeast(result, Quality::Loose));
        QCOMPARE(counters.nGoodTracks, countAtLeast(result, Quality::Strict));
        QCOMPARE(counters.nUsedHits, uses.size() - std::ranges::count(uses, 0));
        QCOMPARE(counters.nDupHits, counters.nUsedHits - std::ranges::count(uses, 1));
        QCOMPARE(counters.nKilledCells, cells([](const Cell& cell) { return cell.killed; }));
        QCOMPARE(counters.nEmptyCells, cells([](const Cell& cell) { return !cell.linked; }));
        QCOMPARE(counters.nZeroTrackCells,
                 cells([&](const Cell& cell) { return uses[cell.inner] + uses[cell.outer] == 0; }));
        QVERIFY(counters.nFishCells > 0 && counters.nFishCells <= counters.nKilledCells);
    }

    void doStatsChangesOnlyTheCounters() {
        Result counted = run(pileUpSample());
        const Result uncounted = run(pileUpSample(), cmsSettings({"doStats=false"}));
        QVERIFY(firstDifference(counted, uncounted).startsWith("Hits: the counter nEvents"));
        counted.counters = {};
        QCOMPARE(firstDifference(counted, uncounted), "");
    }

    void everyParameterMatters() {
        const std::vector<std::string> mixture{"vertex.useMixture=true"};
        // Some act only in company: the early fishbone, for one, leaves nothing to the late one.
        const std::map<std::string_view, std::vector<std::string>> needs{
            {"lateFishbone", {"earlyFishbone=false"}},
            {"vertex.doSplitting", {"vertex.maxChi2ForSplit=1"}},
            {"tripletMaxVertexDistance", {"tripletsNeedVertex=true"}},
            {"vertex.peakTrackChi2", {"vertex.usePeakSearch=true"}},
            {"vertex.minGain", mixture},
            {"vertex.splitCost", mixture},
            {"vertex.minShare", mixture},
            {"vertex.minProbability", mixture},
            {"vertex.errorScale", mixture},
            {"vertex.errorFloor", mixture},
            {"vertex.outlierDensity", mixture},
            {"vertex.seedSpacing", mixture},
            {"vertex.peakMinDistance", {"vertex.usePeakSearch=true"}},
            {"vertex.peakMinGain", {"vertex.usePeakSearch=true"}},
            {"vertex.peakTransferChi2", {"vertex.usePeakSearch=true"}}};
        pipeline.emplace(EngineOptions{.backend = backend, .memoryBudget = std::size_t{256} << 20});
        // Phase2RulesTest shows that these matter: they need its long tracks, or a selector.
        const std::set<std::string_view> elsewhere{
            "minInnerR",  "maxInnerR",           "minOuter",    "maxOuter",   "minDZ",
            "maxDZ",      "doWindowCuts",        "maxDCurv",    "floorDCurv", "earlyDuplicateDCurv",
            "maxFitHits", "useUnfittedMaterial", "useSelector", "minScore",   "maxSharedHits",
            "skipsLayers"};
        for (const ParameterSpec& spec : parameterTable()) {
            if (elsewhere.contains(spec.key) || spec.shape == ParameterShape::Learned)
                continue;
            const Settings base =
                cmsSettings(needs.contains(spec.key) ? needs.at(spec.key) : std::vector<std::string>{});
            const Result before = run(pileUpSample(), base);
            const auto changesResult = [&](double number) {
                Settings changed = base;
                setParameter(changed.parameters, spec, ParameterValue(spec.get(base.parameters).size(), number));
                try {
                    return !firstDifference(run(pileUpSample(), changed), before).isEmpty();
                } catch (const BudgetExceeded&) {
                    return true;
                }
            };
            QVERIFY2(std::ranges::any_of(
                         std::array{spec.range.min, spec.range.max, std::min(spec.range.min + 1, spec.range.max)},
                         changesResult),
                     spec.key.data());
        }
    }
};

QTEST_APPLESS_MAIN(TrackingCasesTest)
#include "TrackingCasesTest.moc"
