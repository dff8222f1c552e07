#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Vector3.h"

#include <algorithm>
#include <cmath>

namespace tracklens {

inline double radiusOf(const Vector3& p) {
    return std::sqrt(double{p.x} * p.x + double{p.y} * p.y);
}

inline double distanceBetween(const Vector3& a, const Vector3& b) {
    return std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z);
}

/// From 0 to π.
inline double azimuthBetween(const Vector3& a, const Vector3& b) {
    return std::fabs(std::atan2(double{a.x} * b.y - double{a.y} * b.x, double{a.x} * b.x + double{a.y} * b.y));
}

/// How far a point lies outside the layer's envelope, in r or in z; 0 inside.
inline double distanceOutside(const Layer& layer, double r, double z) {
    return std::max({0., layer.minR - r, r - layer.maxR, layer.minZ - z, z - layer.maxZ});
}

} // namespace tracklens
