#include "engine/analysis/Comparison.h"
#include "engine/analysis/explain/CutFlow.h"
#include "engine/analysis/explain/RecentResults.h"
#include "engine/analysis/explain/Recovery.h"
#include "engine/analysis/plots/CutHistograms.h"
#include "engine/analysis/plots/ValidationPlots.h"
#include "tests/support/EngineFixture.h"

#include <format>
#include <map>
#include <numeric>

using namespace tracklens;
using namespace tracklens::test;

namespace {

using CountsByCut = std::map<std::string, std::uint64_t>;

std::vector<Index> allHits(const Event& event) {
    std::vector<Index> hits(event.hits.size());
    std::iota(hits.begin(), hits.end(), 0);
    return hits;
}

void countChecks(CountsByCut& counts, const std::vector<CutCheck>& checks) {
    for (const CutCheck& check : checks)
        ++counts[keyOf(check.key, check.element)];
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

    Pipeline m_pipeline;
    Trials m_trials;

    InspectedRun run(const std::shared_ptr<const Event>& event, const std::vector<std::string>& assignments = {}) {
        const Settings settings = cmsSettings(assignments);
        return {event, settings, std::make_shared<Result>(m_pipeline.run(event, settings, {.withGraph = true})),
                event->hasTruth() ? std::make_shared<PreparedTruth>(event, Vector3{}) : nullptr};
    }

    static void comparePassingSides(const InspectedRun& run, Stage group, const CountsByCut& kept) {
        const std::vector<CutHistogram> histograms = cutHistograms(run, group);
        QVERIFY(!kept.empty());
        for (const auto& [key, count] : kept) {
            const auto histogram =
                std::ranges::find(histograms, key, [](const CutHistogram& h) { return keyOf(h.spec->key, h.element); });
            if (findParameter(key.substr(0, key.find('['))).type == ParameterType::Bool)
                continue;
            QVERIFY2(histogram != histograms.end(), key.c_str());
            QVERIFY2(histogram->passing() == count, key.c_str());
        }
    }

private slots:
    void recentResultsKeepToTheirNumberAndSize() {
        RecentResults recent(2);
        std::string runs;
        const auto get = [&](char name, std::size_t mebibytes = 0) {
            Settings settings;
            settings.beamSpot.x = name;
            recent.get(settings, [&] {
                runs += name;
                auto result = std::make_shared<Result>();
                result->trackHits.resize((mebibytes << 20) / sizeof(Index));
                return result;
            });
        };
        for (const char name : std::string("abacab"))
            get(name);
        QCOMPARE(runs, "abcb");
        for (const char name : std::string("ddede"))
            get(name, 40);
        QCOMPARE(runs, "abcbdede");
    }

    void wilsonIntervalHasAWidthAtItsEnds() {
        QCOMPARE((Share{10, 10}.high()), 1.0);
        QCOMPARE((Share{10, 10}.low()), 10.0 / 11);
        QVERIFY(std::abs(Share{500, 1000}.error() - std::sqrt(0.25 / 1000)) < 1e-4);
        QCOMPARE(Share{}.value(), 0.0);
    }

    void vertexHistogramFollowsTheKernelToTheLastBit() {
        const auto event = pileUpSample();
        const InspectedRun usual = run(event);
        const std::vector<Track>& tracks = usual.result->tracks;
        const auto track =
            std::ranges::find_if(tracks, [](const Track& t) { return t.vertex == 0 && t.fit.helix.pt() < 0.7F; });
        QVERIFY(track != tracks.end());
        const auto outcomeAt = [&](double minPt) {
            const InspectedRun changed = run(event, {std::format("vertex.PtMin={}", minPt)});
            const std::vector<CutHistogram> histograms = cutHistograms(changed, Stage::Vertices);
            const auto pt = std::ranges::find(histograms, &findParameter("vertex.PtMin"), &CutHistogram::spec);
            return std::pair(changed.result->tracks[track - tracks.begin()].vertex != noIndex,
                             pt == histograms.end() ? 0 : pt->passing());
        };
        const double pt = track->fit.helix.pt();
        const auto [usedAt, passingAt] = outcomeAt(pt);
        const auto [usedAbove, passingAbove] = outcomeAt(std::nextafter(pt, 1.0));
        QVERIFY(usedAt && !usedAbove);
        QCOMPARE(passingAbove + 1, passingAt);
    }

    void tracksAreMatchedFakeOrDuplicate() {
        ToyEvent toy;
        toy.addTrack(makeHelix(0.5F, 1, 0.2F));
        toy.addTrack(makeHelix(0.5F, 2, 0.2F));
        const auto event = std::make_shared<Event>(*toy.event());
        event->truth = {{{1, {}, {2, 0, 0}, 1}, {2, {}, {0, 2, 0}, 1}}, {0, 0, 0, 0, 1, 1, 1, 1}};
        Result result;
        result.trackHits = {0, 1, 2, 3, 0, 1, 2, 4, 5, 6, 3};
        for (const auto& [first, count] : {std::pair{0, 4}, {4, 3}, {7, 4}})
            result.tracks.push_back(
                {.fit = {}, .firstHit = Index(first), .hitCount = std::uint8_t(count), .quality = Quality::HighPurity});

        const Matching matching = PreparedTruth(event, {}).match(result);
        QCOMPARE(matching.tracks[0].kind, TrackKind::Matched);
        QCOMPARE(matching.tracks[1].kind, TrackKind::Duplicate);
        QCOMPARE(matching.tracks[2].kind, TrackKind::Fake);
        QCOMPARE(matching.score.efficiency().value(), 0.5);
        QCOMPARE(PreparedTruth(event, {}, {.match = {.fraction = 0.7}}).score(result).efficiency().value(), 1.0);
        QCOMPARE(PreparedTruth(event, {}, {.minPt = 3}).score(result).particles, 0U);
        QCOMPARE(PreparedTruth(event, {0.2F, 0, 0}).score(result).particles, 0U);
    }

    void namesTheStageThatLosesChosenHits_data() {
        QTest::addColumn<std::vector<Index>>("layers");
        QTest::addColumn<QString>("assignment");
        QTest::addColumn<LossStage>("stage");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<bool>("recoverable");
        const auto row = [](const std::vector<Index>& layers, const char* assignment, LossStage stage,
                            const char* cause, bool recoverable) {
            QTest::newRow(cause) << layers << assignment << stage << cause << recoverable;
        };
        const std::vector<Index> all{0, 1, 2, 3};
        row(all, "z0Cut=12", LossStage::Found, "found", false);
        row({0, 1}, "z0Cut=12", LossStage::Layers, "fewer than 3 layers", false);
        row({1, 2, 3}, "minHitsPerNtuplet=4", LossStage::Layers, "minHitsPerNtuplet", true);
        row(all, "z0Cut=2", LossStage::Cell, "z0Cut", true);
        row(all, "phiCuts=20", LossStage::Cell, "phiCuts", true);
        row(all, "hardCurvCut=0.001", LossStage::Link, "hardCurvCut", true);
        row(all, "quadrupletMinPt=5", LossStage::Quality, "quadrupletMinPt", true);
    }

    void namesTheStageThatLosesChosenHits() {
        QFETCH(std::vector<Index>, layers);
        QFETCH(QString, assignment);
        QFETCH(LossStage, stage);
        QFETCH(QString, cause);
        QFETCH(bool, recoverable);
        ToyEvent toy;
        toy.addTrack(makeHelix(0.5F, 1, 0.2F, 3), layers);
        const InspectedRun done = run(toy.event(), {assignment.toStdString()});
        const Explainer explainer(done.event, done.settings, done.result);
        const Explanation explanation = explainer.explain(allHits(*done.event));
        QCOMPARE(explanation.stage(), stage);
        QCOMPARE(explanation.cause, cause);
        const auto recovery = findRecovery(explainer, allHits(*done.event), m_trials, nullptr);
        QCOMPARE(recovery.has_value(), recoverable);
        QVERIFY(!recovery || (recovery->confirmed && countAtLeast(*recovery->result, Quality::HighPurity) == 1));
    }

    void namesMissingPairsAndStarts() {
        const auto explain = [&](float cotTheta, const std::vector<Index>& layers) {
            ToyEvent toy;
            toy.addTrack(makeHelix(0.5F, 1, cotTheta), layers);
            const InspectedRun done = run(toy.event());
            return Explainer(done.event, done.settings, done.result).explain(allHits(*done.event));
        };
        QCOMPARE(explain(2.6F, {2, 4, 5}).stage(), LossStage::StartingPair);
        const Explanation gap = explain(2, {0, 3, 6});
        QCOMPARE(gap.stage(), LossStage::LayerPair);
        QVERIFY2(gap.reason.find("the pair BPix1 → BPix4") != std::string::npos, gap.reason.c_str());
    }

    void theRecoveryIsTheLeastChange() {
        ToyEvent toy;
        toy.addTrack(makeHelix(0.5F, 1, 0.2F, 3));
        const InspectedRun done = run(toy.event(), {"quadrupletMaxZip=2"});
        const Explainer explainer(done.event, done.settings, done.result);
        const std::string reason = explainer.explain(allHits(*done.event)).reason;
        QVERIFY2(reason.ends_with("fails quadrupletMaxZip: z at the beam 3 > 2 cm."), reason.c_str());
        const std::vector<Change> changes = findRecovery(explainer, allHits(*done.event), m_trials, nullptr)->changes;
        QCOMPARE(changes.size(), 1U);
        QVERIFY(changes[0].to >= 3 && changes[0].to <= 3.01);
    }

    void theCutFlowAccountsForEveryLoss() {
        const InspectedRun done = run(pileUpSample());
        const Matching matching = done.truth->match(*done.result);
        CutFlow flow;
        flow.add(explainLosses(Explainer(done.event, done.settings, done.result), *done.truth, matching));
        std::size_t lost = 0;
        for (const CutFlow::Row& row : flow.rows())
            lost += row.count;
        QCOMPARE(lost, matching.score.particles - matching.score.particlesFound);
        QCOMPARE(flow.lostAt(LossStage::Found), 0U);
        QVERIFY(std::ranges::is_sorted(flow.rows(), std::greater{}, &CutFlow::Row::count));
    }

    void aFakeFailsOnceItsClosestCutIsTightened() {
        const InspectedRun done = run(pileUpSample());
        const Matching matching = done.truth->match(*done.result);
        const Explainer explainer(done.event, done.settings, done.result);
        int tried = 0;
        for (Index track = 0; track < matching.tracks.size() && tried < 10; ++track) {
            if (!matching.tracks[track].counted || matching.tracks[track].kind != TrackKind::Fake)
                continue;
            ++tried;
            const FakeExplanation fake = explainer.explainFake(track);
            QVERIFY(fake.parts.size() > 1 || fake.parts.front().particle == noIndex);
            Settings tighter = done.settings;
            tighter.parameters = withChanges(tighter.parameters, {&*fake.removal, 1});
            const Result after = m_pipeline.run(done.event, tighter);
            QCOMPARE(std::ranges::count(compareTracks(*done.result, after, Quality::HighPurity).lost, track), 1);
        }
        QCOMPARE(tried, 10);
    }

    void thePassingSideIsWhatTheEngineKeeps_data() {
        QTest::addColumn<std::vector<std::string>>("assignments");
        QTest::newRow("defaults") << std::vector<std::string>{};
        QTest::newRow("changed") << std::vector<std::string>{"minHitsPerNtuplet=4", "idealConditions=false",
                                                             "phiCuts=700",         "ptCuts[3]=0.9",
                                                             "caDCACuts[1]=0.1",    "z0Cut=7"};
        QTest::newRow("by length") << std::vector<std::string>{"tripletsNeedVertex=true", "tripletMaxChi2=6",
                                                               "quadrupletMaxTipSignificance=4"};
    }

    void thePassingSideIsWhatTheEngineKeeps() {
        QFETCH(std::vector<std::string>, assignments);
        InspectedRun done = run(pileUpSample(), assignments);
        const Inspector inspector(done.event, done.settings);
        const CellGraph& graph = *done.result->graph;
        CountsByCut cells;
        CountsByCut links;
        for (const Cell& cell : graph.cells) {
            countChecks(cells, inspector.checkCell(cell.inner, cell.outer, cell.pair));
            links["fishboneCut"] += cell.linked && !cell.killed;
        }
        for (const Link& link : graph.links) {
            const Cell& outer = graph.cells[link.outer];
            countChecks(links, inspector.checkLink(graph.cells[link.inner].inner, outer.inner, outer.outer));
        }
        QCOMPARE(cells["z0Cut"], done.result->stage(Stage::Cells).count);
        QCOMPARE(links["hardCurvCut"], done.result->stage(Stage::Links).count);
        comparePassingSides(done, Stage::Cells, cells);
        comparePassingSides(done, Stage::Links, links);
        comparePassingSides(done, Stage::Ntuplets, {{"minHitsPerNtuplet", done.result->stage(Stage::Ntuplets).count}});

        // Cleaning hides the cuts' verdict, so only the tracks that it left alone can be counted.
        const auto uncleaned = std::make_shared<Result>(*done.result);
        std::erase_if(uncleaned->tracks, [](const Track& track) {
            return track.verdict != Verdict::Kept && track.verdict != Verdict::FailedCut;
        });
        CountsByCut tracks;
        for (const Track& track : uncleaned->tracks) {
            if (track.quality == Quality::HighPurity)
                countChecks(tracks, inspector.checkTrack(track, *done.result));
        }
        done.result = uncleaned;
        comparePassingSides(done, Stage::Quality, tracks);
    }

    void theOtherSideIsWhatLooseningAdds() {
        const InspectedRun done = run(pileUpSample());
        const CutRange range{&findParameter("z0Cut"), noIndex, 12, 15};
        const CandidatesInRange beyond = candidatesInRange(done, range, 100);
        const std::size_t added =
            run(pileUpSample(), {"z0Cut=15"}).result->graph->cells.size() - done.result->graph->cells.size();
        QVERIFY(added > 1000);
        // A value within rounding of either end may fall on either side.
        QVERIFY(std::abs(static_cast<double>(beyond.count) - static_cast<double>(added)) <= 2);
        QVERIFY(beyond.sample.size() >= 50 && beyond.sample.size() <= 100);
    }

    void theChi2CurveSeparatesTheQualities() {
        const Plot plot = chi2Plot(run(smallSample(), {"chi2Scale=30", "chi2Coeff=2,0,0,0"}));
        QCOMPARE(plot.series.back().style, SeriesStyle::Curve);
        for (const PlotPoint& point : plot.series.back().points)
            QVERIFY(std::abs(point.y - 30 * 2.0 / 3) < 1e-3);
    }

    void plotsHoldEveryParticle() {
        const InspectedRun done = run(pileUpSample());
        const Validation validation = validationOf(*done.truth, *done.result);
        QCOMPARE(std::uint64_t(
                     std::ranges::count_if(validation.particles, [](const auto& p) { return p.selected && p.found; })),
                 validation.score.particlesFound);
        for (std::size_t which = 0; which < validationPlotTitles().size(); ++which) {
            const Plot plot = validationPlot(which, validation, &validation);
            QCOMPARE(plot.series.size(), 2U);
            QVERIFY2(!plot.series.back().points.empty(), plot.title.c_str());
            for (const PlotPoint& point : plot.series.back().points)
                QVERIFY(point.yLow <= point.y + 1e-12 && point.y <= point.yHigh + 1e-12 && point.xLow < point.xHigh);
            const std::size_t rows = std::ranges::count(formatPlotCsv(plot), '\n');
            QCOMPARE(rows, 1 + 2 * plot.series.back().points.size());
            QVERIFY(validationPlot(which, {}).series.back().points.empty());
        }
    }

    void aComparisonListsWhatChanged() {
        const InspectedRun before = run(pileUpSample());
        const InspectedRun after = run(pileUpSample(), {"z0Cut=3", "phiCuts[2]=800"});
        const TrackDifference tracks = compareTracks(*before.result, *after.result, Quality::HighPurity);
        QCOMPARE(countAtLeast(*before.result, Quality::HighPurity) + tracks.gained.size() - tracks.lost.size(),
                 countAtLeast(*after.result, Quality::HighPurity));
        QVERIFY(!tracks.lost.empty());
        const std::vector<Change> changes = changesBetween(before.settings.parameters, after.settings.parameters);
        QCOMPARE(changes.size(), 2U);
        QCOMPARE(changes[0].text(), "z0Cut 12 → 3 cm");
        QCOMPARE(changes[1].key(), "phiCuts[2]");

        Result first;
        Result second;
        first.vertices = {{.z = 1}, {.z = 2}, {.z = 3}, {.z = 4}};
        second.vertices = {{.z = 2.01F}, {.z = 1}, {.z = 3}, {.z = 9}};
        const std::vector<VertexMove> moves{{0, 1}, {1, 0}, {3, noIndex}, {noIndex, 3}};
        QVERIFY(compareVertices(first, second, 0.03) == moves);
    }
};

QTEST_GUILESS_MAIN(AnalysisTest)
#include "AnalysisTest.moc"
