#include "engine/analysis/Arc.h"

#include <algorithm>

namespace tracklens {

Arc::Arc(const Event& event, std::span<const Index> hits) : m_first(event.hits[hits.front()].position) {
    const Vector3& middle = event.hits[hits[hits.size() / 2]].position;
    const Vector3& last = event.hits[hits.back()].position;
    const double mx = double{middle.x} - m_first.x;
    const double my = double{middle.y} - m_first.y;
    const double lx = double{last.x} - m_first.x;
    const double ly = double{last.y} - m_first.y;
    const double chord = std::hypot(lx, ly);
    m_curvature = 2 * (my * lx - mx * ly) / (std::hypot(mx, my) * std::hypot(lx - mx, ly - my) * chord);
    m_phi = std::atan2(ly, lx) + std::asin(std::clamp(m_curvature * chord / 2, -1., 1.));
    m_length = placeOf(last).along;
    m_cotTheta = (double{last.z} - m_first.z) / m_length;
}

Arc::Place Arc::placeOf(const Vector3& point) const {
    const double x = double{point.x} - m_first.x;
    const double y = double{point.y} - m_first.y;
    const double ahead = x * std::cos(m_phi) + y * std::sin(m_phi);
    const double left = y * std::cos(m_phi) - x * std::sin(m_phi);
    const double k = m_curvature;
    const double along = std::fabs(k) < 1e-12 ? ahead : std::atan2(k * ahead, 1 + k * left) / k;
    const double power = 2 * left + k * (left * left + ahead * ahead);
    return {along, power / (1 + std::sqrt(1 + k * power)), point.z - (m_first.z + along * m_cotTheta),
            m_phi - k * along};
}

} // namespace tracklens
