#pragma once

// Each clusterer gives every track a parent; a tree whose root is dense enough is a cluster.

#include "engine/backend/Team.h"
#include "engine/reco/vertices/BeamTracks.h"

namespace tracklens {

/// The tracks within eps of one track. Its tests take one track or a SIMD vector of them; see Lanes.h.
class Neighbourhood {
public:
    TL_HOST_DEVICE Neighbourhood(const VertexWorkspace& w, Index position)
        : m_z(w.vertices.z), m_variance(w.vertices.variance), m_position(position),
          m_count(w.summary->vertices.tracks.stored), m_eps(w.cuts->vertexCuts.neighbourDistance),
          m_chi2(w.cuts->vertexCuts.neighbourChi2) {}

    template <class At>
    TL_HOST_DEVICE auto distanceTo(At other) const {
        return absolute(load(m_z, other) - m_z[m_position]);
    }

    template <class At>
    TL_HOST_DEVICE auto isConsistentWith(At other) const {
        AllPassOf<RealAt<At>> all;
        visitNeighbourChi2Cut(distanceTo(other), m_variance[m_position] + load(m_variance, other), m_chi2, all);
        return all.passed;
    }

    template <class At>
    TL_HOST_DEVICE auto isNear(At other) const {
        AllPassOf<RealAt<At>> all;
        visitNeighbourDistanceCut(distanceTo(other), m_eps, all);
        return all.passed;
    }

    /// Goes away from the track, down or up, in blocks, until stops(first, mask of the neighbours that suit) holds.
    template <class Suits, class Stops>
    TL_HOST_DEVICE void walk(bool up, const Suits& suits, const Stops& stops) const {
        const auto test = [&](auto other) { return isNear(other) & suits(other); };
        for (Index first = m_position, end = m_position + 1; up ? end < m_count : first > 0;) {
            const Index edge = up ? end : first;
            first = up ? edge : edge - lesser(edge, Index{maskBits});
            end = up ? lesser(edge + maskBits, m_count) : edge;
            if (stops(first, Warp::maskOf(first, end, test)) || !isNear(up ? end - 1 : first))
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
    Limit m_eps;
    Limit m_chi2;
};

struct MeasureDensity {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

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
        AllPass precise;
        visitSeedErrorCut(w.vertices.variance[position], w.cuts->vertexCuts, precise);
        if (precise.passed) {
            near.walk(false, counts, add);
            near.walk(true, counts, add);
        }
        if (!Warp::leads())
            return;
        w.vertices.density[position] = static_cast<float>(density);
        w.vertices.parent[position] = position;
        w.vertices.reachBelow[position] = w.vertices.reachAbove[position] = w.vertices.label[position] = noIndex;
    }
};

struct ChooseParent {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        const VertexParameters& cuts = w.cuts->vertex;
        const Neighbourhood near(w, position);
        const float own = w.vertices.density[position];
        const auto atLeast = [&](float density) {
            return [densities = w.vertices.density, density](auto other) { return load(densities, other) >= density; };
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
            w.vertices.parent[position] = parent;
    }

private:
    /// Union-find in which parents only decrease, so the root ends as the group's lowest track in any order of work.
    TL_HOST_DEVICE void unite(Index a, Index b) const {
        while (a != b) {
            const Index high = greater(a, b);
            b = lesser(a, b);
            a = fetchMin(w.vertices.parent[high], b);
            if (a == high)
                return;
        }
    }
};

struct FindRoot {
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        Index root = position;
        while (w.vertices.parent[root] != root)
            root = w.vertices.parent[root];
        w.vertices.root[position] = root;
        w.vertices.peakTracks[position] = {w.vertices.z[position], w.vertices.weight[position], root,
                                           w.vertices.worth[position]};
        fetchMin(w.vertices.reachBelow[root], position);
        fetchMin(w.vertices.reachAbove[root], ~position);
        if (root == position && w.vertices.density[root] >= static_cast<float>(w.cuts->vertex.minT))
            w.vertices.clusters[fetchAdd(w.summary->vertices.clusters, 1)] = root;
    }
};

} // namespace tracklens
