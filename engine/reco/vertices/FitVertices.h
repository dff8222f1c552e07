#pragma once

#include "engine/reco/vertices/FitClusters.h"
#include "engine/reco/vertices/FitMixture.h"
#include "engine/reco/vertices/VertexPlan.h"

namespace tracklens {

template <class Backend>
void findVertices(Backend& backend, const VertexWorkspace& w, const VertexPlan& plan) {
    const Index room = w.tracks.capacity;
    Tally* selected = &w.summary->vertices.tracks;
    Tally* found = &w.summary->vertices.found;
    const Extent positions{&selected->stored, room};
    const Extent oneSegment{nullptr, 1};
    const Segments byZ{w.fit.unsorted, positions, &selected->zero, oneSegment};
    backend.expand(w.allTracks(), {selected, room, room}, SelectBeamTracks{w});
    if (plan.useMixture) {
        backend.sort(byZ, PlaceMixtureTracks{{w}});
        fitMixture(backend, w, positions);
    } else {
        backend.sort(byZ, PlaceBeamTracks{w});
        clusterAndFit(backend, w, positions, plan.usePeakSearch);
    }
    backend.sort({w.fit.unsorted, {&found->stored, room / 2}, &found->zero, oneSegment}, RankVertices{w});
}

/// With the plan that the cuts ask for, which must then be in host memory.
template <class Backend>
void findVertices(Backend& backend, const VertexWorkspace& w) {
    findVertices(backend, w, vertexPlanOf(w.cuts->vertex));
}

} // namespace tracklens
