#pragma once

// The Riemann fit: lifted to the paraboloid z = x² + y², the points of a circle lie in a plane.

#include "engine/reco/fit/FastFit.h"

#include <Eigen/Geometry>
#include <Eigen/LU>

namespace tracklens {

/// One row for each hit; the rest are zero.
template <int Columns>
using HitRows = Eigen::Matrix<double, maxFitHits, Columns>;

/// Multiplies `rows` by L⁻¹, where L·Lᵀ is the covariance of the hits' offsets: their own `variance`, and what the
/// kinks at earlier `position`s add. Generalised least squares then become plain ones.
template <int Columns>
TL_HOST_DEVICE void decorrelate(HitRows<Columns>& rows, Index count, const double* position, const double* variance,
                                const Kinks& kinks, double kinkScale) {
    Eigen::Matrix<double, maxFitHits, maxFitHits> lower;
    for (Index k = 0; k < count; ++k) {
        for (Index l = 0; l <= k; ++l) {
            double entry = l == k ? variance[k] : 0;
            for (Index i = 0; i < l; ++i) {
                entry += (position[k] - position[i]) * (position[l] - position[i]) * kinks.variance[i] * kinkScale -
                         lower(k, i) * lower(l, i);
            }
            // The diagonal holds the reciprocals.
            lower(k, l) = l == k ? 1 / std::sqrt(entry) : entry * lower(l, l);
        }
        for (Index l = 0; l < k; ++l)
            rows.row(k) -= lower(k, l) * rows.row(l);
        rows.row(k) *= lower(k, k);
    }
}

/// Each hit takes the material of the path before it.
TL_HOST_DEVICE inline Kinks riemannKinks(const FitHits& hits, const FastFit& fast, const FitSetup& setup) {
    Kinks kinks;
    for (Index k = 0; k + 1 < hits.count; ++k) {
        const double path = (fast.places[k].arc - (k > 0 ? fast.places[k - 1].arc : 0)) / fast.sinTheta;
        kinks.variance[k] = square(0.015) * fast.inverseP2 * highland(setup.radiationLengthsPerCm * path);
    }
    return kinks;
}

/// By inverse iteration with the adjugate, which exists even when the least eigenvalue is zero.
TL_HOST_DEVICE inline Vector3d leastEigenvector(const Matrix3d& symmetric) {
    Matrix3d adjugate;
    int strongest = 0;
    for (int k = 0; k < 3; ++k) {
        adjugate.col(k) = symmetric.col((k + 1) % 3).cross(symmetric.col((k + 2) % 3));
        strongest = adjugate(k, k) > adjugate(strongest, strongest) ? k : strongest;
    }
    adjugate *= 1 / adjugate(strongest, strongest);
    Vector3d vector = adjugate.col(strongest);
    for (int round = 0; round < 4; ++round)
        vector = adjugate * vector;
    return vector * (1 / vector.norm());
}

/// How a circle moves near `point` when its φ, TIP and k change.
struct CircleDerivatives {
    Vector3d left;
    Vector3d forward;

    TL_HOST_DEVICE CircleDerivatives(const Circle& circle, const Vector2d& point, const CirclePlace& place) {
        const Vector2d right = circle.b * (-1 / circle.b.norm());
        left = {cross(point, place.normal), right.dot(place.normal), -(point - circle.tip() * right).squaredNorm() / 2};
        forward = {cross(point, place.tangent()), right.dot(place.tangent()),
                   -circle.k * place.arc * square(place.arc) / 6};
    }
};

TL_HOST_DEVICE inline CircleFit fitRiemannCircle(const FitHits& hits, const FastFit& fast, const Kinks& kinks) {
    const Index count = hits.count;
    Vector2d mean = Vector2d::Zero();
    for (Index k = 0; k < count; ++k)
        mean += hits[k].xy / count;
    double spread = 0;
    for (Index k = 0; k < count; ++k)
        spread += (hits[k].xy - mean).squaredNorm();
    const double scale = std::sqrt(count / spread);

    // The columns: 1, the lifted point, and the derivatives of its offset.
    HitRows<7> rows = HitRows<7>::Zero();
    double arcs[maxFitHits];
    double variances[maxFitHits];
    for (Index k = 0; k < count; ++k) {
        const Vector2d scaled = scale * (hits[k].xy - mean);
        rows.row(k).head<4>() = Eigen::Vector4d(1, scaled.x(), scaled.y(), scaled.squaredNorm());
        rows.row(k).tail<3>() = CircleDerivatives(fast.circle, hits[k].xy, fast.places[k]).left;
        arcs[k] = fast.places[k].arc;
        variances[k] = hits[k].varianceAlong(fast.places[k].normal, 0);
    }
    decorrelate(rows, count, arcs, variances, kinks, 1 + square(fast.cotTheta));

    const HitRows<1> ones = rows.col(0);
    const Vector3d centroid = rows.middleCols<3>(1).transpose().lazyProduct(ones) / ones.squaredNorm();
    const HitRows<3> centred = rows.middleCols<3>(1) - ones.lazyProduct(centroid.transpose());
    const Vector3d normal = leastEigenvector(centred.transpose().lazyProduct(centred));
    const double height = -normal.dot(centroid);

    // The plane's equation, in the unscaled coordinates and with a unit gradient on the circle.
    const double gradient = scale * std::sqrt(normal.head<2>().squaredNorm() - 4 * normal.z() * height);
    const double k = 2 * normal.z() * square(scale);
    const Vector2d slope = scale * normal.head<2>();
    const double toLeft = ((slope + k * (hits[0].xy - mean)).dot(fast.places[0].normal) < 0 ? -1 : 1) / gradient;
    const Circle circle{toLeft * k, toLeft * (slope - k * mean),
                        toLeft * (k / 2 * mean.squaredNorm() - slope.dot(mean) + height)};

    // To first order the plane fit is least squares in the offsets, which gives the covariance.
    const Matrix3d information = rows.rightCols<3>().transpose().lazyProduct(rows.rightCols<3>());
    return {circle, information.inverse(), centred.lazyProduct(normal).squaredNorm() / square(gradient)};
}

TL_HOST_DEVICE inline LineFit fitRiemannLine(const FitHits& hits, const FastFit& fast, const Kinks& kinks,
                                             const CircleFit& fit) {
    HitRows<3> rows = HitRows<3>::Zero();
    double positions[maxFitHits];
    double variances[maxFitHits];
    for (Index k = 0; k < hits.count; ++k) {
        const CirclePlace place = fit.circle.locate(hits[k].xy);
        const Vector3d shift = CircleDerivatives(fit.circle, hits[k].xy, place).forward;
        positions[k] = fast.along(place.arc, hits[k].z);
        variances[k] = fast.varianceAcross(hits[k], place) + square(fast.cosTheta) * shift.dot(fit.covariance * shift);
        rows.row(k) = Vector3d(1, positions[k], fast.across(place.arc, hits[k].z));
    }
    decorrelate(rows, hits.count, positions, variances, kinks, 1);
    const HitRows<2> design = rows.leftCols<2>();
    const Matrix2d information = design.transpose().lazyProduct(design);
    const Matrix2d covariance = information.inverse();
    const Vector2d line = covariance * Vector2d(design.transpose().lazyProduct(rows.col(2)));
    return {line, covariance, (rows.col(2) - design.lazyProduct(line)).squaredNorm()};
}

} // namespace tracklens
