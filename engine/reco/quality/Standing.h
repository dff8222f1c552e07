#pragma once

// Cleaning alternates two kinds of step. In one, tracks place bids on what they share; in the next, each reads the
// winning bids and changes only its own quality. So every decision rests on a snapshot, whatever the order of work.

#include "engine/reco/Workspace.h"

namespace tracklens {

/// A smaller |TIP| wins, then the earlier track; tracks are in an order given by their hits.
TL_HOST_DEVICE inline Bid tipBid(const TrackArrays& tracks, Index track) {
    return Bid{bitsAs<std::uint32_t>(std::fabs(tracks.fit[track].helix.tip))} << trackBits | track;
}

/// A higher quality wins, then as tipBid.
TL_HOST_DEVICE inline Bid qualityBid(const TrackArrays& tracks, Index track) {
    const auto shortfall = static_cast<Bid>(Quality::HighPurity) - static_cast<Bid>(tracks.state[track].quality);
    return shortfall << 61 | tipBid(tracks, track);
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
    const Index count = tracks.state[track].hitCount;
    for (Index k = 0; k < count; ++k)
        visit(tracks.hitsOf(track)[k]);
}

template <class Visit>
TL_HOST_DEVICE void forEachCellOf(const TrackArrays& tracks, Index track, const Visit& visit) {
    const Index count = tracks.state[track].layerCount - 1;
    for (Index k = 0; k < count; ++k)
        visit(tracks.cellsOf(track)[k]);
}

} // namespace tracklens
