#pragma once

// Greedy ambiguity resolution: hits go to the best-scored tracks first. In each round every undecided track claims its
// free hits, and one that is the best on all of them keeps them. As far as claimRounds suffice, that gives what going
// through the tracks one by one would give.

#include "engine/reco/quality/Cleaning.h"
#include "engine/reco/selector/ScoreTracks.h"

namespace tracklens {

/// A track that is still undecided after these has lost a hit to a better one in each, and is given up.
inline constexpr Index claimRounds = 6;
static_assert(claimRounds <= 8, "claimKey has three bits for the round");

/// A track that fails it is a duplicate.
template <class Visitor>
TL_HOST_DEVICE void visitSharedHitsCut(Index takenHits, const SelectorCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.sharedHits, static_cast<float>(takenHits), "hits that went to better tracks");
}

/// A later round's claim replaces an earlier one.
TL_HOST_DEVICE inline MinKey claimKey(const QualityWorkspace& w, Index track, Index round) {
    return MinKey{claimRounds - 1 - round} << 61 | rankKey(w, track);
}

/// Demotes a track that has lost too many hits, in favour of the best of their owners. True if it did.
TL_HOST_DEVICE inline bool yieldsToOwners(const QualityWorkspace& w, Index track) {
    Index taken = 0;
    MinKey best = noKey;
    forEachHitOf(w.tracks, track, [&](Index hit) {
        if (const Index owner = w.scores.onHit[hit].owner; owner != noIndex) {
            ++taken;
            best = lesser(best, rankKey(w, owner));
        }
    });
    AllPass all;
    visitSharedHitsCut(taken, w.cuts->selector, all);
    if (!all.passed)
        demote(w, track, w.cuts->cleaning.rejected, Verdict::HitsTaken, best);
    return !all.passed;
}

struct ClaimHits {
    QualityWorkspace w;
    Index round;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (!w.scores.isUndecided[track])
            return;
        if (round > 0 && yieldsToOwners(w, track)) {
            w.scores.isUndecided[track] = 0;
            return;
        }
        const MinKey key = claimKey(w, track, round);
        forEachHitOf(w.tracks, track, [&](Index hit) {
            if (w.scores.onHit[hit].owner == noIndex)
                fetchMin(w.scores.onHit[hit].claim, key);
        });
    }
};

/// The best claim on any of a track's hits in this round. Nobody has claimed a taken hit since an earlier one.
TL_HOST_DEVICE inline MinKey bestClaim(const QualityWorkspace& w, Index track) {
    return leastOnHits(w.tracks, track, [&](Index hit) { return w.scores.onHit[hit].claim; });
}

struct KeepWonHits {
    QualityWorkspace w;
    Index round;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (!w.scores.isUndecided[track])
            return;
        const MinKey key = claimKey(w, track, round);
        if (bestClaim(w, track) != key)
            return;
        w.scores.isUndecided[track] = 0;
        forEachHitOf(w.tracks, track, [&](Index hit) {
            if (w.scores.onHit[hit].claim == key)
                w.scores.onHit[hit].owner = track;
        });
    }
};

/// Also cleans the tracks of lower quality against the kept ones. Gives Summary::quality.
struct DemoteLosers {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        const TrackState& state = w.tracks.state[track];
        const bool isKept = state.quality == Quality::HighPurity && !w.scores.isUndecided[track];
        if (!isKept && state.quality > Quality::Loose && !yieldsToOwners(w, track) && w.scores.isUndecided[track])
            demote(w, track, w.cuts->cleaning.rejected, Verdict::HitsTaken, bestClaim(w, track));
        CountQualities::count(state.quality, counts);
    }
};

template <class Backend>
void classifyAndSelect(Backend& backend, const QualityWorkspace& w) {
    backend.forEach(w.allTracks(), Classify{w});
    scoreTracks(backend, w);
    for (Index round = 0; round < claimRounds; ++round) {
        backend.forEach(w.allTracks(), ClaimHits{w, round});
        backend.forEach(w.allTracks(), KeepWonHits{w, round});
    }
    backend.sum(w.allTracks(), &w.summary->quality, DemoteLosers{w});
}

} // namespace tracklens
