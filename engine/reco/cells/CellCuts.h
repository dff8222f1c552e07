#pragma once

#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

/// All that a cell cut may read of the inner hit, which may be a SIMD vector of hits (see Lanes.h). The CPU's driver
/// keeps no more, so a cut that reads x or y does not compile. Elsewhere the cuts may be handed a whole PointOf.
template <class Real>
struct InnerHitOf {
    Real z;
    Real r;
    Real phi;
    Real sizeY;
};

/// In units of π/32768.
template <class Point, class Real = decltype(Point::r)>
TL_HOST_DEVICE Real azimuthGap(const Point& inner, const HitPoint& outer) {
    const Real gap = absolute(outer.phi - inner.phi);
    return lesser(gap, 2.0F * halfTurn - gap);
}

/// How far from the beam spot the r–z line through two hits meets the beam, in cm; finite even at equal r.
template <class Point, class Real = decltype(Point::r)>
TL_HOST_DEVICE RatioOf<Real> beamInterceptZ(const Point& inner, const HitPoint& outer) {
    return {absolute(inner.z * outer.r - inner.r * outer.z), absolute(outer.r - inner.r) + 1e-12F};
}

/// Of the circle through the beam spot and both hits, for small angles: 4R² = (Δr/Δφ)² + r₁r₂.
template <class Point, class Real = decltype(Point::r)>
TL_HOST_DEVICE RootRatioOf<Real> cellPt(const Point& inner, const HitPoint& outer, float gevPerCm) {
    const Real gap2 = square(azimuthGap(inner, outer) * radiansPerUnit);
    return {square(gevPerCm / 2) * (square(outer.r - inner.r) + gap2 * inner.r * outer.r), gap2};
}

/// Between the inner cluster's length and the length that the cell's slope gives, in eighths of a pixel.
template <class Point, class Real = decltype(Point::r)>
TL_HOST_DEVICE Real sizeMismatch(const Point& inner, const HitPoint& outer, float sizePerSlope) {
    const Real slope = absolute((outer.z - inner.z) / (outer.r - inner.r));
    return absolute(inner.sizeY - wholePart(capped(sizePerSlope * slope + 0.5F, 1e6F)));
}

template <class Real, class Visitor>
TL_HOST_DEVICE void visitInnerZCuts(Real innerZ, const PairCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minZ, innerZ, "z of the inner hit");
    visit.atMost(cuts.maxZ, innerZ, "z of the inner hit");
}

template <class Real, class Visitor>
TL_HOST_DEVICE void visitInnerRCuts(Real innerR, const PairCuts& cuts, Visitor& visit) {
    if (!cuts.hasWindows)
        return;
    visit.atLeast(cuts.minInnerR, innerR, "r of the inner hit");
    visit.atMost(cuts.maxInnerR, innerR, "r of the inner hit");
}

template <class Real, class Visitor>
TL_HOST_DEVICE void visitOuterCuts(Real outerZ, Real outerR, const PairCuts& cuts, Visitor& visit) {
    if (!cuts.hasWindows)
        return;
    const char* what = cuts.endsInBarrel ? "z of the outer hit" : "r of the outer hit";
    visit.atLeast(cuts.minOuter, cuts.endsInBarrel ? outerZ : outerR, what);
    visit.atMost(cuts.maxOuter, cuts.endsInBarrel ? outerZ : outerR, what);
}

/// Whether any cell of this pair can end on the hit.
TL_HOST_DEVICE inline bool mayEndOn(const HitPoint& outer, const PairCuts& cuts) {
    AllPass all;
    visitOuterCuts(outer.z, outer.r, cuts, all);
    return all.passed;
}

template <class Point, class Visitor, class Real = decltype(Point::r)>
TL_HOST_DEVICE void visitTwoHitCuts(const Point& inner, const HitPoint& outer, const PairCuts& cuts, Visitor& visit) {
    visit.atMost(cuts.phi, azimuthGap(inner, outer), "difference in azimuth");
    visit.atLeast(cuts.minStep, outer.r - inner.r, "step in radius");
    visit.atMost(cuts.maxStep, outer.r - inner.r, "step in radius");
    visit.atMost(cuts.z0, beamInterceptZ(inner, outer), "z at the beam");
    visit.atLeast(cuts.minPt, cellPt(inner, outer, cuts.gevPerCm), "pT with the beam spot");
    visit.atMost(cuts.sizeDifference, absolute(outer.sizeY - inner.sizeY), "difference in cluster length",
                 lesser(inner.sizeY, outer.sizeY - Real{}) > 0);
    if (cuts.hasWindows) {
        visit.atLeast(cuts.minStepZ, outer.z - inner.z, "step in z");
        visit.atMost(cuts.maxStepZ, outer.z - inner.z, "step in z");
    }
}

template <class Real, class Visitor>
TL_HOST_DEVICE void visitClusterLengthCut(Real innerSizeY, const PairCuts& cuts, Visitor& visit) {
    visit.atLeast(cuts.minSize, innerSizeY, "cluster length", innerSizeY > 0);
}

template <class Point, class Visitor>
TL_HOST_DEVICE void visitSizeMismatchCut(const Point& inner, const HitPoint& outer, const PairCuts& cuts,
                                         Visitor& visit) {
    visit.atMost(cuts.sizeMismatch, sizeMismatch(inner, outer, cuts.sizePerSlope), "cluster length less its prediction",
                 inner.sizeY > 0);
}

/// The cuts of every cell. SweepCells visits the parts of this and of the next one apart, so a new cut goes in a part.
template <class Point, class Visitor>
TL_HOST_DEVICE void visitCellWindow(const Point& inner, const HitPoint& outer, const PairCuts& cuts, Visitor& visit) {
    using Real = decltype(Point::r);
    visitInnerZCuts(inner.z, cuts, visit);
    visitInnerRCuts(inner.r, cuts, visit);
    visitOuterCuts(outer.z - Real{}, outer.r - Real{}, cuts, visit);
    visitTwoHitCuts(inner, outer, cuts, visit);
}

/// The cuts of a cell from the barrel to a disk; all are waived if cuts.sizeMismatch is.
template <class Point, class Visitor>
TL_HOST_DEVICE void visitForwardClusterCuts(const Point& inner, const HitPoint& outer, const PairCuts& cuts,
                                            Visitor& visit) {
    visitClusterLengthCut(inner.sizeY, cuts, visit);
    visitSizeMismatchCut(inner, outer, cuts, visit);
}

template <class Point>
TL_HOST_DEVICE auto passesCellCuts(const Point& inner, const HitPoint& outer, const PairCuts& cuts) {
    AllPassOf<decltype(Point::r)> all;
    visitCellWindow(inner, outer, cuts, all);
    if (!cuts.sizeMismatch.waived)
        visitForwardClusterCuts(inner, outer, cuts, all);
    return all.passed;
}

// Where two layers are listed more than once, a cell belongs to the first listing whose cuts it passes.

template <class Point, class Passed>
TL_HOST_DEVICE Passed unlessListedEarlier(Passed passed, const Point& inner, const HitPoint& outer,
                                          const PairCuts& cuts, const PairCuts* pairs) {
    for (Index earlier = cuts.earlierListing; earlier != noIndex; earlier = pairs[earlier].earlierListing)
        passed &= !passesCellCuts(inner, outer, pairs[earlier]);
    return passed;
}

/// Of a cell that exists.
template <class Point>
TL_HOST_DEVICE Index listingOf(const Point& inner, const HitPoint& outer, Index firstListing, const PairCuts* pairs) {
    Index listing = firstListing;
    while (pairs[listing].laterListing != noIndex && !passesCellCuts(inner, outer, pairs[listing]))
        listing = pairs[listing].laterListing;
    return listing;
}

} // namespace tracklens
