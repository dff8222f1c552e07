#pragma once

#include "engine/reco/vertices/Cluster.h"

namespace tracklens {

/// Finds several vertices in one cluster. A track costs its χ² to the nearest vertex, but never more than its
/// `worth`, so outliers pull on nothing. Vertices are added one by one, where they lower the cost most, and those
/// nearby are refitted after each, for as long as that pays.
/// All members of the warp know the number of peaks; the first one writes them.
class PeakSearch {
public:
    TL_HOST_DEVICE PeakSearch(const VertexWorkspace& w, const Cluster& cluster)
        : m_arrays(w.vertices), m_cuts(w.cuts->vertex), m_cluster(cluster) {
        const auto trackCount = m_cluster.sum<1>([&](Index track, auto& sums) {
            m_arrays.peak[track] = noIndex;
            sums[0] += 1;
        });
        // Each peak starts from a track of its own, so a slot for each track is always enough.
        m_peaks = w.vertices.peaks + Warp::least(0, 1, [&](Index) -> std::uint64_t {
                      return fetchAdd(w.summary->vertices.peakSlots, static_cast<Index>(trackCount[0]));
                  });
    }

    /// Labels the cluster's tracks, and calls found(label) for each vertex.
    template <class Found>
    TL_HOST_DEVICE void run(const Found& found) {
        for (keep(); addBestPeak(); keep()) {
            refit();
            if (netGain() < m_cuts.peakMinGain) {
                undo();
                break;
            }
        }
        if (Warp::leads())
            joinClosePeaks();
        Warp::synchronise();
        m_cluster.sum<0>([&](Index track, auto&) {
            const Index peak = m_arrays.peak[track];
            m_arrays.label[track] = peak == noIndex ? noIndex : labelOf(peak);
        });
        for (Index peak = 0; peak < m_count; ++peak) {
            if (m_peaks[peak].vertex == peak)
                found(labelOf(peak));
        }
    }

private:
    /// A stretch of z; at first it is empty.
    struct Range {
        float low = INFINITY;
        float high = -INFINITY;

        TL_HOST_DEVICE void include(float z) {
            low = lesser(low, z);
            high = greater(high, z);
        }
        TL_HOST_DEVICE float closestTo(float z) const { return lesser(greater(z, low), high); }
    };

    /// A key that falls as `value` rises from 0, since the bits of such a float rise with it.
    TL_HOST_DEVICE static std::uint32_t descending(float value) { return ~bitsAs<std::uint32_t>(std::fabs(value)); }

    /// Even, as in Cluster, and unlike that of any other cluster's vertex.
    TL_HOST_DEVICE Index labelOf(Index peak) const { return 2 * m_peaks[m_peaks[peak].vertex].seed; }

    TL_HOST_DEVICE float chi2(Index track, float z) const {
        return square(m_arrays.z[track] - z) * m_arrays.weight[track];
    }

    TL_HOST_DEVICE float presentCost(Index track) const {
        const Index peak = m_arrays.peak[track];
        return peak == noIndex ? m_arrays.worth[track] : chi2(track, m_peaks[peak].z);
    }

    /// Each track chooses the peak that costs it least, or none. Only those within reach of `changed` can choose anew.
    TL_HOST_DEVICE void assign(Range changed) const {
        Warp::synchronise();
        m_cluster.sum<0>([&](Index track, auto&) {
            float least = m_arrays.worth[track];
            if (chi2(track, changed.closestTo(m_arrays.z[track])) >= least)
                return;
            Index chosen = noIndex;
            for (Index peak = 0; peak < m_count; ++peak) {
                const float cost = chi2(track, m_peaks[peak].z);
                chosen = cost < least ? peak : chosen;
                least = cost < least ? cost : least;
            }
            m_arrays.peak[track] = chosen;
        });
    }

    /// Makes the present peaks the ones that the next is measured against.
    TL_HOST_DEVICE void keep() {
        m_cluster.sum<0>([&](Index track, auto&) { m_arrays.cost[track] = presentCost(track); });
        Warp::sum<0>(0, m_count, [&](Index peak, auto&) { m_peaks[peak].keptZ = m_peaks[peak].z; });
        m_changed = {};
        Warp::synchronise();
    }

    /// Goes back to the peaks that were kept.
    TL_HOST_DEVICE void undo() {
        Warp::synchronise();
        Warp::sum<0>(0, --m_count, [&](Index peak, auto&) { m_peaks[peak].z = m_peaks[peak].keptZ; });
        assign(m_changed);
    }

    /// In cm. A peak that is further from a track cannot lower its cost.
    TL_HOST_DEVICE float longestReach() const {
        const std::uint64_t least = Warp::least(m_cluster.first(), m_cluster.end(), [&](Index track) -> std::uint64_t {
            const float reach2 = m_cluster.holds(track) ? m_arrays.cost[track] * m_arrays.variance[track] : 0;
            return descending(reach2);
        });
        constexpr float roundingMargin = 1e-3F;
        return std::sqrt(bitsAs<float>(~static_cast<std::uint32_t>(least))) + roundingMargin;
    }

    /// The first position of the cluster with a larger z, or its end.
    TL_HOST_DEVICE Index firstAbove(float z) const {
        Index low = m_cluster.first();
        for (Index high = m_cluster.end(); low < high;) {
            const Index middle = (low + high) / 2;
            const bool isAbove = m_arrays.z[middle] > z;
            high = isAbove ? middle : high;
            low = isAbove ? low : middle + 1;
        }
        return low;
    }

    /// Tries the z of each track; in a large cluster, that of the costliest in each small group. False if a peak has
    /// started from the best one before.
    TL_HOST_DEVICE bool addBestPeak() {
        constexpr Index largestGroup = 6;
        const Index first = m_cluster.first();
        const Index end = m_cluster.end();
        const Index group = lesser((end - first - 1) / 32 + 1, largestGroup);
        const auto costOf = [&](Index track) { return m_cluster.holds(track) ? m_arrays.cost[track] : -1.0F; };
        // In a small cluster it is quicker to visit all tracks than to find those within reach.
        const bool isLarge = group == largestGroup;
        const float reach = isLarge ? longestReach() : 0;
        const Index best = indexIn(Warp::least(0, (end - first - 1) / group + 1, [&](Index k) {
            const Index start = first + k * group;
            Index seed = start;
            for (Index track = start + 1; track < lesser(start + group, end); ++track)
                seed = costOf(track) > costOf(seed) ? track : seed;
            const float z = m_arrays.z[seed];
            float gain = 0;
            const Index endInReach = isLarge ? firstAbove(z + reach) : end;
            for (Index track = isLarge ? firstAbove(z - reach) : first; track < endInReach; ++track)
                gain += greater(0.0F, costOf(track) - chi2(track, z));
            // The largest gain has the least key, and the lower track wins a tie.
            return m_cluster.holds(seed) ? MinKey{descending(gain)} << 32 | seed : noKey;
        }));
        for (Index peak = 0; peak < m_count; ++peak) {
            if (m_peaks[peak].seed == best)
                return false;
        }
        const float z = m_arrays.z[best];
        if (Warp::leads())
            m_peaks[m_count] = {z, z, best, m_count};
        ++m_count;
        m_changed.include(z);
        assign(m_changed);
        return true;
    }

    /// Lloyd's algorithm: the last peak, and each within eps of it, moves to the weighted mean of the tracks that chose
    /// it.
    TL_HOST_DEVICE void refit() {
        constexpr int rounds = 3;
        for (int round = 0; round < rounds; ++round) {
            const float newest = m_peaks[m_count - 1].z;
            bool moved = false;
            for (Index peak = 0; peak < m_count; ++peak) {
                const float before = m_peaks[peak].z;
                if (std::fabs(before - newest) > m_cuts.eps)
                    continue;
                const auto mean = m_cluster.sum<2>([&](Index track, auto& sums) {
                    if (m_arrays.peak[track] == peak)
                        m_cluster.addWeighted(track, sums[0], sums[1]);
                });
                const float z = mean[0] > 0 ? static_cast<float>(mean[1] / mean[0]) : before;
                if (z == before)
                    continue;
                moved = true;
                m_changed.include(before);
                m_changed.include(z);
                Warp::synchronise();
                if (Warp::leads())
                    m_peaks[peak].z = z;
            }
            if (!moved)
                break;
            assign(m_changed);
        }
    }

    /// What the last peak saves. Halving a true vertex saves some χ² for each track, so those that it takes from
    /// other peaks are charged for.
    TL_HOST_DEVICE double netGain() const {
        return m_cluster.sum<1>([&](Index track, auto& sums) {
            const bool taken = m_arrays.peak[track] == m_count - 1 && m_arrays.cost[track] < m_arrays.worth[track];
            sums[0] += m_arrays.cost[track] - presentCost(track) - (taken ? m_cuts.peakTransferChi2 : 0);
        })[0];
    }

    /// The tracks of one busy collision can make two peaks. So a peak joins the nearest earlier vertex within
    /// peakMinDistance.
    TL_HOST_DEVICE void joinClosePeaks() const {
        for (Index peak = 1; peak < m_count; ++peak) {
            auto least = static_cast<float>(m_cuts.peakMinDistance);
            for (Index earlier = 0; earlier < peak; ++earlier) {
                const float distance = std::fabs(m_peaks[peak].z - m_peaks[earlier].z);
                if (distance < least && m_peaks[earlier].vertex == earlier) {
                    m_peaks[peak].vertex = earlier;
                    least = distance;
                }
            }
        }
    }

    const VertexArrays& m_arrays;
    const VertexParameters& m_cuts;
    const Cluster& m_cluster;
    VertexPeak* m_peaks;
    Index m_count = 0;
    Range m_changed; ///< covers each place that a peak has left or taken since keep()
};

} // namespace tracklens
