#pragma once

#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

/// In units of π/32768.
TL_HOST_DEVICE inline float azimuthGap(const HitPoint& inner, const HitPoint& outer) {
    return std::fabs(static_cast<float>(wrapAzimuth(outer.phi - inner.phi)));
}

/// How far from the beam spot the r–z line through two hits meets the beam, in cm.
TL_HOST_DEVICE inline Ratio beamInterceptZ(const HitPoint& inner, const HitPoint& outer) {
    return {std::fabs(inner.z * outer.r - inner.r * outer.z), std::fabs(outer.r - inner.r)};
}

/// Of the circle through the beam spot and both hits, for small angles: 4R² = (Δr/Δφ)² + r₁r₂.
TL_HOST_DEVICE inline RootRatio cellPt(const HitPoint& inner, const HitPoint& outer, float gevPerCm) {
    const float gap2 = square(azimuthGap(inner, outer) * radiansPerUnit);
    return {square(gevPerCm / 2) * (square(outer.r - inner.r) + gap2 * inner.r * outer.r), gap2};
}

/// Between the inner cluster's length and the length that the cell's slope gives, in eighths of a pixel.
TL_HOST_DEVICE inline float sizeMismatch(const HitPoint& inner, const HitPoint& outer, float sizePerSlope) {
    const float slope = std::fabs((outer.z - inner.z) / (outer.r - inner.r));
    return std::fabs(inner.sizeY - std::floor(sizePerSlope * slope + 0.5F));
}

/// The cuts that reject most candidates, for little arithmetic.
template <class Visitor>
TL_HOST_DEVICE void visitCellWindow(const HitPoint& inner, const HitPoint& outer, const PairCuts& cuts,
                                    Visitor& visit) {
    visit.atLeast(cuts.minZ, inner.z, "z of the inner hit");
    visit.atMost(cuts.maxZ, inner.z, "z of the inner hit");
    visit.atMost(cuts.phi, azimuthGap(inner, outer), "difference in azimuth");
    visit.atLeast(cuts.minStep, outer.r - inner.r, "step in radius");
    visit.atMost(cuts.maxStep, outer.r - inner.r, "step in radius");
    visit.atMost(cuts.z0, beamInterceptZ(inner, outer), "z at the beam");
    visit.atLeast(cuts.minPt, cellPt(inner, outer, cuts.gevPerCm), "pT with the beam spot");
    visit.atMost(cuts.sizeDifference, std::fabs(outer.sizeY - inner.sizeY), "difference in cluster length",
                 (inner.sizeY > 0) & (outer.sizeY > 0));
}

/// The cuts of a cell from the barrel to a disk; all are waived if cuts.sizeMismatch is.
template <class Visitor>
TL_HOST_DEVICE void visitForwardClusterCuts(const HitPoint& inner, const HitPoint& outer, const PairCuts& cuts,
                                            Visitor& visit) {
    visit.atLeast(cuts.minSize, inner.sizeY, "cluster length", inner.sizeY > 0);
    visit.atMost(cuts.sizeMismatch, sizeMismatch(inner, outer, cuts.sizePerSlope), "cluster length less its prediction",
                 inner.sizeY > 0);
}

} // namespace tracklens
