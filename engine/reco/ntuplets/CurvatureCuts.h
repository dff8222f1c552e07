#pragma once

#include "engine/reco/cells/LinkCuts.h"

namespace tracklens {

/// Signed, in 1/cm at the detector's nominal field.
TL_HOST_DEVICE inline float curvatureOf(const HitPoint& first, const HitPoint& middle, const HitPoint& last,
                                        const LinkCuts& cuts) {
    return TripletCircle(first, middle, last).signedCurvature(cuts.fieldRatio);
}

/// Between the curvatures of two successive triplets of a path, of which the second ends on `lastLayer`.
template <class Visitor>
TL_HOST_DEVICE void visitCurvatureStepCut(float before, float after, const LayerCuts& lastLayer, Visitor& visit) {
    visit.atMost(lastLayer.curvatureStep,
                 absolute(after - before) - lastLayer.curvatureStepShare * absolute(after + before),
                 "change of curvature beyond the share of maxDCurv");
}

/// A track that passes it with a longer one on one of its cells is an early duplicate.
template <class Visitor>
TL_HOST_DEVICE void visitEarlyDuplicateCut(float curvature, float ofLonger, const PathCuts& cuts, Visitor& visit) {
    visit.below(cuts.earlyDuplicateCurvature, absolute(curvature - ofLonger),
                "difference in curvature from a longer track");
}

} // namespace tracklens
