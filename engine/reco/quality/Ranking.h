#pragma once

// Cleaning alternates two kinds of step. In one, each track takes the atomic minimum of its key on what it shares; in
// the next, each reads those minima and changes only its own quality. So every decision rests on a snapshot, whatever
// the order of work.

#include "engine/backend/IndexLists.h"
#include "engine/reco/quality/QualityArrays.h"

namespace tracklens {

/// 31 bits, of which fewer win: the length, and then twice the negative log-likelihood per degree of freedom, with the
/// beam spot as a hit. That counts wide errors against a track, since chance hits fit a soft one more easily.
TL_HOST_DEVICE inline std::uint32_t rankByFit(const TrackFit& fit, Index layerCount) {
    constexpr float leastTipVariance = 1e-6F;
    const auto ndof = static_cast<float>(2 * fit.hitCount - 5);
    const float cost = (fit.chi2 * ndof + square(fit.helix.tip) / fit.covariance.tip) / (ndof + 1) +
                       logarithm(1 + fit.covariance.tip / leastTipVariance);
    // 5 bits of length, over the top 26 of a float that is not negative.
    return (maxLayersOnTrack - layerCount) << 26 | bitsAs<std::uint32_t>(cost) >> 5;
}

/// That with rankByChi2; else χ² with compareAllParameters; else |TIP|.
TL_HOST_DEVICE inline std::uint32_t rankOf(const TrackFit& fit, Index layerCount, const CleaningCuts& cuts) {
    if (cuts.rankByChi2)
        return rankByFit(fit, layerCount);
    return bitsAs<std::uint32_t>(std::fabs(cuts.allParameters ? fit.chi2 : fit.helix.tip));
}

/// The rank decides, then the earlier track; tracks are in an order given by their hits.
TL_HOST_DEVICE inline MinKey rankKey(const QualityWorkspace& w, Index track) {
    return MinKey{w.quality.rank[track]} << trackBits | track;
}

/// A higher quality wins, then as rankKey.
TL_HOST_DEVICE inline MinKey qualityKey(const QualityWorkspace& w, Index track) {
    const auto shortfall =
        static_cast<MinKey>(Quality::HighPurity) - static_cast<MinKey>(w.tracks.state[track].quality);
    return shortfall << 61 | rankKey(w, track);
}

// Their names in release 0.1.
inline constexpr auto& rankBid = rankKey;
inline constexpr auto& qualityBid = qualityKey;

/// Lowers a track to `quality` if it is above it and `winner` is another track's key.
TL_HOST_DEVICE inline void demote(const QualityWorkspace& w, Index track, Quality quality, Verdict verdict,
                                  MinKey winner) {
    TrackState& state = w.tracks.state[track];
    if (winner == noKey || indexIn(winner) == track || state.quality <= quality)
        return;
    state.quality = quality;
    state.verdict = verdict;
    w.quality.rival[track] = indexIn(winner);
}

template <class Visit>
TL_HOST_DEVICE void forEachHitOf(const NtupletArrays& tracks, Index track, const Visit& visit) {
    forEachOf(tracks.hitsOf(track), tracks.state[track].hitCount, visit);
}

template <class Visit>
TL_HOST_DEVICE void forEachCellOf(const NtupletArrays& tracks, Index track, const Visit& visit) {
    forEachOf(tracks.cellsOf(track), tracks.state[track].layerCount - 1, visit);
}

template <class ValueOf>
TL_HOST_DEVICE auto leastOnHits(const NtupletArrays& tracks, Index track, const ValueOf& valueOf) {
    return leastOf(tracks.hitsOf(track), tracks.state[track].hitCount, valueOf);
}

template <class ValueOf>
TL_HOST_DEVICE auto leastOnCells(const NtupletArrays& tracks, Index track, const ValueOf& valueOf) {
    return leastOf(tracks.cellsOf(track), tracks.state[track].layerCount - 1, valueOf);
}

} // namespace tracklens
