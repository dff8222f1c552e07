#include "engine/conditions/BeamSearch.h"

#include "engine/conditions/Statistics.h"
#include "engine/config/ParameterAccess.h"
#include "engine/reco/Pipeline.h"

#include <numbers>

namespace tracklens {

namespace {

// How far from its centre a pass finds the beam, in cm.
constexpr double narrowReach = 0.12;
constexpr double wideReach = 1.2;
/// Of one pass over one event. It is fixed, so that the result does not depend on the machine.
constexpr std::size_t memoryBudget = std::size_t{256} << 20;

struct Pass {
    Vector3 centre;
    double reach = narrowReach;
    int layers = 4; ///< on a track

    bool isWide() const { return reach > narrowReach; }
    /// A pass ends with the event that reaches this many hits, and takes no more of any one event.
    std::size_t hitBudget() const { return isWide() ? 14'000 : 24'000; }
};

std::size_t placedHits(const Event& event) {
    return event.hits.size() - std::ranges::count(event.hits, noLayer, &Hit::layer);
}

/// Keeps `share` of the azimuth, in four wedges.
std::shared_ptr<const Event> workingCopy(const Event& event, double share) {
    const auto copy = std::make_shared<Event>(Event{event.name, event.detector, event.modules, {}, {}, {}, {}});
    copy->hits.assign(event.hits.begin(), event.hits.end());
    for (Hit& hit : copy->hits) {
        if (hit.layer == noLayer)
            continue;
        std::tie(hit.sigmaU, hit.sigmaV) = surveyErrors(hit, *event.detector);
        const auto quarters = [&] { return std::atan2(hit.position.y, hit.position.x) / (std::numbers::pi / 2); };
        if (share < 1 && 2 * std::fabs(std::remainder(quarters(), 1)) > share)
            hit.layer = noLayer;
    }
    return copy;
}

/// The detector's windows, widened for a beam that is `reach` away. The pairs that skip a layer come with triplets.
Settings settingsOf(const Pass& pass, const Detector& detector, double hitsPerEvent) {
    constexpr double minPt = 0.45;
    Settings settings = defaultSettings(detector);
    settings.beamSpot = pass.centre;
    Parameters& p = settings.parameters;
    for (std::size_t i = 0; i < detector.pairs.size(); ++i) {
        const Layer& inner = detector.layers[detector.pairs[i].inner];
        const double innerR = std::max(inner.minR, pass.reach);
        const double outerR = std::min(detector.layers[detector.pairs[i].outer].maxR, innerR + detector.pairs[i].maxR);
        const double turn = pass.reach * std::max(1 / innerR - 1 / outerR, 0.);
        // The unit is π/32768, so the cap is π/4.
        p.cells.phiCuts[i] = std::min(p.cells.phiCuts[i] + std::ceil(turn * 32768 / std::numbers::pi), 8192.);
    }
    // Among many collisions, those of a short stretch are enough, and make far fewer chance combinations.
    p.cells.z0Cut = std::clamp((pass.isWide() ? 40'000 : 200'000) / (hitsPerEvent + 1), 1., 20.);
    p.cells.doPtCut = false;
    p.cells.doClusterCut = false;
    p.links.thetaCutBarrel = 0.004;
    p.links.thetaCutForward = 0.004;
    p.links.hardCurvCut = std::clamp(gevPerTeslaCm * std::fabs(detector.nominalField) / minPt, 1e-4, 1.);
    p.links.dcaCutInnerTriplet = pass.reach + 0.1;
    p.links.dcaCutOuterTriplet = pass.reach + 0.25;
    p.ntuplets.minHits = pass.layers;
    p.fit.fitNas4 = false;
    p.fit.useLayerMaterial =
        std::ranges::all_of(detector.layers, [](const Layer& l) { return l.radiationLengths > 0; });
    p.quality.chi2Scale = 1000;
    for (RegionParameters* region : {&p.quality.triplet, &p.quality.quadruplet}) {
        region->minPt = minPt;
        region->maxTip = pass.reach + 0.1;
        region->maxZip = 50;
        region->maxChi2 = pass.isWide() ? 6 : 25;
        region->maxTipSignificance = 1e5;
    }
    p.quality.rankByChi2 = true; // not by TIP, which would favour the centre
    p.quality.doStats = false;
    p.vertex.ptMin = 10; // vertices are not needed
    return settings;
}

class Searcher {
public:
    Searcher(EventSpan events, std::stop_token stop)
        : m_events(events), m_stop(std::move(stop)), m_hitsPerEvent(meanHitsOnLayers(events)) {}

    BeamSearch search() {
        const Detector& detector = *m_events[0]->detector;
        const Vector3 start{0, 0, startZ()};
        const bool hasQuadruplets =
            longestPath(detector) >= 4 && std::ranges::count(detector.layers, LayerKind::Barrel, &Layer::kind) != 3;
        const double innermost =
            std::ranges::min(detector.layers, {}, [](const Layer& l) { return l.minR + l.maxR; }).maxR;
        const double reach = std::clamp(innermost / 2, 2 * narrowReach, wideReach);

        std::optional<BeamSearch> atOrigin;
        for (int layers = hasQuadruplets ? 4 : 3; layers >= 3; --layers) {
            BeamSearch found = follow({start, narrowReach, layers});
            if (found.beam)
                return found;
            if (!atOrigin || atOrigin->tracks.size() < leastBeamTracks)
                atOrigin = std::move(found);
            if (const std::optional<BeamFit> rough = run({start, reach, layers}).beam) {
                found = follow({{rough->position.x, rough->position.y, start.z}, narrowReach, layers});
                if (found.beam)
                    return found;
            }
        }
        return std::move(*atOrigin);
    }

    std::vector<SurveyTrack> triplets(const Vector3& centre) { return run({centre, narrowReach, 3}).tracks; }

private:
    /// Where many hits on the first barrel layer are centred. A few may all have gone one way.
    float startZ() const {
        const Event& event = *m_events[0];
        std::vector<char> isFirst(event.detector->layers.size());
        for (Index layer = 0; layer < isFirst.size(); ++layer)
            isFirst[layer] = barrelRank(*event.detector, layer) == 0 ? 1 : 0;
        std::vector<float> z;
        for (const Hit& hit : event.hits) {
            if (hit.layer != noLayer && isFirst[hit.layer])
                z.push_back(hit.position.z);
        }
        return m_hitsPerEvent > 5000 ? static_cast<float>(medianOf(z)) : 0;
    }

    /// The cuts favour their centre, so the pass is repeated until the beam lies there.
    BeamSearch follow(Pass pass) {
        constexpr double nearEnough = 0.04; // cm
        for (int round = 0; round < 4; ++round) {
            BeamSearch found = run(pass);
            if (!found.beam ||
                std::hypot(found.beam->position.x - pass.centre.x, found.beam->position.y - pass.centre.y) < nearEnough)
                return found;
            pass.centre = {found.beam->position.x, found.beam->position.y, pass.centre.z};
        }
        return {};
    }

    BeamSearch run(const Pass& pass) {
        BeamSearch found{{}, {}, settingsOf(pass, *m_events[0]->detector, m_hitsPerEvent)};
        std::vector<BeamTrack> tracks;
        for (std::size_t index = 0, hits = 0; index < m_events.size() && hits < pass.hitBudget(); ++index) {
            const Event& event = *m_events[index];
            const std::size_t count = placedHits(event);
            hits += count;
            const Result result = reconstruct(event, found.settings,
                                              static_cast<double>(pass.hitBudget()) / static_cast<double>(count + 1));
            for (const Track& track : result.tracks) {
                tracks.push_back({track.fit, static_cast<Index>(index)});
                found.tracks.push_back({&event, {result.hitsOf(track).begin(), result.hitsOf(track).end()}, track.fit});
            }
        }
        if (const std::optional<Vector3> peak = voteForBeam(tracks, pass.reach))
            found.beam = fitBeam(tracks, *peak);

        const Vector3 beam = found.beam ? found.beam->position : Vector3{};
        std::erase_if(found.tracks, [&](const SurveyTrack& track) {
            return std::fabs(BeamTrack{track.fit}.tipFrom(beam)) > 0.02 + 3 * std::sqrt(track.fit.covariance.tip);
        });
        if (found.beam)
            found.beam->position = {pass.centre.x + beam.x, pass.centre.y + beam.y, pass.centre.z + beam.z};
        return found;
    }

    /// An event that is too dense even for narrower wedges adds no tracks.
    Result reconstruct(const Event& event, const Settings& settings, double share) {
        for (const double part : {1., 0.3}) {
            try {
                return m_pipeline.run(workingCopy(event, part * std::min(share, 1.)), settings,
                                      {.minQuality = Quality::HighPurity, .stop = m_stop});
            } catch (const BudgetExceeded&) { // NOLINT(bugprone-empty-catch): the next part is smaller
            }
        }
        return {};
    }

    EventSpan m_events;
    std::stop_token m_stop;
    double m_hitsPerEvent;
    Pipeline m_pipeline{{BackendChoice::Cpu, 1, memoryBudget}};
};

} // namespace

double meanHitsOnLayers(EventSpan events) {
    double mean = 0;
    for (const auto& event : events)
        mean += static_cast<double>(placedHits(*event)) / static_cast<double>(events.size());
    return mean;
}

std::vector<SurveyTrack> tripletsFromBeam(EventSpan events, const BeamSearch& search, const std::stop_token& stop) {
    return Searcher(events, stop).triplets(search.settings.beamSpot);
}

BeamSearch searchBeam(EventSpan events, const std::stop_token& stop) {
    return Searcher(events, stop).search();
}

} // namespace tracklens
