#pragma once

#include "engine/backend/Lanes.h"
#include "engine/reco/vertices/Clustering.h"

namespace tracklens {

/// The tracks of one cluster, which a team fits, splits and fits again. Its two parts are the labels 2·root and
/// 2·root + 1.
class Cluster {
public:
    struct Fit {
        double z;
        double weight;
        double chi2;
        double count;
        double sumPt2;
    };

    TL_HOST_DEVICE Cluster(const TrackArrays& tracks, Index root, Team team)
        : m_tracks(tracks), m_root(root), m_first(tracks.reachBelow[root]), m_end(~tracks.reachAbove[root] + 1),
          m_team(team) {
        m_team.sum<0>(m_first, m_end, [&](Index position, auto&) {
            if (tracks.root[position] == root)
                tracks.label[position] = 2 * root;
        });
    }

    /// The weighted mean; then tracks beyond `maxChi2` of it are dropped.
    TL_HOST_DEVICE Fit fit(Index part, double maxChi2) const {
        const Index own = 2 * m_root + part;
        const auto mean = sum<2>([&](const BeamTrack& track, Index& label, auto& sums) {
            if (label == own)
                addWeighted(track, sums[0], sums[1]);
        });
        const double z = mean[1] / mean[0];
        const auto kept = sum<3>([&](const BeamTrack& track, Index& label, auto& sums) {
            if (label != own)
                return;
            const double chi2 = square(track.z - z) / track.variance;
            if (chi2 > maxChi2) {
                label = noIndex;
                return;
            }
            sums[0] += chi2;
            sums[1] += 1;
            sums[2] += track.pt2;
        });
        return {z, mean[0], kept[0], kept[1], kept[2]};
    }

    /// Two-means clustering from a cut at `z`. Undone, and false, unless the means end at least 2 σ apart.
    TL_HOST_DEVICE bool split(double z) const {
        constexpr int maxRounds = 20;
        constexpr double leastSeparation2 = 4;
        double separation2 = 0;
        for (int round = 0; round <= maxRounds; ++round) {
            const auto parts = divideAt(z);
            if (parts[0] == 0 || parts[2] == 0) {
                separation2 = 0;
                break;
            }
            const double lower = parts[1] / parts[0];
            const double upper = parts[3] / parts[2];
            separation2 = square(upper - lower) / (1 / parts[0] + 1 / parts[2]);
            if ((lower + upper) / 2 == z)
                break;
            z = (lower + upper) / 2;
        }
        if (separation2 < leastSeparation2)
            divideAt(INFINITY);
        return separation2 >= leastSeparation2;
    }

private:
    TL_HOST_DEVICE static void addWeighted(const BeamTrack& track, double& weights, double& weightedZ) {
        const double weight = 1 / track.variance;
        weights += weight;
        weightedZ += weight * track.z;
    }

    /// Labels the tracks by their side of `z`, and returns Σw and Σw·z of each side.
    TL_HOST_DEVICE std::array<double, 4> divideAt(double z) const {
        return sum<4>([&](const BeamTrack& track, Index& label, auto& sums) {
            label = 2 * m_root + (track.z < z ? 0 : 1);
            if (track.z < z)
                addWeighted(track, sums[0], sums[1]);
            else
                addWeighted(track, sums[2], sums[3]);
        });
    }

    /// Over the tracks that have not been dropped.
    template <std::size_t Size, class Add>
    TL_HOST_DEVICE std::array<double, Size> sum(const Add& add) const {
        return m_team.sum<Size>(m_first, m_end, [&](Index position, auto& sums) {
            if (m_tracks.root[position] == m_root && m_tracks.label[position] != noIndex)
                add(m_tracks.beamTracks[position], m_tracks.label[position], sums);
        });
    }

    const TrackArrays& m_tracks;
    Index m_root;
    Index m_first;
    Index m_end;
    Team m_team;
};

struct FitVertices {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index root, Team team) const {
        const VertexParameters& cuts = w.cuts->vertex;
        if (w.tracks.root[root] != root || w.tracks.density[root] < static_cast<Index>(cuts.minT))
            return;
        const Cluster cluster(w.tracks, root, team);
        const Cluster::Fit first = cluster.fit(0, cuts.maxChi2ForFirstFit);
        const double ndof = first.count - 1;
        const bool isSplit =
            cuts.doSplitting && ndof >= 4 && first.chi2 >= cuts.maxChi2ForSplit * ndof && cluster.split(first.z);
        for (Index part = 0; part < (isSplit ? 2U : 1U); ++part) {
            const Cluster::Fit fit = cluster.fit(part, cuts.maxChi2ForFinalFit);
            if (team.leads())
                store(2 * root + part, fit);
        }
    }

private:
    TL_HOST_DEVICE void store(Index label, const Cluster::Fit& fit) const {
        w.tracks.rankOfLabel[label] = noIndex;
        if (fit.count < 2)
            return;
        // A χ² above its expectation widens the error; a lucky small one does not shrink it.
        const double variance = greater(fit.chi2 / (fit.count - 1), 1.0) / fit.weight;
        const Vertex vertex{static_cast<float>(fit.z), static_cast<float>(std::sqrt(variance)),
                            static_cast<float>(fit.chi2), static_cast<float>(fit.sumPt2),
                            static_cast<Index>(fit.count) - 1};
        w.tracks.labelled[label] = vertex;
        w.tracks.unsorted[fetchAdd(w.summary->vertices.found.stored, 1)] = {~bitsAs<std::uint64_t>(fit.sumPt2), label,
                                                                            0};
    }
};

struct RankVertices {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index rank, const SortItem& item) const {
        w.tracks.vertices[rank] = w.tracks.labelled[item.value];
        w.tracks.rankOfLabel[item.value] = rank;
    }
};

TL_HOST_DEVICE inline Index vertexOf(const TrackArrays& tracks, Index track) {
    const Index position = tracks.positionOf[track];
    const Index label = position == noIndex ? noIndex : tracks.label[position];
    return label == noIndex ? noIndex : tracks.rankOfLabel[label];
}

template <class Backend>
void findVertices(Backend& backend, const Workspace& w) {
    const Index room = w.tracks.capacity;
    Tally* selected = &w.summary->vertices.tracks;
    Tally* found = &w.summary->vertices.found;
    const Extent positions{&selected->stored, room};
    const Extent oneSegment{nullptr, 1};
    backend.expand(w.allTracks(), {selected, room, room}, SelectBeamTracks{w});
    backend.sort({w.tracks.unsorted, positions, &selected->zero, oneSegment}, PlaceBeamTracks{w});
    backend.forEach(positions, MeasureDensity{w});
    backend.forEach(positions, ChooseParent{w});
    backend.forEach(positions, FindRoot{w});
    backend.forEachTeam(positions, FitVertices{w});
    backend.sort({w.tracks.unsorted, {&found->stored, room / 2}, &found->zero, oneSegment}, RankVertices{w});
}

} // namespace tracklens
