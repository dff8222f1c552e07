#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/vertices/RankVertices.h"
#include "engine/reco/vertices/VertexCuts.h"

namespace tracklens {

/// The tracks of one cluster, worked on by a warp. They start with the label 2·root; a split gives the upper part
/// 2·root + 1.
class Cluster {
public:
    using Fit = VertexFit;

    TL_HOST_DEVICE Cluster(const VertexArrays& arrays, Index root)
        : m_arrays(arrays), m_root(root), m_first(arrays.reachBelow[root]), m_end(~arrays.reachAbove[root] + 1) {
        Warp::sum<0>(m_first, m_end, [&](Index track, auto&) {
            if (holds(track))
                arrays.label[track] = 2 * root;
        });
    }

    /// Tracks of other clusters may lie between these two.
    TL_HOST_DEVICE Index first() const { return m_first; }
    TL_HOST_DEVICE Index end() const { return m_end; }
    TL_HOST_DEVICE bool holds(Index track) const { return m_arrays.root[track] == m_root; }
    TL_HOST_DEVICE Index root() const { return m_root; }

    /// Holds at least the positions from `first` to before `end`, and adds them in the same order as the whole.
    TL_HOST_DEVICE Cluster part(Index first, Index end) const {
        Cluster part = *this;
        part.m_first += (lesser(greater(first, m_first), m_end) - m_first) / Warp::width * Warp::width;
        part.m_end = end;
        return part;
    }

    /// Over the tracks that have not been dropped; see Team::sum.
    template <std::size_t Size, class Add>
    TL_HOST_DEVICE std::array<double, Size> sum(const Add& add) const {
        return Warp::sum<Size>(m_first, m_end, [&](Index track, auto& sums) {
            if (holds(track) && m_arrays.label[track] != noIndex)
                add(track, sums);
        });
    }

    TL_HOST_DEVICE void addWeighted(Index track, double& weights, double& weightedZ) const {
        weights += m_arrays.weight[track];
        weightedZ += double{m_arrays.weight[track]} * m_arrays.z[track];
    }

    /// The weighted mean of the tracks with this label; then those beyond `maxChi2` of it are dropped.
    TL_HOST_DEVICE Fit fit(Index label, const DoubleLimit& maxChi2) const {
        const auto mean = sum<2>([&](Index track, auto& sums) {
            if (m_arrays.label[track] == label)
                addWeighted(track, sums[0], sums[1]);
        });
        const double z = mean[1] / mean[0];
        const auto kept = sum<3>([&](Index track, auto& sums) {
            if (m_arrays.label[track] != label)
                return;
            const double chi2 = chi2ToVertex(m_arrays.z[track], m_arrays.weight[track], z);
            AllPass inlier;
            visitOutlierCut(chi2, maxChi2, inlier);
            if (!inlier.passed) {
                m_arrays.label[track] = noIndex;
                return;
            }
            sums[0] += chi2;
            sums[1] += 1;
            sums[2] += m_arrays.pt2[track];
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
    /// Labels the tracks by their side of `z`, and returns Σw and Σw·z of each side.
    TL_HOST_DEVICE std::array<double, 4> divideAt(double z) const {
        return sum<4>([&](Index track, auto& sums) {
            const bool isLower = m_arrays.z[track] < z;
            m_arrays.label[track] = 2 * m_root + (isLower ? 0 : 1);
            if (isLower)
                addWeighted(track, sums[0], sums[1]);
            else
                addWeighted(track, sums[2], sums[3]);
        });
    }

    const VertexArrays& m_arrays;
    Index m_root;
    Index m_first;
    Index m_end;
};

} // namespace tracklens
