#pragma once

#include "engine/reco/quality/TrackCuts.h"
#include "engine/reco/vertices/FitVertices.h"

namespace tracklens {

/// With the vertices known, a highPurity triplet may still fail to point at one. That verdict is kept apart from
/// the track's state, which the Vertices stage must find unchanged when it runs again.
struct CheckTripletsAtVertices {
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        const TrackState state = w.tracks.state[track];
        AllPass all;
        if (state.quality == Quality::HighPurity)
            visitVertexCut(w.fit.result[track], state.layerCount, w.vertices.ranked, w.summary->vertices.found.stored,
                           w.cuts->quality, all);
        w.vertices.missesVertices[track] = !all.passed;
        counts[0] += !all.passed;
    }
};

TL_HOST_DEVICE inline TrackState finalState(const VertexWorkspace& w, Index track) {
    const TrackState state = w.tracks.state[track];
    const bool demoted = !w.cuts->quality.vertexDistance.waived && w.vertices.missesVertices[track];
    return demoted ? TrackState{state.hitCount, state.layerCount, Quality::Tight, Verdict::FailedCut} : state;
}

} // namespace tracklens
