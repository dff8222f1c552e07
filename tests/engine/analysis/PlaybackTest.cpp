#include "engine/analysis/playback/Playback.h"

#include "engine/analysis/fits/FitAnatomy.h"
#include "engine/io/EventReader.h"
#include "engine/model/Mask.h"
#include "engine/reco/Inspection.h"
#include "tests/support/EngineFixture.h"

#include <map>
#include <set>

using namespace tracklens;
using namespace tracklens::test;

namespace {

using Indices = std::vector<Index>;

std::shared_ptr<const Result> reconstruct(const std::shared_ptr<const Event>& event, const Settings& settings,
                                          Quality minQuality = Quality::Bad) {
    Pipeline pipeline({.backend = BackendChoice::Cpu, .threads = 1});
    return std::make_shared<const Result>(
        pipeline.run(event, settings, {.minQuality = minQuality, .withGraph = minQuality == Quality::Bad}));
}

std::shared_ptr<const Playback> play(const std::shared_ptr<const Event>& event, const Settings& settings,
                                     const PlaybackScope& scope = {}) {
    return makePlayback(event, settings, reconstruct(event, settings), scope);
}

Indices itemsOf(const PlaybackStep& step, StepItems what, std::optional<StepRole> role = {}) {
    Indices items;
    for (const StepGroup& group : step.groups) {
        if (group.what == what && group.role == role.value_or(group.role))
            items.insert(items.end(), group.items.begin(), group.items.end());
    }
    std::ranges::sort(items);
    return items;
}

Indices tracksWhere(const Result& result, const std::function<bool(const Track&)>& condition) {
    Indices tracks;
    for (Index track = 0; track < result.tracks.size(); ++track) {
        if (condition(result.tracks[track]))
            tracks.push_back(track);
    }
    return tracks;
}

Indices listOf(std::span<const Index> items) {
    return {items.begin(), items.end()};
}

/// The first step that is out of order, has no words or prints a number that is none; else empty.
QString firstFlaw(const Playback& playback) {
    if (!std::ranges::is_sorted(playback.steps, {}, &PlaybackStep::chapter) ||
        playback.steps.back().chapter != Chapter::Result)
        return "the order of the chapters";
    for (const PlaybackStep& step : playback.steps) {
        const QString words = QString::fromStdString(step.title + ": " + step.sentence);
        if (step.title.empty() || !words.endsWith(u'.') || words.contains(" nan") || words.contains(" inf "))
            return words;
    }
    return {};
}

double chi2Of(const FitAnatomy& anatomy) {
    double chi2 = 0;
    for (const FittedHit& hit : anatomy.hits) {
        for (const BrokenLinePoint& point : {hit.bending, hit.rising}) {
            chi2 += std::pow((point.measured - point.fitted) / point.error, 2);
            chi2 += point.kinkSigma > 0 ? std::pow(point.kink / point.kinkSigma, 2) : 0;
        }
    }
    return chi2 / static_cast<double>(2 * anatomy.hits.size() - 5);
}

/// In cm across the beam, of the point above (x, y) on the paraboloid.
double distanceFromPlane(const RiemannPlane& plane, const Vector3& point) {
    const double x = point.x;
    const double y = point.y;
    return std::abs(plane.normalX * x + plane.normalY * y + plane.normalW * (x * x + y * y) + plane.offset);
}

} // namespace

class PlaybackTest : public QObject {
    Q_OBJECT

    static void addSettings() {
        QTest::addColumn<Settings>("settings");
        QTest::newRow("best") << presetSettings("cms-best");
        QTest::newRow("triplets") << presetSettings("cms-triplets");
        QTest::newRow("quadruplets, Riemann") << presetSettings("cms-quadruplets", {"useRiemannFit=true"});
        QTest::newRow("rules on paths") << presetSettings(
            "cms-triplets", {"doDCurvCut=true", "maxDCurv=0.02", "floorDCurv=0.0005", "skipsLayers[13]=true",
                             "skipsLayers[14]=true", "earlyDuplicatesByCurvature=true"});
        QTest::newRow("late fishbone") << presetSettings(
            "cms-triplets", {"earlyFishbone=false", "lateFishbone=true", "dupPassThrough=true", "doZ0Cut=false"});
    }

private slots:
    void theLastStepIsTheOrdinaryResult_data() { addSettings(); }
    void theLastStepIsTheOrdinaryResult() {
        QFETCH(Settings, settings);
        const auto playback = play(pileUpSample(), settings);
        const auto ordinary = reconstruct(pileUpSample(), settings, Quality::HighPurity);
        QCOMPARE(firstFlaw(*playback), "");
        const Indices tracks = itemsOf(playback->steps.back(), StepItems::Tracks);
        QVERIFY(tracks.size() > 100);
        QCOMPARE(tracks.size(), ordinary->tracks.size());
        for (std::size_t k = 0; k < tracks.size(); ++k) {
            const Track& track = playback->result->tracks[tracks[k]];
            QVERIFY(track.fit == ordinary->tracks[k].fit);
            QCOMPARE(track.vertex, ordinary->tracks[k].vertex);
            QCOMPARE(listOf(playback->result->hitsOf(track)), listOf(ordinary->hitsOf(ordinary->tracks[k])));
        }
        std::vector<Vertex> vertices;
        for (const Index vertex : itemsOf(playback->steps.back(), StepItems::Vertices))
            vertices.push_back(playback->result->vertices[vertex]);
        QVERIFY(vertices == ordinary->vertices);
    }

    void theStepsAddUpToTheEnginesCounts() {
        const auto playback = play(pileUpSample(), presetSettings("cms-best", {"doStats=true"}));
        const Result& result = *playback->result;
        std::map<Chapter, std::size_t> made;
        std::size_t removed = 0;
        for (const PlaybackStep& step : playback->steps) {
            made[step.chapter] +=
                itemsOf(step, step.chapter == Chapter::Cells ? StepItems::Cells : StepItems::Links, StepRole::Fresh)
                    .size();
            for (const StepItems what : {StepItems::Ntuplets, StepItems::Tracks, StepItems::TracksOnBeam})
                removed += itemsOf(step, what, StepRole::Rejected).size();
            if (step.title == "The fishbone")
                QCOMPARE(itemsOf(step, StepItems::Cells, StepRole::Rejected).size(), result.counters.nKilledCells);
        }
        QCOMPARE(made.size(), chapterNames.size());
        QCOMPARE(made[Chapter::Cells], result.stage(Stage::Cells).count);
        QCOMPARE(made[Chapter::Links], result.stage(Stage::Links).count);
        QCOMPARE(result.counters.nTuples - removed, result.stage(Stage::Quality).count);
    }

    void closeUpsShowTheEnginesCellsLinksAndNtuplets() {
        const auto event = pileUpSample();
        const Settings settings = presetSettings("cms-best");
        const auto result = reconstruct(event, settings);
        const CellGraph& graph = *result->graph;
        const Inspector inspector(event, settings);
        std::set<std::string> cutsSeen;
        for (Index track = 0; track < result->tracks.size(); track += result->tracks.size() / 12) {
            const auto playback =
                makePlayback(event, settings, result, {.subject = listOf(result->hitsOf(result->tracks[track]))});
            QCOMPARE(firstFlaw(*playback), "");
            Indices path;
            std::size_t stored = 0;
            for (const PlaybackStep& step : playback->steps) {
                if (step.window && step.title.ends_with("from this hit")) {
                    Indices partners;
                    for (const Cell& cell : graph.cells) {
                        if (cell.inner == step.window->hit && cell.pair == step.window->pair)
                            partners.push_back(cell.outer);
                    }
                    std::ranges::sort(partners);
                    QCOMPARE(itemsOf(step, StepItems::Rays), partners);
                    for (const StepGroup& group : step.groups) {
                        for (const Index hit : group.role == StepRole::Rejected ? listOf(group.items) : Indices()) {
                            const auto checks = inspector.checkCell(step.window->hit, hit, step.window->pair);
                            QCOMPARE(std::ranges::find(checks, false, &CutCheck::passed)->key, group.caption);
                            cutsSeen.insert(group.caption);
                        }
                    }
                } else if (step.title.ends_with(" inward")) {
                    Indices linked;
                    for (const Link& link : graph.links) {
                        if (link.outer == itemsOf(step, StepItems::Cells, StepRole::Subject).front())
                            linked.push_back(link.inner);
                    }
                    std::ranges::sort(linked);
                    QCOMPARE(itemsOf(step, StepItems::Cells, StepRole::Fresh), linked);
                } else if (step.title.ends_with(" is stored")) {
                    path = listOf(step.groups[2].items);
                    path.push_back(step.groups[3].items.front());
                    std::ranges::reverse(path);
                    QCOMPARE(path, listOf(result->cellsOf(result->tracks[step.groups[1].items.back()])));
                    ++stored;
                }
            }
            QVERIFY(stored > 0);
        }
        QVERIFY(cutsSeen.contains("z0Cut") && cutsSeen.contains("ptCut"));
    }

    void theSearchStopsWhereTheRulesOnPathsStopTheEngine() {
        const Settings settings =
            presetSettings("cms-triplets", {"doDCurvCut=true", "maxDCurv=0.02", "floorDCurv=0.0005", "skipsLayers=true",
                                            "skipsLayers[0]=false", "skipsLayers[3]=false", "skipsLayers[6]=false"});
        const auto result = reconstruct(pileUpSample(), settings);
        std::string refusals;
        for (Index track = 0; track < result->tracks.size(); track += result->tracks.size() / 40) {
            const auto playback = makePlayback(pileUpSample(), settings, result,
                                               {.subject = listOf(result->hitsOf(result->tracks[track]))});
            for (const PlaybackStep& step : playback->steps) {
                // Any two cells are long enough, so a path that is neither refused nor stored has no start.
                QVERIFY2(step.title != "One cell deeper" ||
                             step.sentence.find("no track may begin") != std::string::npos,
                         step.sentence.c_str());
                if (step.title != "A dead end")
                    continue;
                refusals += step.sentence;
                Indices path = listOf(step.groups[2].items);
                path.push_back(step.groups[3].items.front());
                const auto endsSo = [&](const Track& each) {
                    return each.layerCount > path.size() &&
                           std::equal(path.begin(), path.end(), result->cellsOf(each).rbegin());
                };
                QVERIFY2(std::ranges::none_of(result->tracks, endsSo), step.sentence.c_str());
            }
        }
        QVERIFY(refusals.find("floorDCurv") != std::string::npos);
        QVERIFY(refusals.find("goes on outward") != std::string::npos);
    }

    void everyParticleOfAnEventPlaysToItsOwnTracks() {
        const auto event = smallSample();
        const Settings settings = presetSettings("cms-best");
        const auto result = reconstruct(event, settings);
        std::map<Index, Indices> hitsOfParticle;
        for (Index hit = 0; hit < event->hits.size(); ++hit)
            hitsOfParticle[event->truth.particleOfHit[hit]].push_back(hit);
        hitsOfParticle.erase(noIndex);
        QVERIFY(hitsOfParticle.size() > 20);
        for (const auto& [particle, hits] : hitsOfParticle) {
            const auto playback = makePlayback(event, settings, result, {.subject = hits});
            QCOMPARE(firstFlaw(*playback), "");
            QCOMPARE(itemsOf(playback->steps.back(), StepItems::Tracks), tracksWhere(*result, [&](const Track& track) {
                         const auto isOwn = [&](Index hit) { return event->truth.particleOfHit[hit] == particle; };
                         return track.quality == Quality::HighPurity &&
                                std::ranges::count_if(result->hitsOf(track), isOwn) >= 2;
                     }));
        }
    }

    void theLastStepNamesMaskedHits() {
        ToyEvent toy;
        toy.addTrack(makeHelix(1, 1, 0.2F));
        const auto masked = withMasks(toy.event(), {parseMask("layer:BPix3"), parseMask("layer:BPix4")});
        const auto playback = play(masked, cmsSettings(), {.subject = {0, 1, 2, 3}});
        QCOMPARE(firstFlaw(*playback), "");
        QVERIFY(playback->steps.back().sentence.find(" are masked.") != std::string::npos);
    }

    void aRegionEndsWithItsOwnTracks() {
        const auto inside = [](double eta, double phi) { return std::abs(eta) < 1 && phi > 2; };
        const auto playback = play(pileUpSample(), presetSettings("cms-best"), {.region = inside});
        const Indices expected = tracksWhere(*playback->result, [&](const Track& track) {
            return track.quality == Quality::HighPurity && inside(track.fit.helix.eta(), track.fit.helix.phi);
        });
        QVERIFY(!expected.empty());
        QCOMPARE(itemsOf(playback->steps.back(), StepItems::Tracks), expected);
    }

    void eventsWithoutTracksPlayToAnEmptyResult() {
        for (const Indices& layers : {Indices{}, Indices{0}, Indices{3}, Indices{0, 1}, Indices{1, 2, 3}}) {
            ToyEvent toy;
            toy.addTrack(makeHelix(1, 1, 0.2F), layers);
            const auto playback = play(toy.event(), presetSettings("cms-quadruplets"));
            QCOMPARE(firstFlaw(*playback), "");
            QCOMPARE(itemsOf(playback->steps.back(), StepItems::Tracks), Indices());
        }
    }

    void playsPileUp200() {
        REQUIRE_SHARED_DATA();
        const auto event = readEvent(sharedPath("data/cms-phase1/ttbar-pu200"));
        const auto playback = play(event, presetSettings("cms-best"));
        QCOMPARE(firstFlaw(*playback), "");
        QVERIFY(playback->steps.size() < 80);
        QCOMPARE(itemsOf(playback->steps.back(), StepItems::Tracks).size(),
                 countAtLeast(*playback->result, Quality::HighPurity));
    }

    void refusesWhatItCannotPlay() {
        const Settings settings = cmsSettings();
        const auto result = reconstruct(smallSample(), settings);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, makePlayback(smallSample(), settings, result, {}, stop.get_token()));
        QVERIFY_THROWS_EXCEPTION(Error, makePlayback(smallSample(), settings, std::make_shared<Result>()));
        QVERIFY_THROWS_EXCEPTION(Error, makePlayback(smallSample(), settings, result, {.subject = {1'000'000}}));
    }

    void theInsideOfAFitAgreesWithTheEngine_data() { addSettings(); }
    void theInsideOfAFitAgreesWithTheEngine() {
        QFETCH(Settings, settings);
        const auto result = reconstruct(smallSample(), settings, Quality::Loose);
        const FitInspector inspector(smallSample(), settings);
        QVERIFY(result->tracks.size() > 10);
        for (const Track& track : result->tracks) {
            const FitAnatomy anatomy = inspector.anatomy(result->hitsOf(track));
            QVERIFY(anatomy.inUse() == track.fit);
            QCOMPARE(anatomy.hits.size(), track.fit.hitCount);
            QCOMPARE_LT(std::abs(chi2Of(anatomy) - anatomy.brokenLine.chi2), 1e-4 * (1 + anatomy.brokenLine.chi2));
            for (const double arc : {-10, 3, 15})
                QCOMPARE_LT(distanceFromPlane(anatomy.plane, anatomy.riemann.helix.positionAt(arc)), 1e-4);
            for (const auto plane : {&FittedHit::bending, &FittedHit::rising}) {
                const auto slope = [&](std::size_t k) {
                    const BrokenLinePoint& from = anatomy.hits[k].*plane;
                    const BrokenLinePoint& to = anatomy.hits[k + 1].*plane;
                    return (to.fitted - from.fitted) / (to.along - from.along);
                };
                for (std::size_t k = 1; k + 1 < anatomy.hits.size(); ++k)
                    QCOMPARE_LT(std::abs(slope(k) - slope(k - 1) - (anatomy.hits[k].*plane).kink), 2e-6);
            }
        }
    }

    void aMovedHitShowsAsAKinkAndAResidual() {
        const Helix helix = makeHelix(2, 1, 0);
        ToyEvent toy;
        toy.addTrack(helix);
        constexpr float shift = 0.03F;
        toy.hits().back().position.z += shift;
        const FitAnatomy anatomy = FitInspector(toy.event(), cmsSettings()).anatomy(Indices{0, 1, 2, 3});
        const double angle = shift / (anatomy.hits[3].arc - anatomy.hits[2].arc);
        QVERIFY(anatomy.hits[2].rising.kink > 0.8 * angle && anatomy.hits[2].rising.kink < angle);
        QVERIFY(std::abs(anatomy.hits[3].zResidual - shift) < 0.1 * shift);
        QVERIFY(std::abs(anatomy.hits[0].zResidual) < 0.1 * shift);
        QVERIFY(std::abs(anatomy.hits[2].bending.kink) < 1e-5);
    }

    void theFastFitOfExactHitsIsTheirHelix() {
        const Helix helix = makeHelix(-1.5F, 3.1F, 0.7F, 2, 0.01F);
        ToyEvent toy;
        toy.addTrack(helix);
        const Helix fast = FitInspector(toy.event(), cmsSettings()).fastFit(Indices{0, 1, 2, 3}).value();
        for (const auto member : {&Helix::phi, &Helix::tip, &Helix::qOverPt, &Helix::cotTheta, &Helix::zip})
            QCOMPARE_LT(std::abs(fast.*member - helix.*member), 2e-3F);
    }

    void straightTracksTripletsAndRepeatedHitsAreSafe() {
        ToyEvent toy;
        for (const float y : {3.F, 7.F, 11.F, 16.F})
            toy.addHit(toy.hits().size(), {0, y, y / 2});
        const FitInspector inspector(toy.event(), cmsSettings());
        for (const Indices& hits : {Indices{0, 1, 2, 3}, Indices{0, 1, 3}, Indices{0, 1, 1, 2}}) {
            const FitAnatomy anatomy = inspector.anatomy(hits);
            QCOMPARE(anatomy.hits.size(), hits.size());
            QCOMPARE_LT(std::abs(anatomy.plane.normalW), 1e-9);
            QCOMPARE_LT(chi2Of(anatomy), 1e-6);
            for (const FittedHit& hit : anatomy.hits)
                QCOMPARE_LT(distanceFromPlane(anatomy.plane, hit.position) + std::abs(hit.zResidual), 1e-5);
        }
        for (const Indices& hits : {Indices{}, Indices{0, 1}, Indices{1, 1, 1}}) {
            QVERIFY(!inspector.anatomy(hits).valid());
            QVERIFY(!inspector.fastFit(hits));
        }
    }
};

QTEST_GUILESS_MAIN(PlaybackTest)
#include "PlaybackTest.moc"
