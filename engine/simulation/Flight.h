#pragma once

#include "engine/model/Vector3.h"
#include "engine/simulation/Random.h"

#include <Eigen/Geometry>

namespace tracklens {

using Point = Eigen::Vector3d;

inline Point toPoint(const Vector3& vector) {
    return {vector.x, vector.y, vector.z};
}

inline Vector3 toVector3(const Point& point) {
    return {static_cast<float>(point.x()), static_cast<float>(point.y()), static_cast<float>(point.z())};
}

struct Species {
    int pdgCode = 0; ///< of the positive one, if it is charged
    double mass = 0; ///< GeV
    bool isHadron = false;

    bool operator==(const Species&) const = default;
};

namespace species {
inline constexpr Species photon{22, 0, false};
inline constexpr Species electron{-11, 0.000511, false};
inline constexpr Species muon{-13, 0.105658, false};
inline constexpr Species pion{211, 0.139570, true};
inline constexpr Species kaon{321, 0.493677, true};
inline constexpr Species proton{2212, 0.938272, true};
} // namespace species

/// A particle on its way.
struct Flight {
    Species species;
    int charge = 0;
    Point position;      ///< cm
    Point direction;     ///< a unit vector
    double momentum = 0; ///< GeV

    static Flight of(const Species& species, int charge, const Point& position, const Point& momentum) {
        return {species, charge, position, momentum.normalized(), momentum.norm()};
    }

    double energy() const { return std::sqrt(momentum * momentum + species.mass * species.mass); }
    double beta() const { return momentum / energy(); }
};

/// `direction`, turned by `angle` towards `azimuth` around itself.
inline Point deflected(const Point& direction, double angle, double azimuth) {
    const Point first = direction.unitOrthogonal();
    const Point across = std::cos(azimuth) * first + std::sin(azimuth) * direction.cross(first);
    return std::cos(angle) * direction + std::sin(angle) * across;
}

/// `direction`, turned by a Gaussian angle of width `sigma` in each of two planes.
inline Point smeared(const Point& direction, double sigma, Random& random) {
    const double angle = sigma * std::sqrt(2 * random.gamma(1));
    return deflected(direction, angle, random.azimuth());
}

} // namespace tracklens
