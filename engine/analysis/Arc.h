#pragma once

#include "engine/model/Event.h"

#include <span>

namespace tracklens {

/// The helix through the first, the middle and the last of three or more hits. It needs no field and no errors.
class Arc {
public:
    /// The hits are ordered inside out.
    Arc(const Event& event, std::span<const Index> hits);

    /// 1/cm, positive for clockwise motion. Not finite if two of the hits coincide across the beam.
    double curvature() const { return m_curvature; }
    double cotTheta() const { return m_cotTheta; }
    /// From the first hit to the last, across the beam, in cm.
    double length() const { return m_length; }

    /// Where a point lies, in cm.
    struct Place {
        double along = 0; ///< across the beam, from the first hit
        double left = 0;  ///< of the circle
        double above = 0; ///< the s–z line
        double phi = 0;   ///< of the direction there
    };
    Place placeOf(const Vector3& point) const;

private:
    Vector3 m_first;
    double m_phi = 0;
    double m_curvature = 0;
    double m_length = 0;
    double m_cotTheta = 0;
};

} // namespace tracklens
