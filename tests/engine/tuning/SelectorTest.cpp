#include "engine/analysis/explain/ScoreParts.h"
#include "engine/conditions/Findings.h"
#include "engine/io/PresetFile.h"
#include "engine/reco/selector/ScoreTracks.h"
#include "engine/simulation/Generator.h"
#include "engine/tuning/training/Training.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

#include <numeric>

using namespace tracklens;
using namespace tracklens::test;

namespace {

Settings learnedSettings(const std::vector<std::string>& assignments = {}) {
    return presetSettings("cms-learned", assignments);
}

Testbed generatedTestbed(int count, int pileUp = 40) {
    const Generator generator(pileUpSample()->detector, {.pileUp = pileUp});
    Testbed testbed{{}, cmsSettings(), {}, {.backend = BackendChoice::Cpu}};
    for (int number = 1; number <= count; ++number)
        testbed.events.push_back(generator.generate(number));
    return testbed;
}

} // namespace

class SelectorTest : public QObject {
    Q_OBJECT

    Pipeline m_pipeline;

    Result run(const Settings& settings, const std::shared_ptr<const Event>& event = pileUpSample()) {
        return m_pipeline.run(event, settings, {.withGraph = true});
    }

private slots:
    void hitsGoToTheBestTracksOneByOne() {
        for (const int shared : {0, 1}) {
            const Result result = run(learnedSettings({"minScore=-3", "maxSharedHits=" + std::to_string(shared)}));
            std::vector<Index> order(result.tracks.size());
            std::iota(order.begin(), order.end(), 0);
            std::erase_if(order, [&](Index k) { return result.tracks[k].score < -3; });
            std::ranges::stable_sort(order, {}, [&](Index k) {
                return rankByScore(result.tracks[k].score, result.tracks[k].fit, result.tracks[k].layerCount);
            });
            std::vector<bool> taken(pileUpSample()->hits.size());
            for (const Index k : order) {
                const std::span<const Index> hits = result.hitsOf(result.tracks[k]);
                const bool isKept = std::ranges::count_if(hits, [&](Index hit) { return taken[hit]; }) <= shared;
                QCOMPARE(result.tracks[k].quality, isKept ? Quality::HighPurity : Quality::Dup);
                for (const Index hit : hits)
                    taken[hit] = taken[hit] || isKept;
            }
            QCOMPARE_GT(order.size(), 2 * countAtLeast(result, Quality::HighPurity));
        }
    }

    void scoreNeedsNoTruthAndNoOrder() {
        const auto blind = std::make_shared<Event>(*pileUpSample());
        blind->truth = {};
        const Result expected = run(learnedSettings());
        QCOMPARE(firstDifference(Pipeline({.backend = BackendChoice::Cpu, .threads = 1})
                                     .run(blind, learnedSettings(), {.withGraph = true}),
                                 expected),
                 "");
        const auto reversed = std::make_shared<Event>(*blind);
        std::ranges::reverse(reversed->hits);
        QVERIFY(run(learnedSettings(), reversed).tracks == expected.tracks);
    }

    void differenceInAScoreIsSeen() {
        const Result result = run(learnedSettings());
        Result other = result;
        other.tracks.back().score += 1;
        QVERIFY(firstDifference(result, other).contains("score"));
    }

    void partsAddUpToTheScore() {
        const Settings settings = learnedSettings();
        const Result result = run(settings);
        int scored = 0;
        for (Index k = 0; k < result.tracks.size(); k += 40) {
            const ScoreParts score = scorePartsOf(result, k, settings.parameters);
            QCOMPARE(score.parts.empty(), result.tracks[k].score == unscored);
            double sum = score.typical;
            for (const ScorePart& part : score.parts)
                sum += part.change;
            QVERIFY(score.parts.empty() || std::abs(sum - result.tracks[k].score) < 1e-3);
            scored += !score.parts.empty();
        }
        QCOMPARE_GT(scored, 20);
    }

    void missingOrDamagedSelectorIsNamed() {
        VERIFY_CONTAINS(errorOf([&] { run(cmsSettings({"useSelector=true"})); }), "needs a trained selector");
        Settings settings = learnedSettings();
        settings.parameters.selector.weights.pop_back();
        VERIFY_CONTAINS(errorOf([&] { run(settings); }), "selector.weights needs");
        settings = learnedSettings();
        std::ranges::fill(settings.parameters.selector.weights, 1e9);
        std::ranges::fill(settings.parameters.selector.inputs, -1e9);
        QVERIFY(
            std::ranges::all_of(run(settings).tracks, [](const Track& track) { return std::isfinite(track.score); }));
    }

    void trainingIsSeededBeatsTheCutsAndIsOnePreset() {
        const Testbed testbed = generatedTestbed(4);
        double done = 0;
        bool wentBack = false;
        const Training training = trainSelector(
            testbed, {}, [&](double share, std::string_view) { wentBack |= share < std::exchange(done, share); });
        QVERIFY(done == 1 && !wentBack);
        QCOMPARE(training.trainedEvents, 3U);
        QCOMPARE(training.learned.score.events, 1U);
        QCOMPARE_LT(training.learned.badTrackRate().value(), training.cuts.badTrackRate().value() / 2);
        QCOMPARE_GT(training.learned.score.efficiency().value(), training.cuts.score.efficiency().value() - 0.02);
        QVERIFY(trainSelector(testbed).parameters == training.parameters);
        QVERIFY(trainSelector(testbed, {.seed = 2}).parameters != training.parameters);
        const Detector& detector = *testbed.events.front()->detector;
        QVERIFY(parsePreset(formatPreset(training.parameters, detector), "trained", detector) == training.parameters);
    }

    void trainingRefusesWhatItCannotStandBehind() {
        VERIFY_CONTAINS(errorOf([] { trainSelector(generatedTestbed(1)); }), "at least two events");
        Testbed testbed = generatedTestbed(2);
        QVERIFY_THROWS_EXCEPTION(SelectorRefused, trainSelector(testbed, {.minScore = 10}));
        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            trainSelector(testbed, {}, [&](double, std::string_view) { stop.request_stop(); }, stop.get_token()));
        const Generator muons(pileUpSample()->detector, {.process = HardProcess::Gun});
        testbed.events = {muons.generate(1), muons.generate(2)};
        VERIFY_CONTAINS(errorOf([&] { trainSelector(testbed); }), "training needs 100 of each");
    }

    void eventsUnlikeTheTrainingGetAFinding() {
        const auto seen = [](const std::shared_ptr<const Event>& event, double tesla) {
            const Conditions conditions{{Field::alongZ(tesla)}, {}, {}};
            for (const Finding& finding :
                 findingsOf(surveyEvents({&event, 1}), conditions, learnedSettings().parameters, "cms-learned")) {
                if (finding.kind == FindingKind::Selector)
                    return finding.seen;
            }
            return std::string();
        };
        QCOMPARE(seen(pileUpSample(), 3.8), "");
        VERIFY_CONTAINS(seen(pileUpSample(), 2), "a field of 2 T, against 3.8 T");
        const auto bare = std::make_shared<Event>(*pileUpSample());
        for (Hit& hit : bare->hits) {
            hit.sizeY = 0;
            hit.sigmaU *= 3;
        }
        VERIFY_CONTAINS(seen(bare, 3.8), "cluster lengths on 0 % of the hits");
        VERIFY_CONTAINS(seen(bare, 3.8), "hit errors of");
    }
};

QTEST_APPLESS_MAIN(SelectorTest)
#include "SelectorTest.moc"
