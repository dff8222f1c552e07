#pragma once

// The rules by which a cell's neighbours depend on the cell before it. Both concern two successive links, so each link
// can be told beforehand whether a path goes on from it, and the search can still run inward.

#include "engine/reco/ntuplets/CurvatureCuts.h"
#include "engine/reco/ntuplets/NtupletArrays.h"

namespace tracklens {

TL_HOST_DEVICE inline float curvatureOf(const CellWorkspace& w, Index innerCell, Index outerCell) {
    return curvatureOf(w.hits.point(w.cells.inner[innerCell]), w.hits.point(w.cells.inner[outerCell]),
                       w.hits.point(w.cells.outer[outerCell]), w.cuts->links);
}

TL_HOST_DEVICE inline bool curvesAlike(const NtupletWorkspace& w, Index link, Index nextLink) {
    const LayerCuts& lastLayer = w.layers[w.hits.layer[w.cells.outer[w.links.outer[nextLink]]]];
    AllPass all;
    visitCurvatureStepCut(w.tracks.linkCurvature[link], w.tracks.linkCurvature[nextLink], lastLayer, all);
    return all.passed;
}

/// Whether a path that has come through `link` may go on through `nextLink`, whose outer cell is alive.
TL_HOST_DEVICE inline bool mayFollow(const NtupletWorkspace& w, Index link, Index nextLink) {
    const bool yields = w.links.record[w.links.outer[nextLink]].marks.skipsLayers && w.tracks.goesOnDirectly[link];
    return !yields && curvesAlike(w, link, nextLink);
}

struct MeasureLinks {
    NtupletWorkspace w;

    void prefetch(Index link) const { __builtin_prefetch(w.cells.inner + w.links.inner[link]); }

    TL_HOST_DEVICE void operator()(Index link) const {
        w.tracks.linkCurvature[link] = curvatureOf(w, w.links.inner[link], w.links.outer[link]);
        w.tracks.goesOn[link] = 0;
        w.tracks.goesOnDirectly[link] = 0;
    }
};

/// Each link marks those that it continues.
struct MarkContinuedLinks {
    NtupletWorkspace w;

    void prefetch(Index link) const { w.prefetchCellsOf(link); }

    TL_HOST_DEVICE void operator()(Index nextLink) const {
        const CellMarks marks = w.links.record[w.links.outer[nextLink]].marks;
        if (marks.killed)
            return;
        const CellLinks before = w.links.record[w.links.inner[nextLink]].links;
        for (Index link = before.first; link < before.first + before.count; ++link) {
            if (!curvesAlike(w, link, nextLink))
                continue;
            storeShared(w.tracks.goesOn[link], 1);
            if (!marks.skipsLayers)
                storeShared(w.tracks.goesOnDirectly[link], 1);
        }
    }
};

} // namespace tracklens
