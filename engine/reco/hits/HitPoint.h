#pragma once

#include "engine/model/Hit.h"
#include "engine/reco/Cuts.h"

namespace tracklens {

/// Azimuths are integers, of which this many make π.
inline constexpr int halfTurn = 32768;
inline constexpr float radiansPerUnit = std::numbers::pi_v<float> / halfTurn;

/// A hit as the cuts see it: in cm from the beam spot.
template <class Real>
struct PointOf {
    Real x;
    Real y;
    Real z;
    Real r;
    Real phi; ///< a whole number from −32768 to 32767
    Real sizeY;
};

using HitPoint = PointOf<float>;

/// Into the signed 16-bit range.
TL_HOST_DEVICE inline std::int32_t wrapAzimuth(std::int32_t phi) {
    return ((phi + halfTurn) & (2 * halfTurn - 1)) - halfTurn;
}

/// angleOf(y, x) is arcTangent, for a caller that may know it already.
template <class AngleOf>
TL_HOST_DEVICE HitPoint makeHitPoint(const Hit& hit, const Vector3& beamSpot, const AngleOf& angleOf) {
    const float x = hit.position.x - beamSpot.x;
    const float y = hit.position.y - beamSpot.y;
    const auto phi = static_cast<std::int32_t>(std::floor(angleOf(y, x) * (1 / radiansPerUnit) + 0.5F));
    return {x,
            y,
            hit.position.z - beamSpot.z,
            std::sqrt(x * x + y * y),
            static_cast<float>(wrapAzimuth(phi)),
            static_cast<float>(hit.sizeY)};
}

TL_HOST_DEVICE inline HitPoint makeHitPoint(const Hit& hit, const Vector3& beamSpot) {
    return makeHitPoint(hit, beamSpot, [](float y, float x) { return arcTangent(y, x); });
}

/// The cluster length without idealConditions, under which the first layer's inner ladders escape the cluster cuts.
TL_HOST_DEVICE inline float trustedSizeY(const Hit& hit, const LayerCuts& layer) {
    const bool onInnerLadder = layer.modulesPerLadder > 0 && hit.module != noIndex &&
                               (hit.module - 1) / layer.modulesPerLadder % 2 == (layer.firstLadderIsInner ? 0 : 1);
    return onInnerLadder ? -1.0F : static_cast<float>(hit.sizeY);
}

} // namespace tracklens
