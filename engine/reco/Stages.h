#pragma once

// The order of all steps, for either back end.

#include "engine/reco/Output.h"
#include "engine/reco/Plan.h"
#include "engine/reco/cells/FindCells.h"
#include "engine/reco/cells/FindLinks.h"
#include "engine/reco/cells/Fishbone.h"
#include "engine/reco/fit/FitTracks.h"
#include "engine/reco/ntuplets/CountUse.h"
#include "engine/reco/quality/Cleaning.h"

#ifndef __CUDACC__
#include "engine/reco/cells/SweepCells.h"
#include "engine/reco/cells/SweepLinks.h"
#include "engine/reco/cells/SweepTwins.h"
#include "engine/reco/fit/FitInFours.h"
#include "engine/reco/hits/BinInEights.h"
#endif

namespace tracklens {

// The hottest loops have a driver for each back end, around the same cuts and the same fit.
#ifdef __CUDACC__
using BinStep = BinHits;
using CellStep = FindCells;
using LinkStep = TestLinks;
using LinkStoreStep = StoreLinks;
using FishboneStep = EarlyFishbone;
using BrokenLineStep = FitTracks<FitMethod::BrokenLine>;
#else
using BinStep = BinInEights;
using CellStep = SweepCells;
using LinkStep = SweepLinks;
using LinkStoreStep = StoreLinksOf<4>;
using FishboneStep = SweepTwins;
using BrokenLineStep = FitInFours;
#endif

/// Zeroes what the stages from `first` on will count into.
struct ClearCounts {
    Workspace w;
    Stage first;

    /// An item is one bin, one hit and this many cells.
    static constexpr Index cellsPerItem = 32;

    Extent extent() const {
        const Index most = greater(greater(w.hits.capacity, w.bins.capacity), w.cells.capacity / cellsPerItem + 1);
        return {nullptr, first <= Stage::Fit ? most : 1};
    }

    TL_HOST_DEVICE void operator()(Index item) const {
        const Index cell = item * cellsPerItem;
        if (first == Stage::Hits && item < w.bins.capacity)
            w.bins.counts[item] = 0;
        if (first <= Stage::Links && item <= w.cells.capacity / cellsPerItem) {
            for (std::uint8_t* flags : {w.cells.linkedInward, w.cells.linked, w.cells.continued})
                std::memset(__builtin_assume_aligned(flags + cell, 16), 0, cellsPerItem);
        }
        if (first == Stage::Ntuplets && item <= w.cells.capacity / cellsPerItem) {
            for (Index k = 0; k < cellsPerItem; ++k)
                w.cells.record[cell + k].marks.killedLate = false;
        }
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
        if (first == Stage::Hits)
            summary.inputCount = *w.inputCount;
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

template <class Backend>
void runStage(Backend& backend, const Workspace& w, const Plan& plan, Stage stage) {
    Summary* summary = w.summary;
    switch (stage) {
    case Stage::Hits:
        return sortHits<BinStep>(backend, w);
    case Stage::Cells:
        return backend.expand(w.allHits(),
                              {&summary->cells, lesser(w.cells.capacity, w.maxCells), lesser(w.cells.limit, w.maxCells),
                               w.hits.cellOffsets},
                              CellStep{w});
    case Stage::Links:
        findLinks<LinkStep, LinkStoreStep>(backend, w);
        return backend.sum(w.allHits(), &summary->links.cells, FishboneStep{w});
    case Stage::Ntuplets:
        backend.expand(w.allLinks(), {&summary->ntuplets.tracks, w.tracks.capacity, w.tracks.limit}, FindNtuplets{w});
        if (plan.lateFishbone)
            backend.sum(w.allHits(), &summary->ntuplets.lateCells, LateFishbone{w});
        if (plan.withCounters)
            backend.sum(w.allHits(), &summary->ntuplets.use, CountUse{w});
        return;
    case Stage::Fit:
        return fitTracks<BrokenLineStep>(backend, w, plan.riemannFit ? FitMethod::Riemann : FitMethod::BrokenLine);
    case Stage::Quality:
        return classifyAndClean(backend, w, plan.cleanSharedHits);
    case Stage::Vertices:
        findVertices(backend, w);
        if (plan.tripletsNeedVertex)
            backend.sum(w.allTracks(), &summary->vertices.missed, CheckTripletsAtVertices{w});
        backend.expand(w.allTracks(), {&summary->output, w.tracks.capacity, w.tracks.capacity}, WriteTracks{w});
        if (plan.withSeeds)
            backend.forEach({&summary->output.stored, w.tracks.capacity}, WriteSeeds{w});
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
