#include "engine/analysis/explain/Sector.h"

#include "engine/analysis/debug/Excerpt.h"
#include "engine/reco/hits/HitPoint.h"
#include "engine/reco/quality/TrackCuts.h"

#include <algorithm>

namespace tracklens {

Sector::Range Sector::rangeAround(const Explainer& whole, std::span<const Index> hits) {
    const auto azimuthOf = [&](Index hit) {
        return makeHitPoint(whole.event()->hits[hit], whole.settings().beamSpot).phi * radiansPerUnit;
    };
    double low = 0;
    double high = 0;
    for (const Index hit : hits) {
        const double turn = std::remainder(azimuthOf(hit) - azimuthOf(hits.front()), 2 * std::numbers::pi);
        low = std::min(low, turn);
        high = std::max(high, turn);
    }
    const double widestCell = std::ranges::max(whole.settings().parameters.cells.phiCuts) * radiansPerUnit;
    return {azimuthOf(hits.front()) + (low + high) / 2, (high - low) / 2 + 1.5 * widestCell};
}

Sector::Sector(const Explainer& whole, Range range, Pipeline& pipeline) : m_whole(whole), m_pipeline(pipeline) {
    const Event& event = *whole.event();
    const Vector3& beamSpot = whole.settings().beamSpot;
    const double cosine = std::cos(range.centre);
    const double sine = std::sin(range.centre);
    const double leastCosine = std::cos(range.halfWidth);
    for (Index hit = 0; hit < event.hits.size(); ++hit) {
        const double x = event.hits[hit].position.x - beamSpot.x;
        const double y = event.hits[hit].position.y - beamSpot.y;
        if (event.hits[hit].layer != noLayer && x * cosine + y * sine >= leastCosine * std::sqrt(x * x + y * y))
            m_hits.push_back(hit);
    }
    m_event = excerptOf(event, m_hits);
}

std::vector<Index> Sector::ownHits(std::span<const Index> hits) const {
    std::vector<Index> own;
    for (const Index hit : hits) {
        if (const auto place = std::ranges::lower_bound(m_hits, hit); place != m_hits.end() && *place == hit)
            own.push_back(place - m_hits.begin());
    }
    return own;
}

std::shared_ptr<const Result> Sector::run(const Settings& settings, const RunOptions& options) const {
    Settings alone = settings;
    alone.parameters.quality.tripletsNeedVertex = false;
    const auto result = std::make_shared<Result>(m_pipeline.run(m_event, alone, options));
    const std::vector<Vertex>& vertices = result->vertices = m_whole.result().vertices;
    const QualityCuts cuts = resolveCuts(*m_event->detector, settings).cuts.quality;
    for (Track& track : result->tracks) {
        track.vertex = noIndex;
        AllPass all;
        if (track.quality == Quality::HighPurity)
            visitVertexCut(track.fit, track.layerCount, vertices.data(), vertices.size(), cuts, all);
        if (!all.passed) {
            track.quality = Quality::Tight;
            track.verdict = Verdict::FailedCut;
        }
    }
    return result;
}

} // namespace tracklens
