#include "engine/analysis/plots/Candidates.h"

#include "engine/analysis/explain/Explainer.h"
#include "engine/config/ParameterAccess.h"
#include "engine/model/Error.h"
#include "engine/reco/CutRecorder.h"
#include "engine/reco/cells/CellCuts.h"
#include "engine/reco/cells/LinkCuts.h"
#include "engine/reco/ntuplets/CurvatureCuts.h"
#include "engine/reco/ntuplets/LengthCut.h"
#include "engine/reco/vertices/VertexCuts.h"
#include "engine/reco/vertices/VertexFinder.h"

#include <algorithm>

namespace tracklens {
namespace {

/// Counts the failed cuts without dividing, as most candidates fail several and are never measured.
struct FailureCount {
    int failed = 0;

    template <class Value>
    void atMost(const Limit& limit, Value value, const char*, bool applies = true) {
        failed += !isAtMost(value, limit.value) & applies & !limit.waived;
    }
    template <class Value>
    void atLeast(const Limit& limit, Value value, const char*, bool applies = true) {
        failed += !isAtLeast(value, limit.lower) & applies & !limit.waived;
    }
};

/// With only the limits that are the pair's own, or only the general ones.
PairCuts partOf(PairCuts cuts, bool own) {
    for (Limit* limit : {&cuts.minZ, &cuts.maxZ, &cuts.phi, &cuts.minStep, &cuts.maxStep, &cuts.z0, &cuts.minPt,
                         &cuts.minSize, &cuts.sizeDifference, &cuts.sizeMismatch}) {
        if ((limit->element != noIndex) != own)
            *limit = {};
    }
    cuts.hasWindows &= own;
    return cuts;
}

class CandidateScan {
public:
    CandidateScan(const InspectedRun& run, CandidateSink& sink, std::stop_token stop)
        : m_run(run), m_event(*run.event), m_result(*run.result), m_parameters(run.settings.parameters),
          m_explainer(run.event, run.settings, run.result), m_tables(resolveCuts(*m_event.detector, run.settings)),
          m_sink(sink), m_stop(std::move(stop)) {
        m_points.reserve(m_event.hits.size());
        for (const Hit& hit : m_event.hits)
            m_points.push_back(makeHitPoint(hit, run.settings.beamSpot));
    }

    void cells() {
        std::vector<std::vector<std::pair<std::int32_t, Index>>> byAzimuth(m_tables.layers.size());
        for (Index hit = 0; hit < m_points.size(); ++hit) {
            if (const Index layer = m_event.hits[hit].layer; layer < byAzimuth.size())
                byAzimuth[layer].emplace_back(m_points[hit].phi, hit);
        }
        for (auto& layer : byAzimuth)
            std::ranges::sort(layer);
        for (Index pair = 0; pair < m_tables.pairs.size(); ++pair) {
            const PairCuts& cuts = m_tables.pairs[pair];
            if (cuts.built)
                cellsOfPair(pair, byAzimuth[cuts.inner], byAzimuth[cuts.outer]);
        }
    }

    void links() {
        const LinkCuts& cuts = m_tables.cuts.links;
        for (const Cell& outer : m_result.graph->cells) {
            checkStop();
            const HitPoint& middle = m_points[outer.inner];
            const HitPoint& last = m_points[outer.outer];
            const Limit& alignment = layerOf(outer.inner).alignment;
            for (const Cell& inner : m_explainer.cellsEndingOn(outer.inner)) {
                FailureCount count;
                visitAlignmentCut(m_points[inner.inner], middle, last, alignment, cuts.ptmin, count);
                visitCircleCuts(m_points[inner.inner], middle, last, layerOf(inner.inner), cuts, count);
                if (count.failed <= 1) {
                    offer(inspector().checkLink(inner.inner, outer.inner, outer.outer),
                          std::array{inner.inner, outer.inner, outer.outer}, "links");
                }
            }
        }
    }

    void twins() {
        if (!m_parameters.links.earlyFishbone)
            return;
        for (const Cell& cell : m_result.graph->cells) {
            if (!cell.linked)
                continue;
            checkStop();
            // A cell without any rival counts as having one at a right angle.
            const Index twin = m_explainer.closestWinningTwin(cell);
            CutCheck check = m_explainer.twinCheck(cell.inner, twin == noIndex ? cell.inner : twin, cell.outer);
            if (twin == noIndex) {
                check.value = 0;
                check.passed = true;
            }
            offer({check}, std::array{cell.inner, cell.outer}, "linked cells");
        }
    }

    void lengths() {
        for (const Track& track : m_result.tracks) {
            CutRecorder length;
            visitLengthCut(track.layerCount, m_tables.cuts.minLayers, length);
            offer(length.checks, m_result.hitsOf(track), "n-tuplets");
        }
    }

    /// Every two links in a row whose cells are alive.
    void steps() {
        if (!m_parameters.ntuplets.doDCurvCut)
            return;
        const auto& [cells, links] = *m_result.graph;
        for (const Link& next : links) {
            checkStop();
            const Cell& last = cells[next.outer];
            if (wasKilledEarly(last) || wasKilledEarly(cells[next.inner]))
                continue;
            for (const Link& before : std::ranges::equal_range(links, next.inner, {}, &Link::outer)) {
                const Cell& first = cells[before.inner];
                const std::array hits{first.inner, first.outer, last.inner, last.outer};
                if (!wasKilledEarly(first))
                    offerStep(hits);
            }
        }
    }

    /// Each n-tuplet with the longest that shares a cell, if that is longer.
    void earlyDuplicates() {
        if (!m_parameters.ntuplets.earlyDuplicatesByCurvature)
            return;
        const std::vector<Track>& tracks = m_result.tracks;
        std::vector<Index> longestOn(m_result.graph->cells.size(), noIndex);
        const auto longerOf = [&](Index a, Index b) {
            return a == noIndex || tracks[b].layerCount > tracks[a].layerCount ? b : a;
        };
        for (Index track = 0; track < tracks.size(); ++track) {
            for (const Index cell : m_result.cellsOf(tracks[track]))
                longestOn[cell] = longerOf(longestOn[cell], track);
        }
        for (Index track = 0; track < tracks.size(); ++track) {
            checkStop();
            Index longest = track;
            for (const Index cell : m_result.cellsOf(tracks[track]))
                longest = longerOf(longest, longestOn[cell]);
            if (longest == track)
                continue;
            const std::vector<Index> own = m_explainer.pathOf(track);
            const std::vector<Index> longer = m_explainer.pathOf(longest);
            offer(inspector().checkEarlyDuplicate(std::span(own).last<3>(), std::span(longer).last<3>()), own,
                  "n-tuplets beside a longer one");
        }
    }

    void tracks() {
        for (const Track& track : m_result.tracks) {
            checkStop();
            if (track.fit.valid())
                offer(inspector().checkTrack(track, m_result), m_result.hitsOf(track), "fitted n-tuplets");
        }
    }

    /// Each fitted n-tuplet with the next few that end on its last hit; "true" is a pair from one particle.
    void duplicates() {
        if (m_parameters.selector.use)
            return;
        constexpr std::size_t mostPartners = 8;
        std::vector<std::pair<Index, const Track*>> byLastHit;
        for (const Track& track : m_result.tracks) {
            if (track.fit.valid())
                byLastHit.emplace_back(m_result.hitsOf(track).back(), &track);
        }
        std::ranges::sort(byLastHit);
        for (std::size_t a = 0; a < byLastHit.size(); ++a) {
            const std::size_t end = std::min(byLastHit.size(), a + 1 + mostPartners);
            for (std::size_t b = a + 1; b < end && byLastHit[b].first == byLastHit[a].first; ++b) {
                const Track& first = *byLastHit[a].second;
                const Track& second = *byLastHit[b].second;
                const CutCheck check = inspector().checkDuplicates(first.fit, second.fit);
                const Index particle = particleOf(first) == particleOf(second) ? particleOf(first) : noIndex;
                m_sink.take({&check, 1}, m_result.hitsOf(second), originOf(m_run, particle), "pairs of tracks");
            }
        }
    }

    void vertexTracks() {
        const VertexCuts& cuts = m_tables.cuts.vertexCuts;
        std::vector<const Track*> used;
        for (const Track& track : m_result.tracks) {
            if (track.quality != Quality::HighPurity || !isLongEnough(track.layerCount, cuts.minLayers))
                continue;
            CutRecorder selection;
            visitVertexTrackCuts(track.fit, cuts, selection);
            offer(selection.checks, m_result.hitsOf(track), vertexTrackName);
            if (!std::ranges::all_of(selection.checks, &CutCheck::passed))
                continue;
            used.push_back(&track);
            CutRecorder use;
            visitPtCap(rankingPt(track.fit, m_parameters.vertex), cuts, use);
            visitSeedErrorCut(track.fit.covariance.zip, cuts, use);
            offerEach(use.checks, track);
        }
        if (m_parameters.vertex.useMixture)
            mixture(used);
        std::ranges::stable_sort(used, {}, [](const Track* track) { return track->fit.helix.zip; });
        for (std::size_t k = 1; k < used.size(); ++k)
            neighbours(*used[k - 1], *used[k]);
        for (const Track* track : used) {
            if (track->vertex == noIndex)
                continue;
            const TrackFit& fit = track->fit;
            const double chi2 = chi2ToVertex(fit.helix.zip, 1 / fit.covariance.zip, m_result.vertices[track->vertex].z);
            CutRecorder fits;
            visitOutlierCut(chi2, cuts.firstFitChi2, fits);
            visitOutlierCut(chi2, cuts.finalFitChi2, fits);
            offerEach(fits.checks, *track);
        }
        for (const Vertex& vertex : m_result.vertices) {
            CutRecorder split;
            visitSplitCut(vertex.chi2, std::max<Index>(vertex.ndof, 1), cuts, split);
            m_sink.take(split.checks, {}, originAt(vertex.z), "vertices");
        }
    }

private:
    using SortedHits = std::vector<std::pair<std::int32_t, Index>>;

    static constexpr std::string_view vertexTrackName = "tracks long enough for vertices";

    const Inspector& inspector() const { return m_explainer.inspector(); }
    const LayerCuts& layerOf(Index hit) const { return m_tables.layers[m_event.hits[hit].layer]; }
    Index particleOf(const Track& track) const {
        return m_run.truth ? m_run.truth->particleOf(m_result.hitsOf(track)) : noIndex;
    }

    void checkStop() const {
        if (m_stop.stop_requested())
            throw Cancelled();
    }

    void offer(const std::vector<CutCheck>& checks, std::span<const Index> hits, std::string_view objects) {
        const auto failed = std::ranges::find(checks, false, &CutCheck::passed);
        if (failed == checks.end())
            m_sink.take(checks, hits, originOf(m_run, hits), objects);
        else if (std::ranges::count(checks, false, &CutCheck::passed) == 1)
            m_sink.take({failed, 1}, hits, originOf(m_run, hits), objects);
    }

    /// For cuts that act apart from each other.
    void offerEach(const std::vector<CutCheck>& checks, const Track& track) {
        for (const CutCheck& check : checks)
            offer({check}, m_result.hitsOf(track), vertexTrackName);
    }

    /// The two parts of the limit make one cut, and each is measured with the other as it is.
    void offerStep(const std::array<Index, 4>& hits) {
        const auto curvatureFrom = [&](std::size_t k) {
            return curvatureOf(m_points[hits[k]], m_points[hits[k + 1]], m_points[hits[k + 2]], m_tables.cuts.links);
        };
        const float before = curvatureFrom(0);
        const float after = curvatureFrom(1);
        const LayerCuts& layer = layerOf(hits[3]);
        m_recorder.checks.clear();
        visitCurvatureStepCut(before, after, layer, m_recorder);
        const CutCheck floor = m_recorder.checks.front();
        const std::array both{floor,
                              CutCheck{"maxDCurv", floor.element, "change of curvature beyond floorDCurv, as a share",
                                       (std::abs(after - before) - floor.limit) / std::abs(after + before),
                                       layer.curvatureStepShare, true, floor.passed}};
        m_sink.take(both, hits, originOf(m_run, hits), "paths of four hits");
    }

    void cellsOfPair(Index pair, const SortedHits& inners, const SortedHits& allOuters) {
        const PairCuts& all = m_tables.pairs[pair];
        const bool withOwn = m_sink.wantsElements();
        const PairCuts cuts = withOwn ? all : partOf(all, false);
        const PairCuts required = withOwn ? PairCuts() : partOf(all, true);
        const CutCheck azimuth{all.phi.key, pair, {}, 0, all.phi.value};
        const auto reach = static_cast<std::int32_t>(
            withOwn ? binningFor(findParameter(azimuth.key), azimuth, *m_event.detector).high : azimuth.limit);
        std::vector<std::pair<HitPoint, Index>> outers;
        for (const auto& [phi, outer] : allOuters) {
            if (mayEndOn(m_points[outer], required))
                outers.emplace_back(m_points[outer], outer);
        }
        const auto phiOf = [](const auto& entry) { return static_cast<std::int32_t>(entry.first.phi); };
        for (const auto& [phi, inner] : inners) {
            checkStop();
            HitPoint first = m_points[inner];
            if (!m_tables.cuts.idealConditions)
                first.sizeY = trustedSizeY(m_event.hits[inner], layerOf(inner));
            AllPass mayBegin;
            visitInnerZCuts(first.z, required, mayBegin);
            visitInnerRCuts(first.r, required, mayBegin);
            // The window may pass through φ = ±π.
            const std::size_t start =
                std::ranges::lower_bound(outers, wrapAzimuth(phi - reach), {}, phiOf) - outers.begin();
            for (std::size_t step = 0; mayBegin.passed && step < outers.size(); ++step) {
                const std::size_t place = start + step;
                const auto& entry = outers[place < outers.size() ? place : place - outers.size()];
                if (std::abs(wrapAzimuth(phiOf(entry) - phi)) > reach)
                    break;
                if (withOwn || passesCellCuts(first, entry.first, required))
                    offerCell(first, entry.first, cuts, {inner, entry.second});
            }
        }
    }

    void offerCell(const HitPoint& first, const HitPoint& second, const PairCuts& cuts,
                   const std::array<Index, 2>& hits) {
        FailureCount count;
        visitCellWindow(first, second, cuts, count);
        if (count.failed <= 1)
            visitForwardClusterCuts(first, second, cuts, count);
        if (!unlessListedEarlier(count.failed <= 1, first, second, cuts, m_tables.pairs.data()))
            return;
        m_recorder.checks.clear();
        visitCellWindow(first, second, cuts, m_recorder);
        visitForwardClusterCuts(first, second, cuts, m_recorder);
        offer(m_recorder.checks, hits, "cells");
    }

    /// Two tracks that follow each other in z; "true" is a pair from one collision.
    void neighbours(const Track& below, const Track& above) {
        const VertexCuts& cuts = m_tables.cuts.vertexCuts;
        const float distance = above.fit.helix.zip - below.fit.helix.zip;
        CutRecorder pair;
        visitNeighbourDistanceCut(distance, cuts.neighbourDistance, pair);
        visitNeighbourChi2Cut(distance, below.fit.covariance.zip + above.fit.covariance.zip, cuts.neighbourChi2, pair);
        const Index first = particleOf(below);
        const Index second = particleOf(above);
        const std::vector<Particle>& particles = m_event.truth.particles;
        const bool together = first != noIndex && second != noIndex && particles[first].collisionNumber != 0 &&
                              particles[first].collision() == particles[second].collision();
        for (const CutCheck& check : pair.checks)
            m_sink.take({&check, 1}, m_result.hitsOf(below), together ? Origin::Selected : Origin::Fake,
                        "pairs of tracks");
    }

    /// A result does not keep what these cuts saw, so the fit is repeated.
    void mixture(const std::vector<const Track*>& used) {
        const VertexCuts& cuts = m_tables.cuts.vertexCuts;
        std::vector<TrackFit> fits(used.size());
        std::ranges::transform(used, fits.begin(), &Track::fit);
        const FoundVertices found = findVertices(fits, m_parameters);
        for (std::size_t k = 0; k < used.size(); ++k) {
            CutRecorder joins;
            visitProbabilityCut(found.probabilities[k], cuts, joins);
            offerEach(joins.checks, *used[k]);
        }
        for (const FoundVertices::Candidate& candidate : found.candidates) {
            CutRecorder stays;
            visitShareCut(candidate.tracks, found.tracksOfLargest, cuts, stays);
            visitGainCut(candidate.gain, cuts, stays);
            for (const CutCheck& check : stays.checks)
                m_sink.take({&check, 1}, {}, originAt(candidate.z), "candidates for vertices");
        }
    }

    Origin originAt(float z) const { return isNearCollision(z) ? Origin::Selected : Origin::Fake; }

    bool isNearCollision(float z) const {
        return m_run.truth && std::ranges::any_of(m_run.truth->collisions(), [&](const Collision& collision) {
                   return std::abs(collision.z - z) < m_run.truth->selection().vertexWindow;
               });
    }

    const InspectedRun& m_run;
    const Event& m_event;
    const Result& m_result;
    const Parameters& m_parameters;
    Explainer m_explainer;
    CutTables m_tables;
    CandidateSink& m_sink;
    std::stop_token m_stop;
    std::vector<HitPoint> m_points;
    CutRecorder m_recorder; ///< for the millions of cells and paths, which must not each allocate
};

} // namespace

void scanCandidates(const InspectedRun& run, Stage group, CandidateSink& sink, const std::stop_token& stop) {
    CandidateScan scan(run, sink, stop);
    switch (group) {
    case Stage::Cells:
        return scan.cells();
    case Stage::Links:
        scan.links();
        return scan.twins();
    case Stage::Ntuplets:
        scan.steps();
        scan.earlyDuplicates();
        return scan.lengths();
    case Stage::Quality:
        scan.tracks();
        return scan.duplicates();
    case Stage::Vertices:
        return scan.vertexTracks();
    case Stage::Hits:
    case Stage::Fit:
        return;
    }
}

} // namespace tracklens
