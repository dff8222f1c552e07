#pragma once

#include "engine/reco/vertices/Cluster.h"

namespace tracklens {

/// Finds several vertices in one cluster. A track costs its χ² to the nearest vertex, but never more than its
/// `worth`, so outliers pull on nothing. Vertices are added one by one, where they lower the cost most, and all are
/// refitted after each, for as long as that pays.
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
        m_cluster.sum<0>([&](Index track, auto&) {
            const Index peak = nearest(peaks, track).peak;
            m_tracks.label[track] = peak == noIndex ? noIndex : peaks.label[peak];
        });
        for (Index peak = 0; peak < peaks.count; ++peak)
            found(peaks.label[peak]);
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

    /// Tries the z of every track, for the tracks within eps of it.
    TL_HOST_DEVICE bool addBestPeak(Peaks& peaks) const {
        const auto eps = static_cast<float>(m_cuts.eps);
        const Bid best = Warp::least(m_cluster.first(), m_cluster.end(), [&](Index seed) {
            if (!m_cluster.holds(seed))
                return noBid;
            const float z = m_tracks.z[seed];
            Index track = seed;
            while (track > m_cluster.first() && z - m_tracks.z[track - 1] <= eps)
                --track;
            float gain = 0;
            for (; track < m_cluster.end() && m_tracks.z[track] - z <= eps; ++track)
                gain += m_cluster.holds(track) ? greater(m_tracks.cost[track] - chi2(track, z), 0.0F) : 0;
            return Bid{~bitsAs<std::uint32_t>(gain)} << 32 | seed;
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

    /// Lloyd's algorithm: each peak moves to the weighted mean of the tracks that chose it.
    TL_HOST_DEVICE void refit(Peaks& peaks) const {
        constexpr int rounds = 3;
        for (int round = 0; round < rounds; ++round) {
            m_cluster.sum<0>([&](Index track, auto&) { m_tracks.peak[track] = nearest(peaks, track).peak; });
            bool moved = false;
            for (Index peak = 0; peak < peaks.count; ++peak) {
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

    const TrackArrays& m_tracks;
    const VertexParameters& m_cuts;
    const Cluster& m_cluster;
};

} // namespace tracklens
