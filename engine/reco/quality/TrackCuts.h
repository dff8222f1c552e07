#pragma once

#include "engine/model/Vertex.h"
#include "engine/reco/Cuts.h"

namespace tracklens {

/// log₂ x in four steps to the octave, as CMSSW's cut has it.
TL_HOST_DEVICE inline float staircaseLog2(float x) {
    const auto bits = bitsAs<std::uint32_t>(x);
    const std::uint32_t quarter = (bits >> 21) & 3U;
    const float step = quarter == 0 ? 0.160497F : quarter == 1 ? 0.452172F : quarter == 2 ? 0.694562F : 0.901964F;
    return static_cast<float>(static_cast<int>(bits >> 23) - 127) + step;
}

/// The largest χ² per degree of freedom at this pT, for a chi2Scale of 1.
TL_HOST_DEVICE inline float chi2Allowance(float pt, const QualityCuts& cuts) {
    const float p = lesser(pt, cuts.chi2MaxPt);
    const float* c = cuts.chi2Coefficients;
    // The cubic is stated for the three degrees of freedom of a quadruplet, and used for every length.
    return cuts.chi2IsLogarithmic ? c[0] + c[1] * staircaseLog2(p) : (c[0] + p * (c[1] + p * (c[2] + p * c[3]))) / 3;
}

TL_HOST_DEVICE inline const RegionCuts& regionOf(Index hitCount, const QualityCuts& cuts) {
    return hitCount == 3 ? cuts.triplet : cuts.quadruplet;
}

TL_HOST_DEVICE inline RootRatio tipSignificance(const TrackFit& fit) {
    return {square(fit.helix.tip), fit.covariance.tip};
}

/// In z, to the nearest of one or more vertices, over the error of the difference.
TL_HOST_DEVICE inline RootRatio vertexSignificance(const TrackFit& fit, const Vertex* vertices, Index count) {
    float least = INFINITY;
    for (Index k = 0; k < count; ++k)
        least =
            lesser(least, square(fit.helix.zip - vertices[k].z) / (fit.covariance.zip + square(vertices[k].sigmaZ)));
    return {least, 1};
}

/// A track that fails one of these is strict.
template <class Visitor>
TL_HOST_DEVICE void visitChi2Cuts(const TrackFit& fit, Index hitCount, const QualityCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.chi2Scale, Ratio{fit.chi2, greater(chi2Allowance(fit.helix.pt(), cuts), 0.0F)},
                 "χ² over its allowance at this pT");
    const Limit& byLength = hitCount < 5    ? regionOf(hitCount, cuts).maxChi2
                            : hitCount == 5 ? cuts.quintupletChi2
                                            : cuts.sextupletChi2;
    visit.atMost(byLength, fit.chi2, "χ² per degree of freedom");
}

/// A track that fails only these is tight.
template <class Visitor>
TL_HOST_DEVICE void visitRegionCuts(const TrackFit& fit, Index hitCount, const QualityCuts& cuts, Visitor& visit) {
    const RegionCuts& region = regionOf(hitCount, cuts);
    visit.atLeast(region.minPt, fit.helix.pt(), "pT");
    visit.atMost(region.maxTip, std::fabs(fit.helix.tip), "transverse impact parameter");
    visit.atMost(region.maxZip, std::fabs(fit.helix.zip), "z at the beam");
    visit.atMost(region.maxTipSignificance, tipSignificance(fit), "transverse impact parameter over its error");
}

/// Applied to a track that has passed all of those. One that fails it is tight.
template <class Visitor>
TL_HOST_DEVICE void visitScoreCut(float score, const SelectorCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minScore, score, "score", score != unscored);
}

/// Applied after cleaning and vertex finding. A track that fails it is tight.
template <class Visitor>
TL_HOST_DEVICE void visitVertexCut(const TrackFit& fit, Index layerCount, const Vertex* vertices, Index vertexCount,
                                   const QualityCuts& cuts, Visitor& visit) {
    if (layerCount == 3 && vertexCount > 0)
        visit.atMost(cuts.vertexDistance, vertexSignificance(fit, vertices, vertexCount),
                     "distance to the nearest vertex over its error");
}

} // namespace tracklens
