#include "engine/analysis/ListedCuts.h"
#include "engine/io/EventReader.h"
#include "engine/io/PresetFile.h"
#include "engine/tuning/Pareto.h"
#include "engine/tuning/Scan.h"
#include "engine/tuning/SearchFile.h"
#include "engine/tuning/Tuner.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

std::vector<VariedCut> cutsOf(const std::vector<std::string>& texts, const Settings& start = cmsSettings()) {
    std::vector<VariedCut> cuts;
    for (const std::string& text : texts) {
        for (const VariedCut& cut : parseVariedCuts(text, start.parameters, cms()))
            cuts.push_back(cut);
    }
    return cuts;
}

Score freshScore(const EventList& events, const Parameters& parameters) {
    Settings settings = cmsSettings();
    settings.parameters = parameters;
    Score score;
    for (const auto& event : events)
        score += PreparedTruth(event, {}).score(Pipeline({.threads = 1}).run(event, settings));
    return score;
}

Testbed samples(int threads = 2) {
    return {{pileUpSample(), smallSample()}, cmsSettings(), {}, {.threads = threads}};
}

Search smallSearch(std::uint32_t seed = 1) {
    return {{.start = cmsSettings().parameters,
             .cuts = cutsOf({"quality", "doSharedHitCut", "vertex.minT"}),
             .population = 8,
             .seed = seed}};
}

Search advanced(const Testbed& testbed, const Search& search, int generations) {
    Tuner tuner(testbed, search);
    for (int k = 0; k < generations; ++k)
        tuner.advance();
    return tuner.search();
}

/// All that is reproducible: everything but the times.
std::string withoutTimes(Search search) {
    search.start.tuned.milliseconds = search.start.heldOut.milliseconds = 0;
    for (std::vector<Trial>* trials : {&search.front, &search.population}) {
        for (Trial& trial : *trials)
            trial.tuned.milliseconds = trial.heldOut.milliseconds = 0;
    }
    return formatSearch(search, cms());
}

} // namespace

class TuningTest : public QObject {
    Q_OBJECT

private slots:
    void namesScalarsElementsAndStages() {
        QCOMPARE(cutsOf({"phiCuts"}).size(), cms().pairs.size());
        QCOMPARE(cutsOf({"phiCuts[*]"}).at(0).elements.size(), cms().pairs.size());
        for (const VariedCut& cut : cutsOf({"Quality"}))
            QCOMPARE(cut.spec->group, Stage::Quality);
        const std::vector<VariedCut> cuts = cutsOf({"phiCuts[1, 2] = 400:800", "cellZ0Cut=1:16:log"});
        QCOMPARE(cuts[0].valueAt(0.251), 500);
        QCOMPARE(cuts[1].valueAt(0.5), 4);
        QCOMPARE(cutsOf({"tripletMaxChi2"}).at(0).range.min, 0.1);
        QCOMPARE(cutsOf({"tripletMaxChi2"}, cmsSettings({"tripletMaxChi2=4"})).at(0).range.max, 40);
        QVERIFY(withValues(cmsSettings().parameters, cuts, CutValues{500, 4}) ==
                cmsSettings({"phiCuts[1]=500", "phiCuts[2]=500", "z0Cut=4"}).parameters);
    }

    void everyParameterHasAUsableDefaultRange() {
        const Parameters start = cmsSettings().parameters;
        for (const ParameterSpec& spec : parameterTable()) {
            if (spec.shape == ParameterShape::Learned) // these are trained, and refuse to be varied
                continue;
            for (const VariedCut& cut : cutsOf({std::string(spec.key)})) {
                QVERIFY(cutsOf({cut.text()}) == std::vector{cut});
                // An open window cuts as little as one that ends just past its layers.
                double value = cut.valueIn(start);
                if (const auto reach = reachOfWindow(spec, *pileUpSample()->detector, cut.elements.front());
                    reach && (value == spec.range.min || value == spec.range.max))
                    value = std::clamp(value, reach->min, reach->max);
                QVERIFY2(value >= cut.range.min && value <= cut.range.max, spec.key.data());
                for (const double position : {0.0, 0.37, 1.0})
                    QVERIFY_THROWS_NO_EXCEPTION(withValues(start, {&cut, 1}, CutValues{cut.valueAt(position)}));
            }
        }
    }

    void refusesBadCuts() {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"z0Cot", "nearest is 'z0Cut'"},      {"z0Cut=5", "MIN:MAX"},           {"z0Cut=9:3", "lower to a higher"},
            {"z0Cut=nan:3", "lower to a higher"}, {"z0Cut=1:99", "within 0 to 50"}, {"z0Cut=0:9:log", "above 0"},
            {"z0Cut[0]", "not a list"},           {"phiCuts[19]", "no element"},    {"phiCuts[2,2]", "varied twice"},
            {"phiCuts[2]=1.5:9", "whole"},        {"quality=1:2", "is a stage"},    {"", "unknown parameter"}};
        for (const auto& [text, cause] : cases)
            VERIFY_CONTAINS(errorOf([&] { cutsOf({text}); }), cause);
    }

    void sortsIntoParetoLayers() {
        const std::vector<Fitness> points{{{2, 2}}, {{1, 9}}, {{9, 1}}, {{3, 3}}, {{0, 0}, 0.1}, {{2, 2}}, {{8, 1.5}}};
        QCOMPARE(paretoLayers(points), (std::vector<std::vector<std::size_t>>{{2, 1, 0, 6}, {5}, {3}, {4}}));
    }

    void scanEqualsFreshRuns() {
        // With four threads, two pipelines share each event's trials.
        const Testbed testbed = samples(4);
        Scan scan = planScan(cutsOf({"chi2Scale=3:30", "dcaCutInnerTriplet=0.02:0.2"}), 3);
        TrialRunner runner(testbed, scan.cuts);
        runScan(scan, runner);
        QCOMPARE(scan.points.size(), 9);
        for (const ScanPoint& point : scan.points)
            QVERIFY(point.measurement->score ==
                    freshScore(testbed.events, withValues(testbed.settings.parameters, scan.cuts, point.values)));
        QVERIFY(scan.points.front().measurement->score.tracks < scan.points.back().measurement->score.tracks);
        QCOMPARE(planScan(cutsOf({"doPtCut"}), 9).points.size(), 2);
    }

    void manyEventsSharePipelines() {
        TrialRunner runner({EventList(40, smallSample()), cmsSettings()}, cutsOf({"z0Cut"}));
        QVERIFY(runner.measure(std::vector<CutValues>{{3}, {12}}).at(1).score ==
                freshScore(EventList(40, smallSample()), cmsSettings().parameters));
    }

    void ordersTrialsByTheirEarliestStage() {
        const std::vector<CutValues> trials{{1, 9}, {2, 5}, {3, 9}, {4, 5}};
        QCOMPARE(cacheOrder(cutsOf({"chi2Scale", "z0Cut"}), trials), (std::vector<std::size_t>{1, 3, 0, 2}));
    }

    void aTrialOverBudgetFailsAlone() {
        Testbed testbed = samples();
        testbed.settings.parameters.cells.maxNumberOfDoublets = 30'000;
        TrialRunner runner(testbed, cutsOf({"z0Cut=1:50"}));
        const std::vector<Measurement> measured = runner.measure(std::vector<CutValues>{{50}, {1}});
        QVERIFY(measured[0].failed() && measured[0].score == Score{});
        QVERIFY(!measured[1].failed() && measured[1].score.events == 2);
    }

    void refusesEventsWithoutTruth() {
        VERIFY_CONTAINS(errorOf([] { Tuner({{ToyEvent().event()}, cmsSettings()}, smallSearch()); }), "no truth");
    }

    void frontIsUnbeatenAndItsFiguresAreTrue() {
        const Search search = advanced(samples(), smallSearch(), 4);
        QVERIFY(search.front.size() > 2);
        for (std::size_t k = 1; k < search.front.size(); ++k) {
            const Measurement& before = search.front[k - 1].tuned;
            const Measurement& after = search.front[k].tuned;
            QVERIFY(after.score.particlesFound > before.score.particlesFound);
            QVERIFY(after.badTrackRate().value() > before.badTrackRate().value());
        }
        const Trial& trial = search.front[1];
        QVERIFY(trial.tuned.score == freshScore({pileUpSample()}, search.parametersOf(trial)));
        QVERIFY(trial.heldOut.score == freshScore({smallSample()}, search.parametersOf(trial)));
    }

    void heldOutEventsDoNotSteer() {
        const Search with = advanced(samples(), smallSearch(), 3);
        const Search without = advanced({{pileUpSample()}, cmsSettings()}, smallSearch(), 3);
        QVERIFY(std::ranges::equal(with.population, without.population, {}, &Trial::values, &Trial::values));
    }

    void keepsToItsBounds() {
        Search search = smallSearch();
        search.plan.maxFakes = 0.15;
        search = advanced(samples(), search, 4);
        QVERIFY(!search.front.empty());
        for (const Trial& trial : search.front)
            QVERIFY(trial.tuned.badTrackRate().value() <= 0.15);
    }

    void dependsOnTheSeedAloneAndResumesExactly() {
        const std::string whole = withoutTimes(advanced(samples(1), smallSearch(), 4));
        QVERIFY(advanced(samples(), smallSearch(2), 1).population[0].values !=
                advanced(samples(), smallSearch(3), 1).population[0].values);

        Tuner tuner(samples(4), smallSearch());
        tuner.advance();
        tuner.advance();
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, tuner.advance(stop.get_token()));
        const Search stored = parseSearch(formatSearch(tuner.search(), cms()), "search.toml", cms());
        QCOMPARE(withoutTimes(advanced(samples(), stored, 2)), whole);
    }

    void theStateKeepsTheWholePlan() {
        Search search = advanced(samples(), smallSearch(), 0);
        search.plan.selection = {0.5, 4, 0.2, 0.05, {Quality::Tight, 0.6}, true};
        std::string text = formatSearch(search, cms());
        QVERIFY(parseSearch(text, "search.toml", cms()).plan == search.plan);

        const std::string optionalLine = "allLayers = true\n";
        text.erase(text.find(optionalLine), optionalLine.size());
        QVERIFY(!parseSearch(text, "search.toml", cms()).plan.selection.countsAllLayers);
    }

    void refusesToResumeUnderOtherConditions() {
        const Search search = advanced(samples(), smallSearch(), 1);
        Testbed other = samples();
        other.settings.field = Field::alongZ(2);
        VERIFY_CONTAINS(errorOf([&] { Tuner(other, search); }), "no longer give");
        VERIFY_CONTAINS(errorOf([&] { Tuner({{smallSample()}, cmsSettings()}, search); }), "other events");

        const std::string text = formatSearch(search, cms());
        const auto errorIn = [](const std::string& damaged) {
            return errorOf([&] { parseSearch(damaged, "search.toml", cms()); });
        };
        VERIFY_CONTAINS(errorIn(text.substr(0, text.rfind("[[population]]"))), "incomplete");
        VERIFY_CONTAINS(errorIn(std::string(text).replace(text.find("version = 1"), 11, "version = 2")), "version 2");
        VERIFY_CONTAINS(errorIn(formatPreset(search.plan.start, cms())), "not the state of a search");
        Search untrained = search;
        untrained.plan.start.selector.use = true;
        VERIFY_CONTAINS(errorIn(formatSearch(untrained, cms())), "needs a trained selector");
    }

    void beatsCmsTripletsFromBadCuts() {
        REQUIRE_SHARED_DATA();
        const EventReader reader;
        const std::vector<EventSource> sources = findEvents({sharedPath("data/cms-phase1/ttbar-pu50")});
        const EventList events{reader.read(sources[0]), reader.read(sources[1]), reader.read(sources[2])};
        const Settings bad = cmsSettings({"CAThetaCutBarrel=0.0004", "phiCuts[13]=200", "maxDYPred=5", "chi2Scale=1000",
                                          "tripletMinPt=0.05", "tripletMaxTip=3", "quadrupletMinPt=2"});
        const Parameters triplets = loadPreset("cms-triplets", cms());
        const Score reference = freshScore({events[0], events[1]}, triplets);
        const Score heldOutReference = freshScore({events[2]}, triplets);
        const auto beats = [](const Score& a, const Score& b) {
            return a.efficiency().value() > b.efficiency().value() && a.fakeRate().value() < b.fakeRate().value();
        };

        const std::vector<VariedCut> cuts =
            cutsOf({"CAThetaCutBarrel=0.0004:0.004", "phiCuts[13,14]=200:1000", "maxDYPred=5:60", "doSharedHitCut",
                    "chi2Scale", "tripletMinPt=0.05:1", "tripletMaxTip", "quadrupletMinPt=0.1:2"},
                   bad);
        Tuner tuner(
            {events, bad},
            {{.start = bad.parameters, .cuts = cuts, .minEfficiency = 0.9, .maxFakes = 0.35, .population = 16}});
        QVERIFY(beats(reference, tuner.search().start.tuned.score));
        const auto wins = [&](const Trial& trial) {
            return beats(trial.tuned.score, reference) && beats(trial.heldOut.score, heldOutReference);
        };
        while (tuner.search().generations < 60 && std::ranges::none_of(tuner.search().front, wins))
            tuner.advance();
        qInfo() << "generations:" << tuner.search().generations;
        QVERIFY(std::ranges::any_of(tuner.search().front, wins));
    }
};

QTEST_GUILESS_MAIN(TuningTest)
#include "TuningTest.moc"
