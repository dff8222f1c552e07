#pragma once

#include "engine/reco/vertices/Cluster.h"

namespace tracklens {

/// Finds several vertices in one cluster. A track costs its χ² to the nearest vertex, but never more than its
/// `worth`, so outliers pull on nothing. Vertices are added one by one, where they lower the cost most, and those
/// nearby are refitted after each, for as long as that pays.
class PeakSearch {
public:
    static constexpr Index maxPeaks = 16;

    TL_HOST_DEVICE PeakSearch(const Workspace& w, const Cluster& cluster)
        : m_tracks(w.tracks), m_cuts(w.cuts->vertex), m_cluster(cluster) {}

    /// Labels the cluster's tracks, and calls found(label) for each vertex.
    template <class Found>
    TL_HOST_DEVICE void run(const Found& found) const {
        Peaks peaks;
        peaks.count = 0;
        for (;;) {
            m_cluster.sum<0>([&](Index track, auto&) { m_tracks.cost[track] = nearest(peaks, track).cost; });
            Warp::synchronise();
            Peaks more = peaks;
            if (peaks.count == maxPeaks || !addBestPeak(more))
                break;
            refit(more);
            if (netGain(more) < m_cuts.peakMinGain)
                break;
            peaks = more;
        }
        const std::uint32_t vertices = joinClosePeaks(peaks);
        m_cluster.sum<0>([&](Index track, auto&) {
            const Index peak = nearest(peaks, track).peak;
            m_tracks.label[track] = peak == noIndex ? noIndex : peaks.label[peak];
        });
        forEachBit(vertices, 0, [&](Index peak) { found(peaks.label[peak]); });
    }

private:
    struct Peaks {
        Index count;
        float z[maxPeaks];
        Index label[maxPeaks];
    };

    struct Choice {
        Index peak; ///< noIndex for an outlier
        float cost;
    };

    TL_HOST_DEVICE float chi2(Index track, float z) const {
        return square(m_tracks.z[track] - z) * m_tracks.weight[track];
    }

    TL_HOST_DEVICE Choice nearest(const Peaks& peaks, Index track) const {
        Choice best{noIndex, m_tracks.worth[track]};
        for (Index peak = 0; peak < peaks.count; ++peak) {
            const float cost = chi2(track, peaks.z[peak]);
            best = cost < best.cost ? Choice{peak, cost} : best;
        }
        return best;
    }

    /// Tries the z of each track; in a large cluster, that of the costliest in each small group.
    TL_HOST_DEVICE bool addBestPeak(Peaks& peaks) const {
        constexpr Index largestGroup = 6;
        const Index first = m_cluster.first();
        const Index end = m_cluster.end();
        const Index group = lesser((end - first - 1) / 32 + 1, largestGroup);
        const auto costOf = [&](Index track) { return m_cluster.holds(track) ? m_tracks.cost[track] : -1.0F; };
        const Bid best = Warp::least(0, (end - first - 1) / group + 1, [&](Index k) {
            const Index start = first + k * group;
            Index seed = start;
            for (Index track = start + 1; track < lesser(start + group, end); ++track)
                seed = costOf(track) > costOf(seed) ? track : seed;
            const float z = m_tracks.z[seed];
            float gain = 0;
            for (Index track = first; track < end; ++track)
                gain += greater(0.0F, costOf(track) - chi2(track, z));
            return m_cluster.holds(seed) ? Bid{~bitsAs<std::uint32_t>(gain)} << 32 | seed : noBid;
        });
        Warp::synchronise();
        const Index label = 2 * bidder(best);
        for (Index peak = 0; peak < peaks.count; ++peak) {
            if (peaks.label[peak] == label)
                return false;
        }
        peaks.z[peaks.count] = m_tracks.z[bidder(best)];
        peaks.label[peaks.count++] = label;
        return true;
    }

    /// Lloyd's algorithm: the last peak, and each within eps of it, moves to the weighted mean of the tracks that chose
    /// it.
    TL_HOST_DEVICE void refit(Peaks& peaks) const {
        constexpr int rounds = 3;
        for (int round = 0; round < rounds; ++round) {
            m_cluster.sum<0>([&](Index track, auto&) { m_tracks.peak[track] = nearest(peaks, track).peak; });
            bool moved = false;
            for (Index peak = 0; peak < peaks.count; ++peak) {
                if (std::fabs(peaks.z[peak] - peaks.z[peaks.count - 1]) > m_cuts.eps)
                    continue;
                const auto mean = m_cluster.sum<2>([&](Index track, auto& sums) {
                    if (m_tracks.peak[track] == peak)
                        m_cluster.addWeighted(track, sums[0], sums[1]);
                });
                const float z = mean[0] > 0 ? static_cast<float>(mean[1] / mean[0]) : peaks.z[peak];
                moved |= z != peaks.z[peak];
                peaks.z[peak] = z;
            }
            if (!moved)
                break;
        }
    }

    /// What the last peak saves. Halving a true vertex saves some χ² for each track, so those that it takes from
    /// other peaks are charged for.
    TL_HOST_DEVICE double netGain(const Peaks& peaks) const {
        return m_cluster.sum<1>([&](Index track, auto& sums) {
            const Choice choice = nearest(peaks, track);
            const bool taken = choice.peak == peaks.count - 1 && m_tracks.cost[track] < m_tracks.worth[track];
            sums[0] += m_tracks.cost[track] - choice.cost - (taken ? m_cuts.peakTransferChi2 : 0);
        })[0];
    }

    /// The tracks of one busy collision can make two peaks. So a peak takes the label of the nearest earlier vertex
    /// within peakMinDistance. Returns a bit for each peak that keeps its own.
    TL_HOST_DEVICE std::uint32_t joinClosePeaks(Peaks& peaks) const {
        std::uint32_t vertices = 0;
        for (Index peak = 0; peak < peaks.count; ++peak) {
            Index owner = peak;
            auto least = static_cast<float>(m_cuts.peakMinDistance);
            forEachBit(vertices, 0, [&](Index vertex) {
                const float distance = std::fabs(peaks.z[peak] - peaks.z[vertex]);
                owner = distance < least ? vertex : owner;
                least = lesser(least, distance);
            });
            peaks.label[peak] = peaks.label[owner];
            vertices |= owner == peak ? 1U << peak : 0;
        }
        return vertices;
    }

    const TrackArrays& m_tracks;
    const VertexParameters& m_cuts;
    const Cluster& m_cluster;
};

} // namespace tracklens
