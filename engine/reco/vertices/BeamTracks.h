#pragma once

// The tracks that are used for vertices are sorted by z, and named by their position in that order.

#include "engine/backend/Team.h"
#include "engine/reco/ntuplets/LengthCut.h"
#include "engine/reco/vertices/VertexArrays.h"
#include "engine/reco/vertices/VertexCuts.h"

namespace tracklens {

struct SelectBeamTracks {
    VertexWorkspace w;

    TL_HOST_DEVICE Count count(Index track, OverflowGuard) const {
        const TrackState state = w.tracks.state[track];
        const VertexCuts& cuts = w.cuts->vertexCuts;
        if (state.quality != Quality::HighPurity || !isLongEnough(state.layerCount, cuts.minLayers))
            return {0};
        AllPass all;
        visitVertexTrackCuts(w.fit.result[track], cuts, all);
        return {all.passed ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count state, Index place) const {
        w.vertices.positionOf[track] = noIndex;
        if (state.count > 0)
            w.fit.unsorted[place] = {orderedBits(w.fit.result[track].helix.zip), track, 0};
    }
};

/// The most χ² that a track can gain by belonging to a vertex, as twice a log-likelihood ratio: more for a precise z,
/// which agrees less often by chance, and less for a track that misses the beam.
TL_HOST_DEVICE inline float worthOf(const TrackFit& fit, const VertexParameters& cuts) {
    constexpr float typicalSigmaZ = 0.01F;
    return greater(static_cast<float>(cuts.peakTrackChi2) - logarithm(fit.covariance.zip / square(typicalSigmaZ)) -
                       square(fit.helix.tip) / fit.covariance.tip / 2,
                   0.0F);
}

struct PlaceBeamTracks {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index position, const SortItem& item) const {
        const TrackFit& fit = w.fit.result[item.value];
        const float uncapped = rankingPt(fit, w.cuts->vertex);
        AllPass belowCap;
        visitPtCap(uncapped, w.cuts->vertexCuts, belowCap);
        const float pt = belowCap.passed ? uncapped : w.cuts->vertexCuts.ptCap.value;
        w.vertices.z[position] = fit.helix.zip;
        w.vertices.variance[position] = fit.covariance.zip;
        w.vertices.weight[position] = 1 / fit.covariance.zip;
        w.vertices.worth[position] = worthOf(fit, w.cuts->vertex);
        w.vertices.pt2[position] = pt * pt;
        w.vertices.positionOf[item.value] = position;
    }
};

} // namespace tracklens
