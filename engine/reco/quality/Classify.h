#pragma once

#include "engine/reco/quality/Ranking.h"
#include "engine/reco/quality/TrackCuts.h"

namespace tracklens {

/// Gives each track its quality before cleaning, and clears the keys that the cleaning will read.
struct Classify {
    QualityWorkspace w;

    void prefetch(Index track) const { w.prefetchCellsOn(track); }

    TL_HOST_DEVICE void operator()(Index track) const {
        const StoredFit fit = w.fit.result[track];
        const Index longer = w.fit.longerTrack[track];
        TrackState state = w.tracks.state[track];
        if (fit.valid()) {
            judge(track, fit, state);
        } else {
            state.quality = longer == noIndex ? Quality::Bad : Quality::Edup;
            state.verdict = longer == noIndex ? Verdict::FitFailed : Verdict::ShorterOnCell;
        }
        w.tracks.state[track] = state;
        w.quality.rival[track] = longer;
        w.quality.challenger[track] = noKey;
    }

private:
    TL_HOST_DEVICE void judge(Index track, const TrackFit& fit, TrackState& state) const {
        AllPass chi2;
        AllPass region;
        visitChi2Cuts(fit, state.hitCount, w.cuts->quality, chi2);
        visitRegionCuts(fit, state.hitCount, w.cuts->quality, region);
        state.quality = !chi2.passed ? Quality::Strict : !region.passed ? Quality::Tight : Quality::HighPurity;
        state.verdict = state.quality == Quality::HighPurity ? Verdict::Kept : Verdict::FailedCut;
        if (w.cuts->cleaning.lateFishbone &&
            !leastOnCells(w.tracks, track, [&](Index cell) { return w.links.record[cell].marks.killedLate == 0; })) {
            state.quality = Quality::Dup;
            state.verdict = Verdict::LateFishbone;
        }
        if (!w.cuts->selector.minScore.waived)
            return;
        w.quality.rank[track] = rankOf(fit, state.layerCount, w.cuts->cleaning);
        forEachCellOf(w.tracks, track, [&](Index cell) { storeShared(w.links.record[cell].bestTrack, noKey); });
    }
};

} // namespace tracklens
