#pragma once

#include "engine/model/Field.h"

namespace tracklens {

/// A track at its closest approach to the beam spot, in the plane across the beam.
struct Helix {
    float phi = 0;       ///< azimuth of the momentum
    float tip = 0;       ///< cm; the closest point is tip · (sin φ, −cos φ), so tip = −dxy
    float qOverPt = 0;   ///< 1/GeV
    float cotTheta = 0;  ///< pz/pT
    float zip = 0;       ///< cm from the beam spot
    float curvature = 0; ///< 1/cm, positive for clockwise motion seen from +z; 0 is a straight line

    TL_HOST_DEVICE float pt() const { return 1 / std::fabs(qOverPt); }
    TL_HOST_DEVICE int charge() const { return qOverPt < 0 ? -1 : 1; }
    float eta() const { return std::asinh(cotTheta); }

    /// The point at transverse arc length `s` (cm), measured from the beam spot.
    Vector3 positionAt(double s) const;
    /// The transverse arc length of the closest approach to `point` (from the beam spot), within half a turn.
    double arcLengthTo(const Vector3& point) const;
    Vector3 momentum() const;

    /// The path of a charged particle that leaves `origin` (from the beam spot) in a field of `bz` T.
    static Helix fromParticle(const Vector3& origin, const Vector3& momentum, double charge, double bz);

    bool operator==(const Helix&) const = default;
};

} // namespace tracklens
