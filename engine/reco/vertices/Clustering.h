#pragma once

// The selected tracks are sorted by z, and named by their position in that order. Each clusterer gives every
// track a parent; a tree whose root is dense enough is a cluster.

#include "engine/reco/Workspace.h"

namespace tracklens {

struct SelectBeamTracks {
    Workspace w;

    TL_HOST_DEVICE Count count(Index track, Meter) const {
        const TrackState state = w.tracks.state[track];
        const bool used = state.quality == Quality::HighPurity && state.layerCount >= 4 &&
                          w.tracks.fit[track].helix.pt() >= w.cuts->vertex.ptMin;
        return {used ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count state, Index place) const {
        w.tracks.positionOf[track] = noIndex;
        if (state.count > 0)
            w.tracks.unsorted[place] = {orderedBits(w.tracks.fit[track].helix.zip), track, 0};
    }
};

struct PlaceBeamTracks {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position, const SortItem& item) const {
        const TrackFit& fit = w.tracks.fit[item.value];
        const float pt = lesser(fit.helix.pt(), static_cast<float>(w.cuts->vertex.ptMax));
        w.tracks.beamTracks[position] = {fit.helix.zip, fit.covariance.zip, pt * pt, item.value};
        w.tracks.positionOf[item.value] = position;
    }
};

/// The tracks within eps of one track.
class Neighbourhood {
public:
    TL_HOST_DEVICE Neighbourhood(const Workspace& w, Index position)
        : m_tracks(w.tracks.beamTracks), m_own(m_tracks[position]), m_position(position),
          m_count(w.summary->vertices.tracks.stored), m_eps(static_cast<float>(w.cuts->vertex.eps)),
          m_chi2(static_cast<float>(w.cuts->vertex.chi2max)) {}

    TL_HOST_DEVICE float distanceTo(Index other) const { return std::fabs(m_tracks[other].z - m_own.z); }

    TL_HOST_DEVICE bool isConsistentWith(Index other) const {
        return square(distanceTo(other)) <= m_chi2 * (m_own.variance + m_tracks[other].variance);
    }

    /// Goes away from the track, down (−1) or up (+1), until stops(other) holds. Returns that track, or noIndex.
    template <class Stops>
    TL_HOST_DEVICE Index walk(int direction, const Stops& stops) const {
        for (Index other = m_position + direction; other < m_count && distanceTo(other) <= m_eps; other += direction) {
            if (stops(other))
                return other;
        }
        return noIndex;
    }

    /// The closest consistent neighbour that suits, or the track itself. The lower one wins a tie.
    template <class Suits>
    TL_HOST_DEVICE Index closest(const Suits& suits) const {
        const auto accepts = [&](Index other) { return suits(other) && isConsistentWith(other); };
        const Index below = walk(-1, accepts);
        const Index above = walk(+1, accepts);
        if (below == noIndex)
            return above == noIndex ? m_position : above;
        return above != noIndex && distanceTo(above) < distanceTo(below) ? above : below;
    }

private:
    const BeamTrack* m_tracks;
    BeamTrack m_own;
    Index m_position;
    Index m_count;
    float m_eps;
    float m_chi2;
};

struct MeasureDensity {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        const VertexParameters& cuts = w.cuts->vertex;
        const Neighbourhood near(w, position);
        const bool countsAll = cuts.clusterer == Clusterer::Dbscan;
        Index density = 0;
        const auto count = [&](Index other) {
            density += countsAll || near.isConsistentWith(other);
            return false;
        };
        if (w.tracks.beamTracks[position].variance <= square(cuts.errmax)) {
            near.walk(-1, count);
            near.walk(+1, count);
        }
        w.tracks.density[position] = density;
        w.tracks.parent[position] = position;
        w.tracks.reachBelow[position] = w.tracks.reachAbove[position] = w.tracks.label[position] = noIndex;
    }
};

struct ChooseParent {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index position) const {
        const VertexParameters& cuts = w.cuts->vertex;
        const Neighbourhood near(w, position);
        const Index* density = w.tracks.density;
        const auto isCore = [&](Index track) { return density[track] >= static_cast<Index>(cuts.minT); };
        Index& parent = w.tracks.parent[position];
        if (cuts.clusterer == Clusterer::Density) {
            const Index own = density[position];
            parent = near.closest(
                [&](Index other) { return density[other] > own || (density[other] == own && other < position); });
        } else if (!isCore(position)) {
            parent = near.closest(isCore);
        } else {
            near.walk(-1, [&](Index other) {
                if (isCore(other) && cuts.clusterer == Clusterer::Dbscan)
                    parent = other;
                else if (isCore(other) && near.isConsistentWith(other))
                    unite(position, other);
                return false;
            });
        }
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
