#pragma once

// The density of tracks along the beam, as track i sees it, in tracks per cm:
//
//   f(i) = outliers(i) + Σ over vertices of tracks · height(i) / (1 + steepness(i) · (z(i) − z)²)⁴
//
// Each term is Student's t with 7 degrees of freedom and the track's variance. Its tails hold the tracks that have
// scattered far, and it needs no exponential. The log-likelihood is Σ ln f(i) − Σ tracks.

#include "engine/backend/WarpLanes.h"
#include "engine/reco/vertices/BeamTracks.h"

namespace tracklens {

/// The first index below `count` for which isPast(index) holds, or `count`.
template <class IsPast>
TL_HOST_DEVICE Index firstPast(Index count, const IsPast& isPast) {
    Index low = 0;
    while (count > 0) {
        const Index half = count / 2;
        low = isPast(low + half) ? low : low + count - half;
        count = half;
    }
    return low;
}

struct PlaceMixtureTracks {
    static constexpr Index teamWidth = PlaceBeamTracks::teamWidth;
    PlaceBeamTracks place;

    TL_HOST_DEVICE void operator()(Index position, const SortItem& item) const {
        place(position, item);
        const VertexWorkspace& w = place.w;
        const VertexParameters& cuts = w.cuts->vertex;
        const TrackFit& fit = w.fit.result[item.value];
        const float variance = square(static_cast<float>(cuts.errorScale)) * fit.covariance.zip +
                               square(static_cast<float>(cuts.errorFloor));
        // With ν = 7 the variance is 7s²/5, so 1/(νs²) is 1/(5·variance). The norm Γ(4)/(√π·Γ(7/2)) is 16/(5π).
        const float steepness = 1 / (5 * variance);
        w.vertices.steepness[position] = steepness;
        w.vertices.height[position] = 16 / (5 * std::numbers::pi_v<float>)*std::sqrt(steepness);
        // A track that misses the beam is likelier a fake or from a decay: 4 times at 2 σ, and 46 times at 4 σ.
        const float tipChi2 = fit.helix.tip == 0 ? 0 : capped(square(fit.helix.tip) / fit.covariance.tip, 1e3F);
        w.vertices.outlierOdds[position] = square(square(1 + tipChi2 / 10));
        if (position == 0) {
            w.summary->vertices.trackRuns = (w.summary->vertices.tracks.stored - 1) / Warp::width + 1;
            w.summary->vertices.largest = noIndex;
        }
    }
};

/// The mixture as it stands before a round. Functions of `At` take one track or a SIMD vector of them; see Lanes.h.
class Mixture {
public:
    TL_HOST_DEVICE Mixture(const VertexWorkspace& w, Index round)
        : m_arrays(w.vertices), m_candidates(w.vertices.candidatesBefore(round)),
          m_size(w.summary->vertices.candidates[round].stored), m_largest(bitsAs<float>(~w.summary->vertices.largest)),
          // Fakes and decays grow with the collision that makes them.
          m_outliers(static_cast<float>(w.cuts->vertex.outlierDensity) * (1 + m_largest / 30)) {}

    TL_HOST_DEVICE Index size() const { return m_size; }
    TL_HOST_DEVICE VertexCandidate operator[](Index k) const { return m_candidates[k]; }
    TL_HOST_DEVICE float tracksOfLargest() const { return m_largest; }

    /// Neighbours can pass each other before they merge, so this may be off by one or two.
    TL_HOST_DEVICE Index firstAbove(float z) const {
        return firstPast(m_size, [&](Index k) { return m_candidates[k].z > z; });
    }

    template <class At>
    TL_HOST_DEVICE auto outliers(At track) const {
        return m_outliers * load(m_arrays.outlierOdds, track);
    }

    /// The factor by which Student's t lowers a track's weight in the mean: 1 at `z`, and less away from it.
    template <class At>
    TL_HOST_DEVICE auto robustWeight(At track, float z) const {
        return 1 / (1 + load(m_arrays.steepness, track) * square(load(m_arrays.z, track) - z));
    }

    /// A vertex's term of f.
    template <class At>
    TL_HOST_DEVICE auto densityFrom(const VertexCandidate& vertex, At track) const {
        return vertex.tracks * load(m_arrays.height, track) * square(square(robustWeight(track, vertex.z)));
    }

private:
    const VertexArrays& m_arrays;
    const VertexCandidate* m_candidates;
    Index m_size;
    float m_largest;
    float m_outliers;
};

/// In cm. A candidate is fitted to the tracks this near, and may merge with a neighbour this near.
TL_HOST_DEVICE inline float fitReach(const VertexWorkspace& w) {
    return 5 * static_cast<float>(w.cuts->vertex.seedSpacing);
}

/// In cm. A candidate accounts for tracks this near, so that its imprecise ones make no vertex of their own.
TL_HOST_DEVICE inline float densityReach(const VertexWorkspace& w) {
    return 4 * fitReach(w);
}

} // namespace tracklens
