#pragma once

#include "engine/reco/ntuplets/FindNtuplets.h"
#include "engine/reco/quality/Classify.h"
#include "engine/reco/quality/DuplicateCut.h"

namespace tracklens {

enum class Shared : std::uint8_t { Cell, Hit };

/// Of two compatible tracks that share a cell or a hit, the better challenges the worse. Their cot θ differ by at
/// most √(2·χ²) times the larger error, so each entry sweeps only that far by its own error, and judges for both.
template <Shared What>
struct ChallengeDuplicates {
    QualityWorkspace w;

    void prefetch(Index place) const {
        const TrackFit& fit = w.fit.result[w.fit.entries[place].track];
        __builtin_prefetch(&fit.helix.qOverPt);
        __builtin_prefetch(&fit.covariance.cotTheta);
    }

    TL_HOST_DEVICE void operator()(Index place) const {
        const HitEntry own = w.fit.entries[place];
        if (What == Shared::Cell && own.cell == noIndex)
            return;
        const Index first = w.fit.entryOffsets[own.hit];
        const Index end = w.fit.entryOffsets[own.hit + 1];
        if (end - first < 2 || w.tracks.state[own.track].quality <= w.cuts->cleaning.rejected)
            return;
        const float reach2 = w.cuts->cleaning.duplicateChi2.value * (2 * w.fit.result[own.track].covariance.cotTheta);
        const auto sweep = [&](Index otherPlace) {
            const HitEntry other = w.fit.entries[otherPlace];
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
        const CleaningCuts& cuts = w.cuts->cleaning;
        AllPass compatible;
        visitDuplicateCut(w.fit.result[a], w.fit.result[b], cuts, compatible);
        if (!(compatible.passed & (w.tracks.state[b].quality > cuts.rejected)))
            return;
        const MinKey keyA = qualityKey(w, a);
        const MinKey keyB = qualityKey(w, b);
        const int longer =
            What == Shared::Hit && !cuts.rankByChi2 ? w.tracks.state[a].layerCount - w.tracks.state[b].layerCount : 0;
        const bool aWins = longer != 0 ? longer > 0 : keyA < keyB;
        fetchMin(w.quality.challenger[aWins ? b : a], aWins ? keyA : keyB);
    }
};

struct RemoveDuplicatesOnCells {
    QualityWorkspace w;

    void prefetch(Index track) const { w.prefetchCellsOn(track); }

    TL_HOST_DEVICE void operator()(Index track) const {
        // With compareAllParameters, a duplicate still counts against the other tracks on its cells.
        const MinKey key = qualityKey(w, track);
        const Quality before = w.tracks.state[track].quality;
        demote(w, track, w.cuts->cleaning.rejected, Verdict::DuplicateOnCell, w.quality.challenger[track]);
        w.quality.challenger[track] = noKey;
        if ((w.cuts->cleaning.allParameters ? before : w.tracks.state[track].quality) <= Quality::Loose)
            return;
        forEachCellOf(w.tracks, track, [&](Index cell) { fetchMin(w.links.record[cell].bestTrack, key); });
    }
};

struct KeepBestOnCells {
    QualityWorkspace w;

    void prefetch(Index track) const { w.prefetchCellsOn(track); }

    TL_HOST_DEVICE void operator()(Index track) const {
        if (w.tracks.state[track].quality <= Quality::Loose)
            return;
        const MinKey best = leastOnCells(w.tracks, track, [&](Index cell) {
            const MinKey key = w.links.record[cell].bestTrack;
            const bool isSpared =
                w.cuts->cleaning.allParameters && w.quality.rank[indexIn(key)] >= w.quality.rank[track];
            return isSpared ? noKey : key;
        });
        demote(w, track, Quality::Loose, Verdict::WorseOnCell, best);
    }
};

struct RemoveDuplicatesOnHits {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        demote(w, track, w.cuts->cleaning.rejected, Verdict::DuplicateOnHit, w.quality.challenger[track]);
        const TrackState state = w.tracks.state[track];
        if (state.quality == Quality::HighPurity && state.layerCount >= 4) {
            const MinKey key = lengthKey(state.layerCount, track);
            forEachHitOf(w.tracks, track, [&](Index hit) { fetchMin(w.quality.longestPure[hit], key); });
        }
    }
};

/// The shared-hit cleaner, and the keys for the triplet cleaner.
struct RemoveShorterOnHits {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const CleaningCuts& cuts = w.cuts->cleaning;
        const TrackState& state = w.tracks.state[track];
        if (state.quality < Quality::Loose)
            return;
        const bool mayShareFirst = state.layerCount > cuts.minHitsForSharing;
        const MinKey longest = leastOnHits(w.tracks, track, [&](Index hit) {
            const MinKey key = w.quality.longestPure[hit];
            return mayShareFirst && w.layers[w.hits.layer[hit]].isFirstBarrel ? noKey : key;
        });
        if (lengthOf(longest) > state.layerCount)
            demote(w, track, cuts.rejected, Verdict::ShorterOnHit, longest);

        if (state.quality < (cuts.simpleTripletCleaner ? Quality::Loose : Quality::Strict))
            return;
        const MinKey key = cuts.rankByChi2 ? qualityKey(w, track) : rankKey(w, track);
        const bool isLong = state.layerCount > 3 && state.quality > Quality::Strict;
        forEachHitOf(w.tracks, track, [&](Index hit) {
            fetchMin(w.quality.bestRanked[hit], key);
            if (isLong)
                storeShared(w.quality.hasLongTrack[hit], 1);
        });
    }
};

/// Gives Summary::quality.
struct CountQualities {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const { count(w.tracks.state[track].quality, counts); }

    TL_HOST_DEVICE static void count(Quality quality, Counts& counts) {
        counts[0] += quality >= Quality::Loose;
        counts[1] += quality >= Quality::Strict;
        counts[2] += quality >= Quality::HighPurity;
    }
};

struct CleanTriplets {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        const bool simple = w.cuts->cleaning.simpleTripletCleaner;
        const TrackState& state = w.tracks.state[track];
        if (state.quality > Quality::Loose && (!simple || state.layerCount == 3)) {
            const MinKey closest = leastOnHits(w.tracks, track, [&](Index hit) {
                const MinKey key = w.quality.bestRanked[hit];
                return w.quality.hasLongTrack[hit] && !simple ? noKey : key;
            });
            demote(w, track, Quality::Loose, Verdict::TripletOnHit, closest);
        }
        CountQualities::count(state.quality, counts);
    }
};

template <class Backend>
void classifyAndClean(Backend& backend, const QualityWorkspace& w, bool cleanSharedHits) {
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
