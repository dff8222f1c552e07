#pragma once

#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

/// All that the alignment cut may read of the first hit, since CellArrays keeps no more of it.
template <class Real>
struct RzPointOf {
    Real r;
    Real z;
};

/// In the r–z plane: the middle hit's distance from the chord of the other two, over their step in radius, times ptmin.
template <class Point, class Real = decltype(Point::r)>
TL_HOST_DEVICE RootRatioOf<Real> misalignment(const Point& first, const HitPoint& middle, const HitPoint& last,
                                              float ptmin) {
    const Real stepR = last.r - first.r;
    const Real stepZ = last.z - first.z;
    const Real doubleArea = stepR * (last.z - middle.z) - stepZ * (last.r - middle.r);
    return {square(doubleArea * ptmin), (stepR * stepR + stepZ * stepZ) * (stepR * stepR)};
}

/// The circle through three hits, as a·|p|² + b·p = 0 with p measured from the middle hit; a line has a = 0.
template <class Real>
class TripletCircleOf {
public:
    TL_HOST_DEVICE TripletCircleOf(const PointOf<Real>& first, const PointOf<Real>& middle, const PointOf<Real>& last)
        : m_x(middle.x), m_y(middle.y) {
        const Real backX = first.x - middle.x;
        const Real backY = first.y - middle.y;
        const Real onX = last.x - middle.x;
        const Real onY = last.y - middle.y;
        const Real back2 = backX * backX + backY * backY;
        const Real on2 = onX * onX + onY * onY;
        m_a = backX * onY - backY * onX;
        m_bx = backY * on2 - onY * back2;
        m_by = onX * back2 - backX * on2;
        m_b = squareRoot(m_bx * m_bx + m_by * m_by);
    }

    /// 1/R in 1/cm, times `scale`.
    TL_HOST_DEVICE RatioOf<Real> curvature(float scale) const { return {2 * absolute(m_a) * scale, m_b}; }

    /// The same with the sense of the turn; 0 if two hits coincide.
    TL_HOST_DEVICE float signedCurvature(float scale) const { return m_b > 0 ? 2 * m_a * scale / m_b : 0; }

    /// | |centre| − R | in cm, in a form that holds for a line too. NaN if two hits coincide.
    TL_HOST_DEVICE Real beamDistance() const {
        const Real atBeam = m_a * (m_x * m_x + m_y * m_y) - m_bx * m_x - m_by * m_y;
        const Real slope = squareRoot(square(m_bx - 2 * m_a * m_x) + square(m_by - 2 * m_a * m_y));
        return 2 * absolute(atBeam) / (slope + m_b);
    }

private:
    Real m_x, m_y, m_a, m_bx, m_by, m_b;
};

using TripletCircle = TripletCircleOf<float>;

/// Rejects most candidates.
template <class Point, class Visitor>
TL_HOST_DEVICE void visitAlignmentCut(const Point& first, const HitPoint& middle, const HitPoint& last,
                                      const Limit& alignment, float ptmin, Visitor& visit) {
    visit.atMost(alignment, misalignment(first, middle, last, ptmin), "r–z misalignment");
}

/// `firstLayer` is a LayerCuts, or holds the beamDistance of each lane.
template <class Real, class Layer, class Visitor>
TL_HOST_DEVICE void visitCircleCuts(const PointOf<Real>& first, const PointOf<Real>& middle, const PointOf<Real>& last,
                                    const Layer& firstLayer, const LinkCuts& cuts, Visitor& visit) {
    const TripletCircleOf<Real> circle(first, middle, last);
    visit.atMost(cuts.curvature, circle.curvature(cuts.fieldRatio), "curvature");
    visit.atMost(firstLayer.beamDistance, circle.beamDistance(), "distance of the circle from the beam");
}

} // namespace tracklens
