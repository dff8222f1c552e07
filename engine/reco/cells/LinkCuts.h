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
class TripletCircle {
public:
    TL_HOST_DEVICE TripletCircle(const HitPoint& first, const HitPoint& middle, const HitPoint& last)
        : m_x(middle.x), m_y(middle.y) {
        const float backX = first.x - middle.x;
        const float backY = first.y - middle.y;
        const float onX = last.x - middle.x;
        const float onY = last.y - middle.y;
        const float back2 = backX * backX + backY * backY;
        const float on2 = onX * onX + onY * onY;
        m_a = backX * onY - backY * onX;
        m_bx = backY * on2 - onY * back2;
        m_by = onX * back2 - backX * on2;
        m_b = std::sqrt(m_bx * m_bx + m_by * m_by);
    }

    /// 1/R in 1/cm, times `scale`.
    TL_HOST_DEVICE Ratio curvature(float scale) const { return {2 * std::fabs(m_a) * scale, m_b}; }

    /// The same with the sense of the turn; 0 if two hits coincide.
    TL_HOST_DEVICE float signedCurvature(float scale) const { return m_b > 0 ? 2 * m_a * scale / m_b : 0; }

    /// | |centre| − R | in cm, in a form that holds for a line too. NaN if two hits coincide.
    TL_HOST_DEVICE float beamDistance() const {
        const float atBeam = m_a * (m_x * m_x + m_y * m_y) - m_bx * m_x - m_by * m_y;
        const float slope = std::sqrt(square(m_bx - 2 * m_a * m_x) + square(m_by - 2 * m_a * m_y));
        return 2 * std::fabs(atBeam) / (slope + m_b);
    }

private:
    float m_x, m_y, m_a, m_bx, m_by, m_b;
};

/// Rejects most candidates.
template <class Point, class Visitor>
TL_HOST_DEVICE void visitAlignmentCut(const Point& first, const HitPoint& middle, const HitPoint& last,
                                      const Limit& alignment, float ptmin, Visitor& visit) {
    visit.atMost(alignment, misalignment(first, middle, last, ptmin), "r–z misalignment");
}

template <class Visitor>
TL_HOST_DEVICE void visitCircleCuts(const HitPoint& first, const HitPoint& middle, const HitPoint& last,
                                    const LayerCuts& firstLayer, const LinkCuts& cuts, Visitor& visit) {
    const TripletCircle circle(first, middle, last);
    visit.atMost(cuts.curvature, circle.curvature(cuts.fieldRatio), "curvature");
    visit.atMost(firstLayer.beamDistance, circle.beamDistance(), "distance of the circle from the beam");
}

} // namespace tracklens
