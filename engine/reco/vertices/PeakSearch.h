#pragma once

#include "engine/reco/vertices/Cluster.h"

namespace tracklens {

/// Finds several vertices in one cluster. A track costs its χ² to the nearest vertex, but never more than its
/// `worth`, so outliers pull on nothing. Vertices are added one by one, where they lower the cost most, and those
/// nearby are refitted after each, for as long as that pays.
/// A Crew works on it, and all its members know the number of peaks. Sums need a fixed order, so each is one warp's.
class PeakSearch {
public:
    TL_HOST_DEVICE PeakSearch(const VertexWorkspace& w, const Cluster& cluster)
        : m_arrays(w.vertices), m_cuts(w.cuts->vertex), m_cluster(cluster) {
        const auto [first, end] = whole();
        Pad* const pad = Crew::scratchpad<Pad>();
        if (pad && end - first <= Pad::mostTracks) {
            Crew::share(first, end,
                        [&](Index position) { pad->tracks[position - whole().first] = m_tracks[position]; });
            m_tracks = pad->tracks - first;
            m_peakOf = pad->peakOf - first;
            m_gain = pad->gain - first;
            Crew::synchronise();
        }
        forEachTrack(whole(), [&](Index track, const PeakTrack&) { m_peakOf[track] = noIndex; });
        const auto trackCount = sumOver<1>(whole(), [](Index, const PeakTrack&, auto& sums) { sums[0] += 1; })[0];
        // Each peak starts from a track of its own, so a slot for each track is always enough. One member
        // reserves them, and least() broadcasts their place.
        m_slots = w.vertices.peaks + Crew::least(0, 1, [&](Index) -> std::uint64_t {
                      return fetchAdd(w.summary->vertices.peakSlots, static_cast<Index>(trackCount));
                  });
        m_peaks = pad ? pad->peaks : m_slots;
    }

    /// Labels the cluster's tracks. Then one warp calls found(part of the cluster, label) for each vertex.
    template <class Found>
    TL_HOST_DEVICE void run(const Found& found) {
        for (Range stale{-INFINITY, INFINITY}; addBestPeak(stale);) {
            const Span touched = refit();
            if (netGain(touched) < m_cuts.peakMinGain) {
                undo();
                break;
            }
            stale = keep(touched);
        }
        Crew::synchronise();
        Crew::shareAmongWarps(0, 1, [&](Index) { joinClosePeaks(); });
        Crew::synchronise();
        forEachTrack(whole(), [&](Index track, const PeakTrack&) {
            const Index peak = m_peakOf[track];
            m_arrays.label[track] = peak == noIndex ? noIndex : labelOf(peak);
            if (peak == noIndex)
                return;
            fetchMin(m_arrays.reachBelow[labelOf(peak) / 2], track);
            fetchMin(m_arrays.reachAbove[labelOf(peak) / 2], ~track);
        });
        Crew::synchronise();
        Crew::shareAmongWarps(0, m_count, [&](Index peak) {
            const Index seed = m_peaks[peak].seed;
            if (m_peaks[peak].vertex == peak)
                found(m_cluster.part(loadShared(m_arrays.reachBelow[seed]), ~loadShared(m_arrays.reachAbove[seed]) + 1),
                      labelOf(peak));
        });
    }

private:
    /// The GPU's shared memory for what the search writes. These sizes make 43 KiB, of the 48 that a kernel may
    /// declare. A larger cluster, and more peaks, use the arrays in global memory.
    struct Pad {
        static constexpr Index mostTracks = 1792;
        static constexpr Index mostPeaks = 64;
        PeakTrack tracks[mostTracks];
        Index peakOf[mostTracks];
        float gain[mostTracks];
        VertexPeak peaks[mostPeaks];
    };

    /// A stretch of z; at first it is empty.
    struct Range {
        float low = INFINITY;
        float high = -INFINITY;

        TL_HOST_DEVICE void include(Range other) { *this = {lesser(low, other.low), greater(high, other.high)}; }
        TL_HOST_DEVICE void include(float z) { include({z, z}); }
        TL_HOST_DEVICE float closestTo(float z) const { return lesser(greater(z, low), high); }

        /// Covers the ranges of all members.
        TL_HOST_DEVICE Range merged() const {
            const auto least = Crew::leastOfMembers(std::array{orderedBits(low), ~orderedBits(high)});
            return {fromOrderedBits(least[0]), fromOrderedBits(~least[1])};
        }
    };

    /// The same for positions.
    struct Span {
        Index first = noIndex;
        Index end = 0;

        TL_HOST_DEVICE void include(Index track) { *this = {lesser(first, track), greater(end, track + 1)}; }

        TL_HOST_DEVICE Span merged() const {
            const auto least = Crew::leastOfMembers(std::array{first, ~end});
            return {lesser(least[0], ~least[1]), ~least[1]};
        }
    };

    TL_HOST_DEVICE Span whole() const { return {m_cluster.first(), m_cluster.end()}; }

    /// A track of another cluster has a cost of −1.
    TL_HOST_DEVICE PeakTrack trackAt(std::size_t position) const {
#ifdef __CUDA_ARCH__
        const PeakTrack track = m_tracks[position];
#else
        const PeakTrack& track = m_tracks[position]; // another thread may be writing its cost
#endif
        return {track.z, track.weight, track.root, track.root == m_cluster.root() ? track.cost : -1};
    }

    template <class Visit>
    TL_HOST_DEVICE void forEachTrack(Span span, const Visit& visit) const {
        Crew::share(span.first, span.end, [&](Index position) {
            if (const PeakTrack track = trackAt(position); track.root == m_cluster.root())
                visit(position, track);
        });
    }

    /// The span of the tracks for which test(position, track) holds.
    template <class Test>
    TL_HOST_DEVICE Span spanOf(const Test& test) const {
        Span span;
        forEachTrack(whole(), [&](Index position, const PeakTrack& track) {
            if (test(position, track))
                span.include(position);
        });
        return span.merged();
    }

    template <std::size_t Size, class Add>
    TL_HOST_DEVICE std::array<double, Size> sumOver(Span span, const Add& add) const {
        const Cluster part = m_cluster.part(span.first, span.end);
        return Warp::sum<Size>(part.first(), part.end(), [&](Index position, auto& sums) {
            if (const PeakTrack track = trackAt(position); track.root == m_cluster.root())
                add(position, track, sums);
        });
    }

    /// Even, as in Cluster, and unlike that of any other cluster's vertex.
    TL_HOST_DEVICE Index labelOf(Index peak) const { return 2 * m_peaks[m_peaks[peak].vertex].seed; }

    TL_HOST_DEVICE float presentCost(Index position, const PeakTrack& track) const {
        const Index peak = m_peakOf[position];
        return peak == noIndex ? m_arrays.worth[position] : track.chi2(m_peaks[peak].z);
    }

    /// Each track chooses the peak that costs it least, or none. Only those within reach of `changed` can choose
    /// anew; it returns their span.
    TL_HOST_DEVICE Span assign(Range changed) const {
        return spanOf([&](Index position, const PeakTrack& track) {
            float least = m_arrays.worth[position];
            if (track.chi2(changed.closestTo(track.z)) >= least)
                return false;
            Index chosen = noIndex;
            TL_UNROLL_ON_GPU(4)
            for (Index peak = 0; peak < m_count; ++peak) {
                const float cost = track.chi2(m_peaks[peak].z);
                chosen = cost < least ? peak : chosen;
                least = cost < least ? cost : least;
            }
            m_peakOf[position] = chosen;
            return true;
        });
    }

    /// Makes the present peaks the ones that the next is measured against. Returns where that changes any gain.
    TL_HOST_DEVICE Range keep(Span touched) {
        Range stale;
        Crew::synchronise();
        forEachTrack(touched, [&](Index position, const PeakTrack& track) {
            const float cost = presentCost(position, track);
            if (cost == track.cost)
                return;
            m_tracks[position].cost = cost;
            const float reach = roundingMargin * std::sqrt(greater(cost, track.cost) * m_arrays.variance[position]);
            stale.include({track.z - reach, track.z + reach});
            const Span group = groupAt((position - m_cluster.first()) / groupSize()); // its costliest may change
            stale.include({m_arrays.z[group.first], m_arrays.z[group.end - 1]});
        });
        Crew::share(0, m_count, [&](Index peak) { m_peaks[peak].keptZ = m_peaks[peak].z; });
        m_changed = {};
        return stale.merged();
    }

    /// Goes back to the peaks that were kept.
    TL_HOST_DEVICE void undo() {
        Crew::synchronise();
        Crew::share(0, --m_count, [&](Index peak) { m_peaks[peak].z = m_peaks[peak].keptZ; });
        Crew::synchronise();
        assign(m_changed);
    }

    /// A peak is tried at the z of each track; in a large cluster, at that of the costliest in each small group.
    /// The time goes as groups times tracks, so groups grow to keep their number at 32, until they have six tracks.
    TL_HOST_DEVICE Index groupSize() const {
        constexpr Index largestGroup = 6;
        return lesser((m_cluster.end() - m_cluster.first() - 1) / 32 + 1, largestGroup);
    }

    TL_HOST_DEVICE Span groupAt(Index number) const {
        const Index first = m_cluster.first() + number * groupSize();
        return {first, lesser(first + groupSize(), m_cluster.end())};
    }

    /// The track at which a peak would save most. Only the gains in `stale` are measured anew.
    TL_HOST_DEVICE Index bestSeed(Range stale) const {
        const Span inReach =
            spanOf([&](Index, const PeakTrack& track) { return track.chi2(stale.closestTo(track.z)) < track.cost; });
        return indexIn(Crew::least(0, (m_cluster.end() - m_cluster.first() - 1) / groupSize() + 1, [&](Index number) {
            Index seed = noIndex;
            PeakTrack costliest{0, 0, 0, -1};
            const Span group = groupAt(number);
            TL_UNROLL_ON_GPU(1)
            for (Index position = group.first; position < group.end; ++position) {
                const PeakTrack track = trackAt(position);
                seed = track.cost > costliest.cost ? position : seed;
                costliest = track.cost > costliest.cost ? track : costliest;
            }
            if (seed == noIndex)
                return noKey;
            if (costliest.z >= stale.low && costliest.z <= stale.high) {
                float gain = 0;
                TL_UNROLL_ON_GPU(8)
                for (std::size_t position = inReach.first; position < inReach.end; ++position) {
                    const PeakTrack track = trackAt(position);
                    gain += greater(0.0F, track.cost - track.chi2(costliest.z));
                }
                m_gain[seed] = gain;
            }
            // The gain is in the high half: the largest has the least key, and the lower track wins a tie.
            return MinKey{~orderedBits(m_gain[seed])} << 32 | seed;
        }));
    }

    /// False if a peak has started from the best track before.
    TL_HOST_DEVICE bool addBestPeak(Range stale) {
        const Index best = bestSeed(stale);
        if (Warp::least(0, m_count, [&](Index peak) -> std::uint64_t { return m_peaks[peak].seed != best; }) == 0)
            return false;
        if (m_count == Pad::mostPeaks) {
            Crew::share(0, m_count, [&](Index peak) { m_slots[peak] = m_peaks[peak]; });
            m_peaks = m_slots;
        }
        const float z = m_arrays.z[best];
        if (Crew::leads())
            m_peaks[m_count] = {z, z, best, m_count};
        ++m_count;
        m_changed.include(z);
        Crew::synchronise();
        return true;
    }

    /// Lloyd's algorithm: the last peak, and each within eps of it, moves to the weighted mean of the tracks that chose
    /// it. Returns the span of the tracks whose cost may have changed.
    TL_HOST_DEVICE Span refit() {
        constexpr int rounds = 3;
        const double eps = m_cuts.eps;
        TL_UNROLL_ON_GPU(1)
        for (int round = 0;; ++round) {
            const float newest = m_peaks[m_count - 1].z;
            Range near = m_changed;
            near.include(
                {newest - roundingMargin * static_cast<float>(eps), newest + roundingMargin * static_cast<float>(eps)});
            const Span touched = assign(near);
            if (round == rounds)
                return touched;
            Range moved;
            Crew::shareAmongWarps(0, m_count, [&](Index peak) {
                if (std::fabs(m_peaks[peak].z - newest) <= eps)
                    moved.include(moveToMean(peak, touched));
            });
            moved = moved.merged();
            if (moved.low > moved.high)
                return touched;
            m_changed.include(moved);
        }
    }

    /// A warp's work. Returns the stretch that the peak has moved over.
    TL_HOST_DEVICE Range moveToMean(Index peak, Span tracks) const {
        const float before = m_peaks[peak].z;
        const auto mean = sumOver<2>(tracks, [&](Index position, const PeakTrack& track, auto& sums) {
            if (m_peakOf[position] != peak)
                return;
            sums[0] += track.weight;
            sums[1] += double{track.weight} * track.z;
        });
        const float z = mean[0] > 0 ? static_cast<float>(mean[1] / mean[0]) : before;
        Warp::synchronise();
        if (Warp::leads())
            m_peaks[peak].z = z;
        return z == before ? Range{} : Range{lesser(z, before), greater(z, before)};
    }

    /// What the last peak saves. Halving a true vertex saves some χ² for each track, so those that it takes from
    /// other peaks are charged for.
    TL_HOST_DEVICE double netGain(Span touched) const {
        const double transferChi2 = m_cuts.peakTransferChi2;
        return sumOver<1>(touched, [&](Index position, const PeakTrack& track, auto& sums) {
            const bool taken = m_peakOf[position] == m_count - 1 && track.cost < m_arrays.worth[position];
            sums[0] += track.cost - presentCost(position, track) - (taken ? transferChi2 : 0);
        })[0];
    }

    /// The search can split a vertex that has many tracks. So a peak joins the nearest earlier vertex within
    /// peakMinDistance.
    TL_HOST_DEVICE void joinClosePeaks() const {
        const auto limit = static_cast<float>(m_cuts.peakMinDistance);
        for (Index peak = 1; peak < m_count; ++peak) {
            const MinKey nearest = Warp::least(0, peak, [&](Index earlier) {
                const float distance = std::fabs(m_peaks[peak].z - m_peaks[earlier].z);
                const bool joins = distance < limit && m_peaks[earlier].vertex == earlier;
                // Floats that are not negative are in the order of their bits.
                return joins ? MinKey{bitsAs<std::uint32_t>(distance)} << 32 | earlier : noKey;
            });
            if (Warp::leads() && nearest != noKey)
                m_peaks[peak].vertex = indexIn(nearest);
            Warp::synchronise();
        }
    }

    /// Widens a range of z, so that rounding leaves out no track at its edge.
    static constexpr float roundingMargin = 1.001F;

    const VertexArrays& m_arrays;
    const VertexParameters& m_cuts;
    const Cluster& m_cluster;
    // By position.
    PeakTrack* m_tracks = m_arrays.peakTracks;
    Index* m_peakOf = m_arrays.peak;
    float* m_gain = m_arrays.gain;
    VertexPeak* m_slots;
    VertexPeak* m_peaks;
    Index m_count = 0;
    Range m_changed; ///< covers each place that a peak has left or taken since keep()
};

} // namespace tracklens
