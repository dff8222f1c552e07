#include "engine/conditions/MissedLayer.h"

#include "engine/analysis/Arc.h"
#include "engine/io/event/Geometry.h"

namespace tracklens {

namespace {

/// The barrel layer that is on the fewest tracks for its hits, and that share over the best layer's.
std::pair<Index, double> leastUsedBarrel(const std::vector<SurveyTrack>& tracks, EventSpan events) {
    constexpr double leastHits = 200;
    const std::vector<Layer>& layers = events[0]->detector->layers;
    std::vector<double> all(layers.size());
    std::vector<double> used(layers.size());
    for (const auto& event : events) {
        for (const Hit& hit : event->hits) {
            if (hit.layer != noLayer)
                ++all[hit.layer];
        }
    }
    for (const SurveyTrack& track : tracks) {
        for (const Index hit : track.hits)
            ++used[track.event->hits[hit].layer];
    }
    std::pair<Index, double> least{noIndex, HUGE_VAL};
    double best = 0;
    for (Index layer = 0; layer < layers.size(); ++layer) {
        if (all[layer] < leastHits)
            continue;
        best = std::max(best, used[layer] / all[layer]);
        if (layers[layer].kind == LayerKind::Barrel && used[layer] / all[layer] < least.second)
            least = {layer, used[layer] / all[layer]};
    }
    return {least.first, best > 0 ? least.second / best : 1};
}

void addNearestHit(SurveyTrack& track, const std::vector<Index>& candidates) {
    constexpr double reach = 0.3; // cm
    const auto& hits = track.event->hits;
    const Arc arc(*track.event, track.hits);
    const Vector3& first = hits[track.hits[0]].position;
    std::pair<double, Index> nearest{reach, noIndex};
    for (const Index hit : candidates) {
        const Vector3& point = hits[hit].position;
        if (point.x * first.x + point.y * first.y < 0.9 * radiusOf(point) * radiusOf(first))
            continue;
        const Arc::Place place = arc.placeOf(point);
        nearest = std::min(nearest, {std::hypot(place.left, place.above), hit});
    }
    if (nearest.second != noIndex)
        track.hits.push_back(nearest.second);
    std::ranges::sort(track.hits, {}, [&](Index hit) { return radiusOf(hits[hit].position); });
}

} // namespace

std::vector<SurveyTrack> tracksAcrossMissedLayer(const BeamSearch& search, EventSpan events,
                                                 const std::stop_token& stop) {
    constexpr double suspiciousShare = 0.2;
    // One missing layer ends the quadruplets of its neighbours too; triplets tell which it is.
    if (leastUsedBarrel(search.tracks, events).second > suspiciousShare)
        return {};
    std::vector<SurveyTrack> tracks = tripletsFromBeam(events, search, stop);
    std::erase_if(tracks, [](const SurveyTrack& track) {
        return track.fit.helix.pt() < 0.9 || track.fit.chi2 > 2 || std::fabs(track.fit.helix.cotTheta) > 1.3;
    });
    const Index missed = leastUsedBarrel(tracks, events).first;
    for (const auto& event : events) {
        std::vector<Index> candidates;
        for (Index hit = 0; hit < event->hits.size(); ++hit) {
            if (event->hits[hit].layer == missed)
                candidates.push_back(hit);
        }
        for (SurveyTrack& track : tracks) {
            if (track.event == event.get() &&
                std::ranges::none_of(track.hits, [&](Index hit) { return event->hits[hit].layer == missed; }))
                addNearestHit(track, candidates);
        }
    }
    return tracks;
}

} // namespace tracklens
