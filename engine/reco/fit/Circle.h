#pragma once

#include "engine/backend/Doubles.h"

namespace tracklens {

using Eigen::Matrix2d;
using Eigen::Matrix3d;
using Eigen::Vector2d;
using Eigen::Vector3d;

// Real is double or Doubles.

template <class Real>
using PlaneVector = Eigen::Vector2<Real>;

template <class Real>
TL_HOST_DEVICE Real lengthOf(const PlaneVector<Real>& vector) {
    return squareRoot(vector.squaredNorm());
}

template <class A, class B>
TL_HOST_DEVICE typename A::Scalar cross(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
    return a.x() * b.y() - a.y() * b.x();
}

template <class A>
TL_HOST_DEVICE PlaneVector<typename A::Scalar> leftOf(const Eigen::MatrixBase<A>& direction) {
    return {-direction.y(), direction.x()};
}

/// Where a point lies relative to a circle.
template <class Real>
struct CirclePlaceOf {
    Real arc;                 ///< cm along the circle, from its closest approach to the beam spot
    Real offset;              ///< cm to the left of the direction of flight
    PlaneVector<Real> normal; ///< the unit vector to the left

    TL_HOST_DEVICE PlaneVector<Real> tangent() const { return -leftOf(normal); }
};

/// A directed circle: the points p, from the beam spot, with k/2·|p|² + b·p + c = 0. On it the gradient k·p + b is
/// the unit vector to the left, and k > 0 turns clockwise. Nothing divides by k, so a line is a circle like any other.
template <class Real>
struct CircleOf {
    using Vector = PlaneVector<Real>;

    Real k;
    Vector b;
    Real c;

    TL_HOST_DEVICE static CircleOf fromPoint(const Vector& point, const Vector& normal, Real k) {
        return {k, normal - k * point, k / 2 * point.squaredNorm() - normal.dot(point)};
    }

    TL_HOST_DEVICE static CircleOf through(const Vector& first, const Vector& middle, const Vector& last) {
        const Vector near = middle - first;
        const Vector far = last - first;
        // The tangent at the first point; its length is the product of the triangle's sides.
        const Vector tangent = far.squaredNorm() * near - near.squaredNorm() * far;
        const Real inverseLength = 1 / lengthOf(tangent);
        return fromPoint(first, inverseLength * leftOf(tangent), -2 * cross(near, far) * inverseLength);
    }

    TL_HOST_DEVICE Real phi() const { return arcTangent(-b.x(), b.y()); }
    TL_HOST_DEVICE Real tip() const { return 2 * c / (1 + lengthOf(b)); }

    TL_HOST_DEVICE CirclePlaceOf<Real> locate(const Vector& point) const {
        const Vector gradient = k * point + b;
        const Real length = lengthOf(gradient);
        const Real level = k / 2 * point.squaredNorm() + b.dot(point) + c;
        // The angle turned is that between the gradients here and at the beam spot.
        const Real sine = cross(point, b);
        const Real cosine = gradient.dot(b);
        const auto straight = absolute(k) < 1e-12;
        const Real arc = choose(straight, sine, arcTangent(k * sine, cosine)) / choose(straight, cosine, k);
        return {arc, 2 * level / (1 + length), gradient * (1 / length)};
    }
};

using CirclePlace = CirclePlaceOf<double>;
using Circle = CircleOf<double>;

} // namespace tracklens
