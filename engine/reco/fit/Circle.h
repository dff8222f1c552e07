#pragma once

#include "engine/backend/Math.h"

#include <Eigen/Core>

namespace tracklens {

using Eigen::Matrix2d;
using Eigen::Matrix3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

TL_HOST_DEVICE inline double cross(const Vector2d& a, const Vector2d& b) {
    return a.x() * b.y() - a.y() * b.x();
}

TL_HOST_DEVICE inline Vector2d leftOf(const Vector2d& direction) {
    return {-direction.y(), direction.x()};
}

/// Where a point lies relative to a circle.
struct CirclePlace {
    double arc;      ///< cm along the circle, from its closest approach to the beam spot
    double offset;   ///< cm to the left of the direction of flight
    Vector2d normal; ///< the unit vector to the left

    TL_HOST_DEVICE Vector2d tangent() const { return -leftOf(normal); }
};

/// A directed circle: the points p, from the beam spot, with k/2·|p|² + b·p + c = 0. On it the gradient k·p + b is
/// the unit vector to the left, and k > 0 turns clockwise. Nothing divides by k, so a line is a circle like any other.
struct Circle {
    double k;
    Vector2d b;
    double c;

    TL_HOST_DEVICE static Circle fromPoint(const Vector2d& point, const Vector2d& normal, double k) {
        return {k, normal - k * point, k / 2 * point.squaredNorm() - normal.dot(point)};
    }

    TL_HOST_DEVICE static Circle through(const Vector2d& first, const Vector2d& middle, const Vector2d& last) {
        const Vector2d near = middle - first;
        const Vector2d far = last - first;
        // The tangent at the first point; its length is the product of the triangle's sides.
        const Vector2d tangent = far.squaredNorm() * near - near.squaredNorm() * far;
        const double inverseLength = 1 / tangent.norm();
        return fromPoint(first, inverseLength * leftOf(tangent), -2 * cross(near, far) * inverseLength);
    }

    TL_HOST_DEVICE double phi() const { return arcTangent(-b.x(), b.y()); }
    TL_HOST_DEVICE double tip() const { return 2 * c / (1 + b.norm()); }

    TL_HOST_DEVICE CirclePlace locate(const Vector2d& point) const {
        const Vector2d gradient = k * point + b;
        const double length = gradient.norm();
        const double level = k / 2 * point.squaredNorm() + b.dot(point) + c;
        // The angle turned is that between the gradients here and at the beam spot.
        const double sine = cross(point, b);
        const double cosine = gradient.dot(b);
        const double arc = std::fabs(k) < 1e-12 ? sine / cosine : arcTangent(k * sine, cosine) / k;
        return {arc, 2 * level / (1 + length), gradient * (1 / length)};
    }
};

} // namespace tracklens
