#pragma once

// Blobel's broken line: the offsets u from the fast fit minimise Σ w·(y − u)² + Σ kink²/variance.

#include "engine/reco/fit/FastFit.h"

#include <Eigen/LU>

namespace tracklens {

/// The χ² of the hits beyond some point, as xᵀ·matrix·x − 2·vector·x + constant in the offset, slope and (Size 3)
/// extra curvature there. Sweeping it inward eliminates the band of the normal equations one hit at a time.
/// It never divides by a step, so hits may coincide.
template <int Size>
class BrokenLine {
public:
    using Vector = Eigen::Matrix<double, Size, 1>;
    using Matrix = Eigen::Matrix<double, Size, Size>;

    struct Solution {
        Vector state;
        Matrix covariance;
        double chi2;
    };

    TL_HOST_DEVICE void addHit(double offset, double variance) {
        const double weight = 1 / variance;
        m_matrix(0, 0) += weight;
        m_vector(0) += weight * offset;
        m_constant += weight * offset * offset;
    }

    /// Minimises over a kink in the slope here.
    TL_HOST_DEVICE void addKink(double variance) {
        const Vector coupling = m_matrix.col(1);
        const double pull = m_vector(1);
        const double freedom = variance / (1 + variance * coupling(1));
        m_matrix -= (freedom * coupling) * coupling.transpose();
        m_vector -= freedom * pull * coupling;
        m_constant -= freedom * pull * pull;
    }

    TL_HOST_DEVICE void stepInward(double step) {
        // The transport is triangular: offset += step·slope + step²/2·curvature, slope += step·curvature.
        const auto transportRows = [step](auto& rows) {
            if constexpr (Size == 3)
                rows.row(2) += step * rows.row(1) + (step * step / 2) * rows.row(0);
            rows.row(1) += step * rows.row(0);
        };
        transportRows(m_vector);
        transportRows(m_matrix);
        Matrix transposed = m_matrix.transpose();
        transportRows(transposed);
        m_matrix = transposed;
    }

    TL_HOST_DEVICE Solution solve() const {
        const Matrix covariance = m_matrix.inverse();
        const Vector state = covariance * m_vector;
        return {state, covariance, greater(m_constant - state.dot(m_vector), 0.0)};
    }

private:
    Matrix m_matrix = Matrix::Zero();
    Vector m_vector = Vector::Zero();
    double m_constant = 0;
};

/// Each hit takes the material of the paths on both its sides; the first one's kink stands for the material before it.
/// The 0.7 lies between the 1/3 of material spread evenly and the 1 of a thin layer.
TL_HOST_DEVICE inline Kinks brokenLineKinks(const FitHits& hits, const FastFit& fast, const FitSetup& setup) {
    Kinks kinks;
    double before = 0;
    for (Index k = 0; k + 1 < hits.count; ++k) {
        const double path = fast.along(fast.places[k + 1].arc - fast.places[k].arc, hits[k + 1].z - hits[k].z);
        const double after = 0.7 * square(0.0136) * fast.inverseP2 * highland(setup.radiationLengthsPerCm * path);
        kinks.variance[k] = before + after;
        before = after;
    }
    return kinks;
}

TL_HOST_DEVICE inline CircleFit fitBrokenCircle(const FitHits& hits, const FastFit& fast, const Kinks& kinks) {
    const double projection = 1 + square(fast.cotTheta);
    BrokenLine<3> line;
    for (Index k = hits.count; k-- > 0;) {
        const CirclePlace& place = fast.places[k];
        line.addHit(place.offset, hits[k].varianceAlong(place.normal, 0));
        if (k > 0 && k + 1 < hits.count)
            line.addKink(kinks.variance[k] * projection);
        if (k > 0)
            line.stepInward(place.arc - fast.places[k - 1].arc);
    }
    BrokenLine<3>::Solution first = line.solve();
    first.covariance(1, 1) += kinks.variance[0] * projection;

    const CirclePlace& place = fast.places[0];
    const Vector2d point = hits[0].xy + (first.state(0) - place.offset) * place.normal;
    const Vector2d normal = place.normal - first.state(1) * place.tangent();
    const Circle circle = Circle::fromPoint(point, normal * (1 / normal.norm()), fast.circle.k - first.state(2));

    // An offset from a circle obeys u″ + k²·u = extra curvature; this is its solution back at the beam.
    const double lever = circle.b.norm(); // 1 + k·TIP
    const Vector2d beamNormal = circle.b * (1 / lever);
    const double sineOverK = cross(point, beamNormal);
    const double cosine = (circle.k * point + circle.b).dot(beamNormal);
    const double halfChord2 = (point + circle.tip() * beamNormal).squaredNorm() / 2;
    Matrix3d jacobian;
    jacobian.row(0) = Vector3d(square(circle.k) * sineOverK, cosine, -sineOverK) * (1 / lever);
    jacobian.row(1) = Vector3d(-cosine, sineOverK, -halfChord2);
    jacobian.row(2) = Vector3d(0, 0, -1);
    return {circle, jacobian * first.covariance * jacobian.transpose(), first.chi2};
}

TL_HOST_DEVICE inline LineFit fitBrokenLine(const FitHits& hits, const FastFit& fast, const Kinks& kinks) {
    const double start = fast.along(fast.places[0].arc, hits[0].z);
    const double baseline = fast.across(fast.places[0].arc, hits[0].z);
    BrokenLine<2> line;
    for (Index k = hits.count; k-- > 0;) {
        const CirclePlace& place = fast.places[k];
        line.addHit(fast.across(place.arc, hits[k].z) - baseline, fast.varianceAcross(hits[k], place));
        if (k > 0 && k + 1 < hits.count)
            line.addKink(kinks.variance[k]);
        if (k > 0)
            line.stepInward(fast.along(place.arc - fast.places[k - 1].arc, hits[k].z - hits[k - 1].z));
    }
    BrokenLine<2>::Solution first = line.solve();
    first.covariance(1, 1) += kinks.variance[0];
    Matrix2d back = Matrix2d::Identity();
    back(0, 1) = -start;
    return {back * first.state + Vector2d(baseline, 0), back * first.covariance * back.transpose(), first.chi2};
}

} // namespace tracklens
