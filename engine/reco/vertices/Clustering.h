#pragma once

// The selected tracks are sorted by z, and named by their position in that order. Each clusterer gives every
// track a parent; a tree whose root is dense enough is a cluster.

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

struct SelectBeamTracks {
    Workspace w;

    TL_HOST_DEVICE Count count(Index track, Meter) const {
        const TrackState state = w.tracks.state[track];
        const bool used = state.quality == Quality::HighPurity && state.layerCount >= w.cuts->vertex.minLayers &&
                          w.tracks.fit[track].helix.pt() >= w.cuts->vertex.ptMin;
        return {used ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count state, Index place) const {
        w.tracks.positionOf[track] = noIndex;
        if (state.count > 0)
            w.tracks.unsorted[place] = {orderedBits(w.tracks.fit[track].helix.zip), track, 0};
    }
};

/// The most χ² that a track can gain by belonging to a vertex, as twice a log-likelihood ratio: more for a precise z,
/// which agrees less often by chance, and less for a track that misses the beam.
TL_HOST_DEVICE inline float worthOf(const TrackFit& fit, const VertexParameters& cuts) {
    constexpr float typicalSigmaZ = 0.01F;
    return greater(static_cast<float>(cuts.peakTrackChi2) - logarithm(fit.covariance.zip / square(typicalSigmaZ)) -
                       square(fit.helix.tip) / fit.covariance.tip / 2,
                   0.0F);
}

struct PlaceBeamTracks {
    static constexpr Index teamWidth = 32;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position, const SortItem& item) const {
        const TrackFit& fit = w.tracks.fit[item.value];
        const float pt = lesser(fit.helix.pt(), static_cast<float>(w.cuts->vertex.ptMax));
        w.tracks.z[position] = fit.helix.zip;
        w.tracks.variance[position] = fit.covariance.zip;
        w.tracks.weight[position] = 1 / fit.covariance.zip;
        w.tracks.worth[position] = worthOf(fit, w.cuts->vertex);
        w.tracks.pt2[position] = pt * pt;
        w.tracks.positionOf[item.value] = position;
    }
};

/// The tracks within eps of one track. Its tests take one track or a SIMD vector of them; see Lanes.h.
class Neighbourhood {
public:
    TL_HOST_DEVICE Neighbourhood(const Workspace& w, Index position)
        : m_z(w.tracks.z), m_variance(w.tracks.variance), m_position(position),
          m_count(w.summary->vertices.tracks.stored), m_eps(static_cast<float>(w.cuts->vertex.eps)),
          m_chi2(static_cast<float>(w.cuts->vertex.chi2max)) {}

    template <class At>
    TL_HOST_DEVICE auto distanceTo(At other) const {
        return absolute(load(m_z, other) - m_z[m_position]);
    }

    template <class At>
    TL_HOST_DEVICE auto isConsistentWith(At other) const {
        return square(distanceTo(other)) <= m_chi2 * (m_variance[m_position] + load(m_variance, other));
    }

    /// Goes away from the track, down or up, in blocks, until stops(first, mask of the neighbours that suit) holds.
    template <class Suits, class Stops>
    TL_HOST_DEVICE void walk(bool up, const Suits& suits, const Stops& stops) const {
        const auto test = [&](auto other) { return (distanceTo(other) <= m_eps) & suits(other); };
        for (Index first = m_position, end = m_position + 1; up ? end < m_count : first > 0;) {
            const Index edge = up ? end : first;
            first = up ? edge : edge - lesser(edge, Index{maskBits});
            end = up ? lesser(edge + maskBits, m_count) : edge;
            if (stops(first, Warp::maskOf(first, end, test)) || distanceTo(up ? end - 1 : first) > m_eps)
                return;
        }
    }

    /// The closest consistent neighbour that suits, or the track itself. The lower one wins a tie.
    template <class SuitsBelow, class SuitsAbove>
    TL_HOST_DEVICE Index closest(const SuitsBelow& suitsBelow, const SuitsAbove& suitsAbove) const {
        const Index below = closestOnSide(false, suitsBelow);
        const Index above = closestOnSide(true, suitsAbove);
        return below == m_position || (above != m_position && distanceTo(above) < distanceTo(below)) ? above : below;
    }

private:
    template <class Suits>
    TL_HOST_DEVICE Index closestOnSide(bool up, const Suits& suits) const {
        Index found = m_position;
        walk(
            up, [&](auto other) { return suits(other) & isConsistentWith(other); },
            [&](Index first, std::uint32_t mask) {
                if (mask)
                    found = first + (up ? lowestBit(mask) : highestBit(mask));
                return mask != 0;
            });
        return found;
    }

    const float* m_z;
    const float* m_variance;
    Index m_position;
    Index m_count;
    float m_eps;
    float m_chi2;
};

struct MeasureDensity {
    static constexpr Index teamWidth = 32;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        const VertexParameters& cuts = w.cuts->vertex;
        const Neighbourhood near(w, position);
        const std::int32_t countsAll = cuts.clusterer == Clusterer::Dbscan ? ~0 : 0;
        const auto counts = [&](auto other) { return near.isConsistentWith(other) | countsAll; };
        Index density = 0;
        const auto add = [&](Index, std::uint32_t mask) {
            density += countBits(mask);
            return false;
        };
        if (w.tracks.variance[position] <= square(cuts.errmax)) {
            near.walk(false, counts, add);
            near.walk(true, counts, add);
        }
        if (!Warp::leads())
            return;
        w.tracks.density[position] = static_cast<float>(density);
        w.tracks.parent[position] = position;
        w.tracks.reachBelow[position] = w.tracks.reachAbove[position] = w.tracks.label[position] = noIndex;
    }
};

struct ChooseParent {
    static constexpr Index teamWidth = 32;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        const VertexParameters& cuts = w.cuts->vertex;
        const Neighbourhood near(w, position);
        const float own = w.tracks.density[position];
        const auto atLeast = [&](float density) {
            return [densities = w.tracks.density, density](auto other) { return load(densities, other) >= density; };
        };
        const auto isCore = atLeast(static_cast<float>(cuts.minT));
        Index parent = position;
        if (cuts.clusterer == Clusterer::Density) {
            parent = near.closest(atLeast(own), atLeast(own + 1)); // at equal density, the lower track ranks higher
        } else if (!isCore(position)) {
            parent = near.closest(isCore, isCore);
        } else if (cuts.clusterer == Clusterer::Dbscan) {
            near.walk(false, isCore, [&](Index first, std::uint32_t mask) {
                parent = mask ? first + lowestBit(mask) : parent;
                return false;
            });
        } else {
            const auto joins = [&](auto other) { return isCore(other) & near.isConsistentWith(other); };
            return near.walk(false, joins, [&](Index first, std::uint32_t mask) {
                if (Warp::leads())
                    forEachBit(mask, first, [&](Index other) { unite(position, other); });
                return false;
            });
        }
        if (Warp::leads())
            w.tracks.parent[position] = parent;
    }

private:
    /// Union-find in which parents only decrease, so the root ends as the group's lowest track in any order of work.
    TL_HOST_DEVICE void unite(Index a, Index b) const {
        while (a != b) {
            const Index high = greater(a, b);
            b = lesser(a, b);
            a = fetchMin(w.tracks.parent[high], b);
            if (a == high)
                return;
        }
    }
};

struct FindRoot {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        Index root = position;
        while (w.tracks.parent[root] != root)
            root = w.tracks.parent[root];
        w.tracks.root[position] = root;
        fetchMin(w.tracks.reachBelow[root], position);
        fetchMin(w.tracks.reachAbove[root], ~position);
    }
};

} // namespace tracklens
