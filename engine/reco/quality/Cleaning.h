#pragma once

#include "engine/reco/ntuplets/FindNtuplets.h"
#include "engine/reco/quality/Classify.h"

namespace tracklens {

enum class Shared : std::uint8_t { Cell, Hit };

/// Of two compatible tracks that share a cell or a hit, the better challenges the worse. Their cot θ differ by at
/// most √(2·χ²) times the larger error, so each entry sweeps only that far by its own error, and judges for both.
template <Shared What>
struct ChallengeDuplicates {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index place) const {
        const TrackArrays& tracks = w.tracks;
        const HitEntry own = tracks.entries[place];
        if (What == Shared::Cell && own.cell == noIndex)
            return;
        const Index first = w.hits.entryOffsets[own.hit];
        const Index end = w.hits.entryOffsets[own.hit + 1];
        if (end - first < 2 || tracks.state[own.track].quality <= w.cuts->cleaning.rejected)
            return;
        const float reach2 = w.cuts->cleaning.duplicateChi2 * (2 * tracks.fit[own.track].covariance.cotTheta);
        const auto sweep = [&](Index otherPlace) {
            const HitEntry other = tracks.entries[otherPlace];
            if (square(other.cotTheta - own.cotTheta) > reach2)
                return false;
            if (What == Shared::Hit || other.cell == own.cell)
                judge(own.track, other.track);
            return true;
        };
        for (Index other = place + 1; other < end && sweep(other); ++other) {
        }
        for (Index other = place; other > first && sweep(other - 1); --other) {
        }
    }

private:
    TL_HOST_DEVICE void judge(Index a, Index b) const {
        const TrackArrays& tracks = w.tracks;
        const CleaningCuts& cuts = w.cuts->cleaning;
        const TrackFit& fitA = tracks.fit[a];
        const TrackFit& fitB = tracks.fit[b];
        const bool compatible = (square(fitA.helix.cotTheta - fitB.helix.cotTheta) <=
                                 cuts.duplicateChi2 * (fitA.covariance.cotTheta + fitB.covariance.cotTheta)) &
                                (square(fitA.helix.qOverPt - fitB.helix.qOverPt) <=
                                 cuts.duplicateChi2 * (fitA.covariance.qOverPt + fitB.covariance.qOverPt));
        if (!(compatible & (tracks.state[b].quality > cuts.rejected)))
            return;
        const Bid bidA = qualityBid(tracks, a);
        const Bid bidB = qualityBid(tracks, b);
        const int longer =
            What == Shared::Hit && !cuts.rankByChi2 ? tracks.state[a].layerCount - tracks.state[b].layerCount : 0;
        const bool aWins = longer != 0 ? longer > 0 : bidA < bidB;
        fetchMin(tracks.challenger[aWins ? b : a], aWins ? bidA : bidB);
    }
};

struct RemoveDuplicatesOnCells {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const TrackArrays& tracks = w.tracks;
        demote(tracks, track, w.cuts->cleaning.rejected, Verdict::DuplicateOnCell, tracks.challenger[track]);
        tracks.challenger[track] = noBid;
        if (tracks.state[track].quality <= Quality::Loose)
            return;
        const Bid bid = qualityBid(tracks, track);
        forEachCellOf(tracks, track, [&](Index cell) { fetchMin(w.cells.record[cell].bestTrack, bid); });
    }
};

struct KeepBestOnCells {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (w.tracks.state[track].quality <= Quality::Loose)
            return;
        const Bid best = leastOnCells(w.tracks, track, [&](Index cell) { return w.cells.record[cell].bestTrack; });
        demote(w.tracks, track, Quality::Loose, Verdict::WorseOnCell, best);
    }
};

struct RemoveDuplicatesOnHits {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const TrackArrays& tracks = w.tracks;
        demote(tracks, track, w.cuts->cleaning.rejected, Verdict::DuplicateOnHit, tracks.challenger[track]);
        const TrackState state = tracks.state[track];
        if (state.quality == Quality::HighPurity && state.layerCount >= 4) {
            const Bid bid = lengthBid(state.layerCount, track);
            forEachHitOf(tracks, track, [&](Index hit) { fetchMin(w.hits.longestPure[hit], bid); });
        }
    }
};

/// The shared-hit cleaner, and the bids for the triplet cleaner.
struct RemoveShorterOnHits {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const TrackArrays& tracks = w.tracks;
        const CleaningCuts& cuts = w.cuts->cleaning;
        const TrackState& state = tracks.state[track];
        if (state.quality < Quality::Loose)
            return;
        const bool mayShareFirst = state.layerCount > cuts.minHitsForSharing;
        const Bid longest = leastOnHits(tracks, track, [&](Index hit) {
            const Bid bid = w.hits.longestPure[hit];
            return mayShareFirst && w.layers[w.hits.layer[hit]].isFirstBarrel ? noBid : bid;
        });
        if (lengthOf(longest) > state.layerCount)
            demote(tracks, track, cuts.rejected, Verdict::ShorterOnHit, longest);

        if (state.quality < (cuts.simpleTripletCleaner ? Quality::Loose : Quality::Strict))
            return;
        const Bid bid = cuts.rankByChi2 ? qualityBid(tracks, track) : rankBid(tracks, track);
        const bool isLong = state.layerCount > 3 && state.quality > Quality::Strict;
        forEachHitOf(tracks, track, [&](Index hit) {
            fetchMin(w.hits.bestRanked[hit], bid);
            if (isLong)
                storeShared(w.hits.hasLongTrack[hit], 1);
        });
    }
};

/// Gives Summary::quality.
struct CountQualities {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const { count(w.tracks.state[track].quality, counts); }

    TL_HOST_DEVICE static void count(Quality quality, Counts& counts) {
        counts[0] += quality >= Quality::Loose;
        counts[1] += quality >= Quality::Strict;
        counts[2] += quality >= Quality::HighPurity;
    }
};

struct CleanTriplets {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        const bool simple = w.cuts->cleaning.simpleTripletCleaner;
        const TrackState& state = w.tracks.state[track];
        if (state.quality > Quality::Loose && (!simple || state.layerCount == 3)) {
            const Bid closest = leastOnHits(w.tracks, track, [&](Index hit) {
                const Bid bid = w.hits.bestRanked[hit];
                return w.hits.hasLongTrack[hit] && !simple ? noBid : bid;
            });
            demote(w.tracks, track, Quality::Loose, Verdict::TripletOnHit, closest);
        }
        CountQualities::count(state.quality, counts);
    }
};

template <class Backend>
void classifyAndClean(Backend& backend, const Workspace& w, bool cleanSharedHits) {
    backend.forEach(w.allTracks(), Classify{w});
    backend.forEach(w.allEntries(), ChallengeDuplicates<Shared::Cell>{w});
    backend.forEach(w.allTracks(), RemoveDuplicatesOnCells{w});
    backend.forEach(w.allTracks(), KeepBestOnCells{w});
    if (!cleanSharedHits)
        return backend.sum(w.allTracks(), &w.summary->quality, CountQualities{w});
    backend.forEach(w.allEntries(), ChallengeDuplicates<Shared::Hit>{w});
    backend.forEach(w.allTracks(), RemoveDuplicatesOnHits{w});
    backend.forEach(w.allTracks(), RemoveShorterOnHits{w});
    backend.sum(w.allTracks(), &w.summary->quality, CleanTriplets{w});
}

} // namespace tracklens
