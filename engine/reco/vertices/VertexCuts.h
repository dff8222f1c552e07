#pragma once

#include "engine/reco/Cuts.h"

namespace tracklens {

/// A highPurity track that is long enough (see LengthCut.h) and passes these is used for vertices.
template <class Visitor>
TL_HOST_DEVICE void visitVertexTrackCuts(const TrackFit& fit, const VertexCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minPt, fit.helix.pt(), "pT");
}

/// The pT that a track adds to its vertex's Σ pT², before the cap. The mixture takes it 2 σ lower in curvature: the
/// stiff tracks that are fake or mismeasured are mostly those whose curvature is compatible with none.
TL_HOST_DEVICE inline float rankingPt(const TrackFit& fit, const VertexParameters& cuts) {
    return cuts.useMixture ? 1 / (absolute(fit.helix.qOverPt) + 2 * std::sqrt(fit.covariance.qOverPt)) : fit.helix.pt();
}

/// A track that fails it adds only the limit to its vertex's Σ pT².
template <class Visitor>
TL_HOST_DEVICE void visitPtCap(float pt, const VertexCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.ptCap, pt, "pT");
}

/// A track that fails it may join a cluster, but cannot start one.
template <class Visitor>
TL_HOST_DEVICE void visitSeedErrorCut(float varianceZ, const VertexCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.maxSeedError, RootRatio{varianceZ, 1}, "error in z");
}

// The next two take the distance in z between two tracks, in cm, or a SIMD vector of such distances.

template <class Real, class Visitor>
TL_HOST_DEVICE void visitNeighbourDistanceCut(Real distance, const Limit& limit, Visitor& visit) {
    visit.atMost(limit, distance, "distance in z to the next track");
}

template <class Real, class Visitor>
TL_HOST_DEVICE void visitNeighbourChi2Cut(Real distance, Real variance, const Limit& limit, Visitor& visit) {
    visit.atMost(limit, Chi2Of<Real>{distance, variance}, "χ² in z to the next track");
}

/// `weight` is the inverse of the variance of the track's z.
TL_HOST_DEVICE inline double chi2ToVertex(float z, float weight, double vertexZ) {
    return square(z - vertexZ) * weight;
}

/// A fit drops a track that fails it. A track without an error has no χ², and stays.
template <class Visitor>
TL_HOST_DEVICE void visitOutlierCut(double chi2, const DoubleLimit& limit, Visitor& visit) {
    visit.atMost(limit, chi2, "χ² to the final vertex", !std::isnan(chi2));
}

/// A vertex that fails it is split, if it has enough tracks.
template <class Visitor>
TL_HOST_DEVICE void visitSplitCut(double chi2, double ndof, const VertexCuts& cuts, Visitor& visit) {
    visit.below(cuts.splitChi2, RatioOf<double>{chi2, ndof}, "χ² per degree of freedom, after splitting");
}

// The mixture's cuts.

/// A candidate that fails it is dropped, or merged with its neighbour.
template <class Visitor>
TL_HOST_DEVICE void visitGainCut(float gain, const VertexCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minGain, gain, "gain in log-likelihood, less its price");
}

/// A candidate that fails it is dropped. Such small ones come from the fakes and decays of a very large collision.
template <class Visitor>
TL_HOST_DEVICE void visitShareCut(float tracks, float tracksOfLargest, const VertexCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minShare, Ratio{tracks, tracksOfLargest}, "tracks over those of the largest vertex");
}

/// A track that fails it belongs to no vertex.
template <class Visitor>
TL_HOST_DEVICE void visitProbabilityCut(float probability, const VertexCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minProbability, probability, "probability of the likeliest vertex");
}

} // namespace tracklens
