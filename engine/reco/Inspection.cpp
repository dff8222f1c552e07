#include "engine/reco/Inspection.h"

#include "engine/reco/CutRecorder.h"
#include "engine/reco/cells/CellCuts.h"
#include "engine/reco/cells/LinkCuts.h"
#include "engine/reco/cells/TwinCut.h"
#include "engine/reco/fit/HelixFit.h"
#include "engine/reco/ntuplets/CurvatureCuts.h"
#include "engine/reco/quality/DuplicateCut.h"
#include "engine/reco/quality/TrackCuts.h"
#include "engine/reco/seeds/EstimateSeed.h"

namespace tracklens {

struct Inspector::State {
    std::shared_ptr<const Event> event;
    Field field; ///< keeps the map alive for `tables`
    CutTables tables;

    HitPoint point(Index hit) const { return makeHitPoint(event->hits[hit], tables.cuts.beamSpot); }
    const LayerCuts& layer(Index hit) const { return tables.layers.at(event->hits[hit].layer); }

    float curvature(std::span<const Index, 3> hits) const {
        return curvatureOf(point(hits[0]), point(hits[1]), point(hits[2]), tables.cuts.links);
    }

    bool areReconstructed(std::span<const Index> hits) const {
        return std::ranges::all_of(hits, [&](Index hit) { return event->hits[hit].layer < tables.layers.size(); });
    }

    FitSource fitSource() const {
        const std::span modules = event->modules ? *event->modules : std::span<const Module>();
        return {event->hits.data(), modules.data(), static_cast<Index>(modules.size()), tables.layers.data(),
                tables.cuts.fit};
    }
};

Inspector::Inspector(std::shared_ptr<const Event> event, const Settings& settings) {
    CutTables tables = resolveCuts(*event->detector, settings);
    m_state = std::make_unique<State>(State{std::move(event), settings.field, std::move(tables)});
}

Inspector::Inspector(Inspector&&) noexcept = default;
Inspector::~Inspector() = default;

Index Inspector::pairOf(Index inner, Index outer) const {
    const std::span<const Hit> hits = m_state->event->hits;
    const CutTables& tables = m_state->tables;
    const std::size_t count = tables.layers.size();
    const bool reconstructed = hits[inner].layer < count && hits[outer].layer < count;
    Index best = reconstructed ? tables.pairOfLayers[hits[inner].layer * count + hits[outer].layer] : noIndex;
    const auto failures = [&](Index pair) {
        return std::ranges::count(checkCell(inner, outer, pair), false, &CutCheck::passed);
    };
    for (Index later = best; later != noIndex && (later = tables.pairs[later].laterListing) != noIndex;)
        best = failures(later) < failures(best) ? later : best;
    return best;
}

bool Inspector::startsTracks(Index pair) const {
    return m_state->tables.pairs[pair].starts;
}

std::vector<CutCheck> Inspector::checkCell(Index inner, Index outer, Index pair) const {
    const State& state = *m_state;
    HitPoint first = state.point(inner);
    if (!state.tables.cuts.idealConditions)
        first.sizeY = trustedSizeY(state.event->hits[inner], state.layer(inner));
    const HitPoint second = state.point(outer);
    CutRecorder recorder;
    visitCellWindow(first, second, state.tables.pairs[pair], recorder);
    visitForwardClusterCuts(first, second, state.tables.pairs[pair], recorder);
    return std::move(recorder.checks);
}

std::vector<CutCheck> Inspector::checkLink(Index first, Index middle, Index last) const {
    const State& state = *m_state;
    const LinkCuts& cuts = state.tables.cuts.links;
    const std::array points{state.point(first), state.point(middle), state.point(last)};
    CutRecorder recorder;
    visitAlignmentCut(points[0], points[1], points[2], state.layer(middle).alignment, cuts.ptmin, recorder);
    visitCircleCuts(points[0], points[1], points[2], state.layer(first), cuts, recorder);
    return std::move(recorder.checks);
}

std::vector<CutCheck> Inspector::checkStep(std::span<const Index, 4> hits) const {
    CutRecorder recorder;
    visitCurvatureStepCut(m_state->curvature(hits.first<3>()), m_state->curvature(hits.last<3>()),
                          m_state->layer(hits[3]), recorder);
    return std::move(recorder.checks);
}

std::vector<CutCheck> Inspector::checkEarlyDuplicate(std::span<const Index, 3> hits,
                                                     std::span<const Index, 3> ofLonger) const {
    CutRecorder recorder;
    visitEarlyDuplicateCut(m_state->curvature(hits), m_state->curvature(ofLonger), m_state->tables.cuts.paths,
                           recorder);
    return std::move(recorder.checks);
}

std::vector<CutCheck> Inspector::checkTrack(const Track& track) const {
    return checkTrack(track, Result{});
}

std::vector<CutCheck> Inspector::checkTrack(const Track& track, const Result& result) const {
    if (!track.fit.valid())
        return {};
    CutRecorder recorder;
    visitChi2Cuts(track.fit, track.hitCount, m_state->tables.cuts.quality, recorder);
    visitRegionCuts(track.fit, track.hitCount, m_state->tables.cuts.quality, recorder);
    visitScoreCut(track.score, m_state->tables.cuts.selector, recorder);
    visitVertexCut(track.fit, track.layerCount, result.vertices.data(), result.vertices.size(),
                   m_state->tables.cuts.quality, recorder);
    return std::move(recorder.checks);
}

CutCheck Inspector::checkTwins(Index inner, Index twin, Index outer) const {
    const State& state = *m_state;
    const HitPoint end = state.point(outer);
    CutRecorder recorder;
    visitTwinCut(between(end, state.point(inner)), between(end, state.point(twin)), state.layer(outer), recorder);
    CutCheck check = recorder.checks.front();
    // Rounding may lift cos² above 1, and a cell of no length is parallel to any other.
    check.value = check.passed || check.value > 0 ? std::min(check.value, 1.0) : 1;
    return check;
}

CutCheck Inspector::checkDuplicates(const TrackFit& a, const TrackFit& b) const {
    CutRecorder recorder;
    visitDuplicateCut(a, b, m_state->tables.cuts.cleaning, recorder);
    return recorder.checks.front();
}

Seed Inspector::seed(Index bottom, Index middle, Index top) const {
    const std::span<const Hit> hits = m_state->event->hits;
    if (!m_state->areReconstructed({&bottom, 1}))
        return {};
    return estimateSeed(hits[bottom], hits[middle], hits[top], m_state->fitSource(), m_state->tables.cuts.seed);
}

TrackFit Inspector::fit(std::span<const Index> hits, bool useRiemannFit) const {
    if (hits.size() < 3 || !m_state->areReconstructed(hits))
        return {};
    const FitSource source = m_state->fitSource();
    const auto rowOf = [hits](Index k) { return hits[k]; };
    return useRiemannFit ? fitHelix<FitMethod::Riemann>(source, hits.size(), rowOf)
                         : fitHelix<FitMethod::BrokenLine>(source, hits.size(), rowOf);
}

} // namespace tracklens
