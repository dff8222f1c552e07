#pragma once

// The order of all steps, for either back end.

#include "engine/reco/Plan.h"
#include "engine/reco/cells/FindCells.h"
#include "engine/reco/cells/FindLinks.h"
#include "engine/reco/fit/FitTracks.h"
#include "engine/reco/ntuplets/CountUse.h"
#include "engine/reco/quality/Cleaning.h"
#include "engine/reco/vertices/FitVertices.h"

namespace tracklens {

/// Zeroes what the stages from `first` on will count into.
struct ClearCounts {
    Workspace w;
    Stage first;

    Extent extent() const {
        const Index cells = first == Stage::Links || first == Stage::Ntuplets ? w.cells.capacity : 0;
        return {nullptr, first <= Stage::Fit ? greater(greater(w.hits.capacity, w.bins.capacity), cells) : 1};
    }

    TL_HOST_DEVICE void operator()(Index item) const {
        if (first == Stage::Hits && item < w.bins.capacity)
            w.bins.counts[item] = 0;
        if (first == Stage::Links && item < w.cells.capacity)
            w.cells.marks[item] = {};
        if (first == Stage::Ntuplets && item < w.cells.capacity)
            w.cells.marks[item].killedLate = 0;
        if (first <= Stage::Ntuplets && item < w.hits.capacity)
            w.hits.trackCount[item] = 0;
        if (first <= Stage::Fit && item < w.hits.capacity)
            w.hits.entryCount[item] = 0;
        if (item == 0)
            clearSummary(*w.summary);
    }

private:
    TL_HOST_DEVICE void clearSummary(Summary& summary) const {
        const auto clear = [&](Stage stage, auto& part) {
            if (first <= stage)
                part = {};
        };
        clear(Stage::Hits, summary.hits);
        clear(Stage::Cells, summary.cells);
        clear(Stage::Links, summary.links);
        clear(Stage::Ntuplets, summary.ntuplets);
        clear(Stage::Fit, summary.fit);
        clear(Stage::Quality, summary.quality);
        summary.vertices = {};
        summary.output = {};
    }
};

/// Packs the wanted tracks as the Result holds them.
struct WriteTracks {
    Workspace w;

    TL_HOST_DEVICE Count count(Index track, Meter) const {
        return {w.tracks.state[track].quality >= w.cuts->minOutputQuality ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count wanted, Index place) const {
        if (wanted.count == 0)
            return;
        const TrackArrays& tracks = w.tracks;
        const TrackState state = tracks.state[track];
        const Index first = place * tracks.stride;
        const Index rival = w.cuts->minOutputQuality == Quality::Bad ? tracks.rival[track] : noIndex;
        tracks.output[place] = {tracks.fit[track], first,         rival,        vertexOf(tracks, track), state.hitCount,
                                state.layerCount,  state.quality, state.verdict};
        for (Index k = 0; k < tracks.stride; ++k) {
            tracks.outputHits[first + k] = k < state.hitCount ? w.hits.row[tracks.hitsOf(track)[k]] : noIndex;
            tracks.outputCells[first + k] = k + 1 < state.layerCount ? tracks.cellsOf(track)[k] : noIndex;
        }
    }
};

template <class Backend>
void runStage(Backend& backend, const Workspace& w, const Plan& plan, Stage stage) {
    Summary* summary = w.summary;
    switch (stage) {
    case Stage::Hits:
        return sortHits(backend, w);
    case Stage::Cells:
        return findCells(backend, w);
    case Stage::Links:
        backend.expand(w.allCells(), {&summary->links, w.links.capacity, w.links.limit, w.cells.linkOffsets},
                       FindLinks{w});
        return backend.forEach(w.allCells(), EarlyFishbone{w});
    case Stage::Ntuplets:
        backend.expand(w.allLinks(), {&summary->ntuplets.tracks, w.tracks.capacity, w.tracks.limit}, FindNtuplets{w});
        if (plan.lateFishbone)
            backend.forEach(w.allCells(), LateFishbone{w});
        if (plan.withCounters) {
            backend.countIf(w.allCells(), summary->ntuplets.cells, CountCellUse{w});
            backend.countIf(w.allHits(), summary->ntuplets.hits, CountHitUse{w});
        }
        return;
    case Stage::Fit:
        return fitTracks(backend, w, plan.riemannFit ? FitMethod::Riemann : FitMethod::BrokenLine);
    case Stage::Quality:
        return classifyAndClean(backend, w, plan.cleanSharedHits);
    case Stage::Vertices:
        findVertices(backend, w);
        return backend.expand(w.allTracks(), {&summary->output, w.tracks.capacity, w.tracks.capacity}, WriteTracks{w});
    }
}

/// Marks the time before the first stage and after each. A stage whose output does not fit stores nothing, so the
/// later ones find nothing to do.
template <class Backend>
void runStages(Backend& backend, const Workspace& w, const Plan& plan) {
    backend.mark();
    const ClearCounts clear{w, plan.first};
    backend.begin(clear.extent(), clear);
    for (const Stage stage : allStages) {
        if (stage >= plan.first) {
            runStage(backend, w, plan, stage);
            backend.mark();
        }
    }
}

} // namespace tracklens
