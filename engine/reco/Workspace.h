#pragma once

#include "engine/reco/output/OutputArrays.h"

namespace tracklens {

/// The arrays of all stages; see StageArrays.h.
struct Workspace : OutputWorkspace {
    TL_HOST_DEVICE Index capacityOf(Per item) const {
        switch (item) {
        case Per::Hit:
            return hits.capacity;
        case Per::Bin:
            return bins.capacity;
        case Per::Cell:
            return cells.capacity;
        case Per::Link:
            return links.capacity;
        case Per::Track:
            return tracks.capacity;
        case Per::Slice:
            return scores.capacity;
        case Per::TrackHit:
            break;
        }
        return tracks.capacity * tracks.stride;
    }

    bool operator==(const Workspace&) const = default;
};

/// Calls visit(arrays) with each stage's struct of a Workspace.
template <class W, class Visit>
TL_HOST_DEVICE void forEachStageArrays(W& w, const Visit& visit) {
    visit(w.hits);
    visit(w.bins);
    visit(w.cells);
    visit(w.links);
    visit(w.tracks);
    visit(w.fit);
    visit(w.quality);
    visit(w.scores);
    visit(w.vertices);
    visit(w.output);
}

} // namespace tracklens
