#pragma once

#include "engine/reco/quality/Standing.h"
#include "engine/reco/quality/TrackCuts.h"

namespace tracklens {

/// Gives each track its quality before cleaning, and clears the bids that it will read.
struct Classify {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const TrackArrays& tracks = w.tracks;
        const TrackFit fit = tracks.fit[track];
        const Index longer = tracks.longerTrack[track];
        TrackState state = tracks.state[track];
        if (fit.valid()) {
            judge(track, fit, state);
        } else {
            state.quality = longer == noIndex ? Quality::Bad : Quality::Edup;
            state.verdict = longer == noIndex ? Verdict::FitFailed : Verdict::ShorterOnCell;
        }
        tracks.state[track] = state;
        tracks.rival[track] = longer;
        tracks.challenger[track] = noBid;
    }

private:
    TL_HOST_DEVICE void judge(Index track, const TrackFit& fit, TrackState& state) const {
        w.tracks.rank[track] = rankOf(fit, state.layerCount, w.cuts->cleaning);
        AllPass chi2;
        AllPass region;
        visitChi2Cuts(fit, state.hitCount, w.cuts->quality, chi2);
        visitRegionCuts(fit, state.hitCount, w.cuts->quality, region);
        state.quality = !chi2.passed ? Quality::Strict : !region.passed ? Quality::Tight : Quality::HighPurity;
        state.verdict = state.quality == Quality::HighPurity ? Verdict::Kept : Verdict::FailedCut;
        if (w.cuts->cleaning.lateFishbone &&
            !leastOnCells(w.tracks, track, [&](Index cell) { return w.cells.record[cell].marks.killedLate == 0; })) {
            state.quality = Quality::Dup;
            state.verdict = Verdict::LateFishbone;
        }
        forEachCellOf(w.tracks, track, [&](Index cell) { storeShared(w.cells.record[cell].bestTrack, noBid); });
        forEachHitOf(w.tracks, track, [&](Index hit) {
            storeShared(w.hits.longestPure[hit], noBid);
            storeShared(w.hits.bestRanked[hit], noBid);
            storeShared(w.hits.hasLongTrack[hit], 0);
        });
    }
};

} // namespace tracklens
