#include "engine/model/Helix.h"

namespace tracklens {
namespace {

/// Below this curvature (1/cm) a path of metres departs from a line by less than a float resolves.
constexpr double straight = 1e-12;

} // namespace

Vector3 Helix::positionAt(double s) const {
    const double halfTurn = curvature * s / 2;
    const double chord = std::abs(curvature) < straight ? s : 2 * std::sin(halfTurn) / curvature;
    return {static_cast<float>(tip * std::sin(double{phi}) + chord * std::cos(phi - halfTurn)),
            static_cast<float>(-tip * std::cos(double{phi}) + chord * std::sin(phi - halfTurn)),
            static_cast<float>(zip + s * cotTheta)};
}

double Helix::arcLengthTo(const Vector3& point) const {
    const double ahead = point.x * std::cos(double{phi}) + point.y * std::sin(double{phi});
    const double right = point.x * std::sin(double{phi}) - point.y * std::cos(double{phi}) - tip;
    return std::abs(curvature) < straight ? ahead : std::atan2(curvature * ahead, 1 - curvature * right) / curvature;
}

Vector3 Helix::momentum() const {
    return {pt() * std::cos(phi), pt() * std::sin(phi), pt() * cotTheta};
}

Helix Helix::fromParticle(const Vector3& origin, const Vector3& momentum, double charge, double bz) {
    const double pt = std::fmax(std::hypot(double{momentum.x}, double{momentum.y}), 1e-9);
    const double phi = std::atan2(double{momentum.y}, double{momentum.x});
    const double k = gevPerTeslaCm * bz * charge / pt;
    const double ahead = origin.x * std::cos(phi) + origin.y * std::sin(phi);
    const double right = origin.x * std::sin(phi) - origin.y * std::cos(phi);
    const double turn = std::atan2(k * ahead, 1 + k * right);
    const double s = std::abs(k) < straight ? ahead : turn / k;
    const double power = 2 * right + k * (right * right + ahead * ahead);
    return {static_cast<float>(std::remainder(phi + turn, 2 * M_PI)),
            static_cast<float>(power / (1 + std::sqrt(1 + k * power))),
            static_cast<float>(charge / pt),
            static_cast<float>(momentum.z / pt),
            static_cast<float>(origin.z - s * momentum.z / pt),
            static_cast<float>(k)};
}

} // namespace tracklens
