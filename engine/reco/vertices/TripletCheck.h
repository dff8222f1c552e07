#pragma once

#include "engine/reco/quality/TrackCuts.h"
#include "engine/reco/vertices/FitVertices.h"

namespace tracklens {

TL_HOST_DEVICE inline bool isPureTriplet(TrackState state) {
    return state.quality == Quality::HighPurity && state.layerCount == 3;
}

/// With the vertices known, a highPurity triplet may still fail to point at one. That verdict is kept apart from
/// the track's state, which the Vertices stage must find unchanged when it runs again.
struct CheckTripletsAtVertices {
    static constexpr Index sparsity = 1;
    VertexWorkspace w;

    TL_HOST_DEVICE bool wants(Index track) const { return isPureTriplet(w.tracks.state[track]); }

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        const Index vertexCount = w.summary->vertices.found.stored;
        preload<24>(vertexCount * 2 / 3 + 1, [&](Index k) { return loadOf(w.vertices.ranked[k * 3 / 2].z); });
        AllPass all;
        visitVertexCut(w.fit.result[track], 3, w.vertices.ranked, vertexCount, w.cuts->quality, all);
        w.vertices.missesVertices[track] = !all.passed;
        counts[0] += !all.passed;
    }
};

TL_HOST_DEVICE inline TrackState finalState(const VertexWorkspace& w, Index track) {
    const TrackState state = w.tracks.state[track];
    const bool demoted =
        !w.cuts->quality.vertexDistance.waived && isPureTriplet(state) && w.vertices.missesVertices[track];
    return demoted ? TrackState{state.hitCount, state.layerCount, Quality::Tight, Verdict::FailedCut} : state;
}

} // namespace tracklens
