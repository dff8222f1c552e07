#pragma once

// Cleaning alternates two kinds of step. In one, tracks place bids on what they share; in the next, each reads the
// winning bids and changes only its own quality. So every decision rests on a snapshot, whatever the order of work.

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

/// 31 bits, of which fewer win: |TIP|. With rankByChi2 it is the length, and then twice the negative log-likelihood
/// per degree of freedom, with the beam spot as a hit. That counts wide errors against a track, since chance hits
/// fit a soft one more easily.
TL_HOST_DEVICE inline std::uint32_t rankOf(const TrackFit& fit, Index layerCount, const CleaningCuts& cuts) {
    if (!cuts.rankByChi2)
        return bitsAs<std::uint32_t>(std::fabs(fit.helix.tip));
    constexpr float leastTipVariance = 1e-6F;
    const auto ndof = static_cast<float>(2 * fit.hitCount - 5);
    const float flaw = (fit.chi2 * ndof + square(fit.helix.tip) / fit.covariance.tip) / (ndof + 1) +
                       logarithm(1 + fit.covariance.tip / leastTipVariance);
    return (maxLayersOnTrack - layerCount) << 26 | bitsAs<std::uint32_t>(flaw) >> 5;
}

/// The rank decides, then the earlier track; tracks are in an order given by their hits.
TL_HOST_DEVICE inline Bid rankBid(const TrackArrays& tracks, Index track) {
    return Bid{tracks.rank[track]} << trackBits | track;
}

/// A higher quality wins, then as rankBid.
TL_HOST_DEVICE inline Bid qualityBid(const TrackArrays& tracks, Index track) {
    const auto shortfall = static_cast<Bid>(Quality::HighPurity) - static_cast<Bid>(tracks.state[track].quality);
    return shortfall << 61 | rankBid(tracks, track);
}

/// Lowers a track to `quality` if it is above it and `winner` is another track's bid.
TL_HOST_DEVICE inline void demote(const TrackArrays& tracks, Index track, Quality quality, Verdict verdict,
                                  Bid winner) {
    TrackState& state = tracks.state[track];
    if (winner == noBid || bidder(winner) == track || state.quality <= quality)
        return;
    state.quality = quality;
    state.verdict = verdict;
    tracks.rival[track] = bidder(winner);
}

template <class Visit>
TL_HOST_DEVICE void forEachHitOf(const TrackArrays& tracks, Index track, const Visit& visit) {
    forEachOf(tracks.hitsOf(track), tracks.state[track].hitCount, visit);
}

template <class Visit>
TL_HOST_DEVICE void forEachCellOf(const TrackArrays& tracks, Index track, const Visit& visit) {
    forEachOf(tracks.cellsOf(track), tracks.state[track].layerCount - 1, visit);
}

template <class ValueOf>
TL_HOST_DEVICE auto leastOnHits(const TrackArrays& tracks, Index track, const ValueOf& valueOf) {
    return leastOf(tracks.hitsOf(track), tracks.state[track].hitCount, valueOf);
}

template <class ValueOf>
TL_HOST_DEVICE auto leastOnCells(const TrackArrays& tracks, Index track, const ValueOf& valueOf) {
    return leastOf(tracks.cellsOf(track), tracks.state[track].layerCount - 1, valueOf);
}

} // namespace tracklens
