#pragma once

// The order of all steps, for either back end.

#include "engine/reco/Drivers.h"
#include "engine/reco/OutOfMemory.h"
#include "engine/reco/Plan.h"
#include "engine/reco/fit/EarlyDuplicates.h"
#include "engine/reco/output/WriteOutput.h"
#include "engine/reco/quality/Cleaning.h"
#include "engine/reco/selector/ShareOutHits.h"

namespace tracklens {

template <class Backend>
void runStage(Backend& backend, const Workspace& w, const Plan& plan, Stage stage) {
    Summary* summary = w.summary;
    switch (stage) {
    case Stage::Hits:
        return sortHits<drivers::Bins>(backend, w);
    case Stage::Cells:
        drivers::searchCells(backend, w);
        return backend.expand(
            w.allHits(),
            {&summary->cells, lesser(w.cells.capacity, w.maxCells), lesser(w.cells.limit, w.maxCells), w.cells.offsets},
            drivers::Cells{w});
    case Stage::Links:
        drivers::forecastLinks(backend, w);
        findLinks<drivers::Links, drivers::LinkStore>(backend, w);
        return backend.sum(w.allCells(), &summary->links.cells, drivers::Fishbone{w});
    case Stage::Ntuplets:
        if (plan.pathRules) {
            backend.forEach(w.allLinks(), MeasureLinks{w});
            backend.forEach(w.allLinks(), MarkContinuedLinks{w});
        }
        backend.expand(w.allLinks(), {&summary->ntuplets.tracks, w.tracks.capacity, w.tracks.limit}, FindNtuplets{w});
        if (plan.lateFishbone)
            backend.sum(w.allCells(), &summary->ntuplets.lateCells, LateFishbone{w});
        if (plan.withCounters)
            backend.sum(w.allHits(), &summary->ntuplets.use, drivers::Use{w});
        return;
    case Stage::Fit:
        if (plan.earlyDuplicatesByCurvature)
            findEarlyDuplicatesByCurvature(backend, w);
        return fitTracks<drivers::BrokenLineFits>(backend, w,
                                                  plan.riemannFit ? FitMethod::Riemann : FitMethod::BrokenLine);
    case Stage::Quality:
        return plan.useSelector ? classifyAndSelect(backend, w) : classifyAndClean(backend, w, plan.cleanSharedHits);
    case Stage::Vertices:
        findVertices(backend, w, plan.vertices);
        if (plan.tripletsNeedVertex)
            backend.sum(w.allTracks(), &summary->vertices.missed, CheckTripletsAtVertices{w});
        return;
    }
}

/// Marks the time before the first stage, after each, and after the output. A stage whose items do not fit stores
/// nothing, so the later ones find nothing to do.
template <class Backend>
void runStages(Backend& backend, const Workspace& w, const Plan& plan) {
    backend.mark();
    const ClearCounts clear{w, plan.first};
    backend.begin(clear.extent(), drivers::Clear{clear});
    for (const Stage stage : allStages) {
        if (stage >= plan.first) {
            allocatingFor(stage, [&] { runStage(backend, w, plan, stage); });
            backend.mark();
        }
    }
    allocatingFor(Stage::Ntuplets, [&] { writeOutput(backend, w, plan.withSeeds); });
    backend.mark();
}

} // namespace tracklens
