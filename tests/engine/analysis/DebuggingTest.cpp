#include "engine/analysis/debug/BackendComparison.h"
#include "engine/analysis/debug/Excerpt.h"
#include "engine/io/EventReader.h"
#include "engine/io/ResultFiles.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

Result reconstructed(const std::shared_ptr<const Event>& event, const Settings& settings = cmsSettings()) {
    return Pipeline({.backend = BackendChoice::Cpu}).run(event, settings, everyStage());
}

Explainer explainerOf(const std::shared_ptr<const Event>& event, const Settings& settings = cmsSettings()) {
    return {event, settings, std::make_shared<Result>(reconstructed(event, settings))};
}

void nudge(float& number) {
    number = std::nextafter(number, INFINITY);
}

} // namespace

class DebuggingTest : public QObject {
    Q_OBJECT

private slots:
    void masksAreReadAsTheyAreWritten() {
        for (const std::string text : {"hit:7", "hit:-7", "hit:run:1:7", "module:BPix1:12", "layer:FPix1+"})
            QCOMPARE(maskText(parseMask(text)), text);
        QCOMPARE(parseMask("hit:run:1:7"), (Mask{MaskKind::Hit, "run:1", 7}));
        for (const std::string text : {"", "7", "hit:", "hit:7x", "module:12", "module:BPix1", "layer:", "track:1"})
            VERIFY_CONTAINS(errorOf([&] { parseMask(text); }), "is not hit:ID");
        VERIFY_CONTAINS(errorOf([] { withMasks(smallSample(), {parseMask("layer:BPix9")}); }), "BPix1, BPix2");
    }

    void maskingEqualsDeleting() {
        const auto event = smallSample();
        const Result before = reconstructed(event);
        const Index hit = before.hitsOf(*std::ranges::find(before.tracks, Quality::HighPurity, &Track::quality))[1];
        std::size_t fewer = 0;
        for (const MaskKind kind : {MaskKind::Hit, MaskKind::Module, MaskKind::Layer}) {
            const auto masked = withMasks(event, {maskAround(*event, hit, kind)});
            std::vector<Index> kept;
            for (Index other = 0; other < event->hits.size(); ++other) {
                const bool sameLayer = event->hits[other].layer == event->hits[hit].layer;
                const bool sameModule = sameLayer && event->hits[other].module == event->hits[hit].module;
                const bool covered = kind == MaskKind::Hit      ? other == hit
                                     : kind == MaskKind::Module ? sameModule
                                                                : sameLayer;
                QCOMPARE(isMasked(*masked, other), covered);
                if (!covered)
                    kept.push_back(other);
            }
            QVERIFY(event->hits.size() - kept.size() >= std::max<std::size_t>(fewer, 1));
            fewer = event->hits.size() - kept.size();
            const auto rest = excerptOf(*event, kept);
            const std::string tracks = formatTracksCsv(*masked, reconstructed(masked), Quality::Bad);
            QVERIFY(tracks == formatTracksCsv(*rest, reconstructed(rest), Quality::Bad));
            QVERIFY(tracks != formatTracksCsv(*event, before, Quality::Bad));
            QCOMPARE(withMasks(masked, {}), event);
        }
        QCOMPARE(withMasks(event, {{MaskKind::Hit, "another event", event->hitIds[hit]}}), event);
    }

    void maskedParticlesStayCountedAndSayWhy() {
        const auto masked = withMasks(smallSample(), {parseMask("layer:BPix1"), parseMask("layer:BPix2")});
        const PreparedTruth truth(masked, {});
        QVERIFY(std::ranges::equal(truth.selected(), PreparedTruth(smallSample(), {}).selected()));
        const Explainer explainer = explainerOf(masked);
        int blamed = 0;
        for (const Index particle : truth.selected()) {
            const Explanation explanation = explainer.explain(truth.hitsOf(particle));
            const bool any =
                std::ranges::any_of(truth.hitsOf(particle), [&](Index hit) { return isMasked(*masked, hit); });
            QCOMPARE(explanation.reason.find(" masked.") != std::string::npos, any);
            blamed += explanation.cause == "masked hit";
        }
        QVERIFY(blamed > 10);
    }

    void commandLineMasks() {
        const ScratchFolder folder;
        const Arguments base{"reconstruct", quietEvent(), "--out", folder.path(), "--preset", "cms-triplets", "--mask"};
        const auto with = [&](const Arguments& more) {
            Arguments all = base;
            all.insert(all.end(), more.begin(), more.end());
            return runCli(all);
        };
        const Outcome outcome = with({"layer:BPix2", "--mask", "hit:99999999"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "hit:99999999 covers no hit");
        const auto masked = withMasks(smallSample(), {parseMask("layer:BPix2")});
        QVERIFY(folder.read("event000000301-tracks.csv") ==
                formatTracksCsv(*masked, reconstructed(masked), Quality::HighPurity));
        QCOMPARE(with({"BPix2"}).status, 2);
        QCOMPARE(with({"layer:BPix9"}).status, 1);
    }

    /// From the last stage to the first, each on top of those before, so that the earliest must be the one named.
    void plantedDifferencesAreNamed() {
        const Result first = reconstructed(smallSample());
        Result second = first;
        const auto graph = std::make_shared<CellGraph>(*first.graph);
        second.graph = graph;
        second.milliseconds = second.stages[1].milliseconds = -1;
        QVERIFY(!compareStages(first, second));
        const auto track = std::ranges::find(second.tracks, Quality::HighPurity, &Track::quality);
        const auto onTrack = std::ranges::find_if(graph->cells, [](const Cell& cell) { return cell.onTrack; });
        const auto loose = std::ranges::find_if(graph->cells, [](const Cell& cell) { return !cell.onTrack; });
        const std::string ofTrack = " of track " + std::to_string(track - second.tracks.begin());
        const std::vector<std::pair<std::function<void()>, std::string>> plants{
            {[&] { ++second.stages[6].count; }, "Vertices: the count"},
            {[&] { second.seeds.back().parameters[Seed::Time] = -0.F; }, "Vertices: the time of seed"},
            {[&] { track->vertex += 7; }, "Vertices: the vertex" + ofTrack},
            {[&] { second.vertices.emplace_back(); }, "is missing here and present there"},
            {[&] { nudge(second.vertices[0].z); }, "Vertices: the z of vertex 0"},
            {[&] { ++second.counters.nGoodTracks; }, "Quality: the counter nGoodTracks"},
            {[&] { track->rival = 0; }, "is none here and 0 there"},
            {[&] { track->verdict = Verdict::HitsTaken; }, "here and hits taken there"},
            {[&] { track->quality = Quality::Dup; }, "is highPurity here and dup there"},
            {[&] { nudge(track->fit.covariance.zip); }, "Fit: the variance of ZIP" + ofTrack},
            {[&] { nudge(track->fit.helix.phi); }, "Fit: the φ" + ofTrack},
            {[&] { onTrack->killed = true; }, "N-tuplets: the mark \"killed\""},
            {[&] { ++second.trackCells[track->firstHit]; }, "N-tuplets: the index of a cell" + ofTrack},
            {[&] { ++second.trackHits[track->firstHit + 2]; }, "N-tuplets: the index of a hit" + ofTrack},
            {[&] { loose->killed = !loose->killed; }, "Links: the mark \"killed\""},
            {[&] { graph->links.pop_back(); }, "Links: link " + std::to_string(graph->links.size() - 1) + " (hits "},
            {[&] { ++graph->links[3].inner; }, "Links: the inner cell of link 3"},
            {[&] { graph->cells.erase(graph->cells.begin() + 5); }, " of cell 5 (hits "},
            {[&] { --second.stages[0].count; }, "Hits: the count"}};
        for (const auto& [plant, expected] : plants) {
            plant();
            const std::optional<StageDifference> difference = compareStages(first, second);
            QVERIFY2(difference, expected.c_str());
            VERIFY_CONTAINS(difference->text(*smallSample(), "here", "there"), expected);
        }
    }

    void anotherCutDiffersAtItsStage() {
        const std::vector<std::pair<std::string, Stage>> changes{{"z0Cut=5", Stage::Cells},
                                                                 {"hardCurvCut=0.01", Stage::Links},
                                                                 {"useRiemannFit=true", Stage::Fit},
                                                                 {"tripletMinPt=3", Stage::Quality},
                                                                 {"vertex.PtMin=1", Stage::Vertices}};
        for (const auto& [change, stage] : changes) {
            const BackendComparison comparison = compareWithCpu(
                smallSample(), cmsSettings(), reconstructed(smallSample(), cmsSettings({change})), "cuda");
            QVERIFY2(comparison.difference && comparison.difference->stage == stage, comparison.verdict.c_str());
            VERIFY_CONTAINS(comparison.verdict, "on the GPU");
        }
    }

    void commandLineCompares() {
        const Outcome threads = runCli({"compare-backends", quietEvent(), "--backend", "cpu"});
        QCOMPARE(threads.status, 0);
        VERIFY_CONTAINS(threads.out, "identical in Hits " + std::to_string(smallSample()->hits.size()) + ", Cells");
        const BackendInfo backend = Pipeline().backend();
        const Outcome gpu = runCli({"compare-backends", quietEvent()});
        QCOMPARE(gpu.status, backend.name == "cuda" ? 0 : 1);
        VERIFY_CONTAINS(gpu.errors, backend.note);
    }

    void excerptsBringTracksBack() {
        const Settings settings = presetSettings("cms-best");
        const Explainer whole = explainerOf(pileUpSample(), settings);
        const std::vector<Track>& tracks = whole.result().tracks;
        const auto step = static_cast<Index>(tracks.size() / 25);
        int alone = 0;
        int grown = 0;
        for (Index track = 0; track < tracks.size(); track += step) {
            const ExcerptSubject subject{.tracks = {track}};
            const Excerpt excerpt = findExcerpt(whole, subject);
            if (!firstUnreproduced(whole, subject, excerpt.event, settings).empty())
                continue;
            ++(excerpt.addedHits == 0 ? alone : grown);
            const Result result = reconstructed(excerpt.event, settings);
            QVERIFY(std::ranges::any_of(result.tracks, [&](const Track& same) {
                return same.fit == tracks[track].fit && same.quality == tracks[track].quality;
            }));
            QVERIFY(excerpt.event->hits.size() < pileUpSample()->hits.size() / 4);
        }
        QVERIFY2(alone > 0 && grown > 0 && alone + grown >= 23, qPrintable(QString("%1 %2").arg(alone).arg(grown)));
    }

    void whatDoesNotComeBackIsNamed() {
        const Explainer whole = explainerOf(smallSample());
        const std::vector<Track>& tracks = whole.result().tracks;
        const Index track = std::ranges::find(tracks, Quality::HighPurity, &Track::quality) - tracks.begin();
        const ExcerptSubject subject{.tracks = {track}};
        const auto excerpt = findExcerpt(whole, subject).event;
        QCOMPARE(firstUnreproduced(whole, subject, excerpt, cmsSettings()), "");
        VERIFY_CONTAINS(firstUnreproduced(whole, subject, excerpt, cmsSettings({"useRiemannFit=true"})), "Fit: the ");
        VERIFY_CONTAINS(firstUnreproduced(whole, subject, excerptOf(*excerpt, {0, 1}), cmsSettings()), "is not made");
        VERIFY_CONTAINS(firstUnreproduced(whole, {.vertices = {0}}, excerpt, cmsSettings()), "vertex 0 is not found");
    }
};

QTEST_APPLESS_MAIN(DebuggingTest)
#include "DebuggingTest.moc"
