#pragma once

// Blobel's broken line: the offsets u from the fast fit minimise Σ w·(y − u)² + Σ kink²/variance.

#include "engine/reco/fit/FastFit.h"

#include <Eigen/LU>

namespace tracklens {

/// The χ² of the hits beyond some point, as xᵀ·matrix·x − 2·vector·x + constant in the offset, slope and (Size 3)
/// extra curvature there. Sweeping it inward eliminates the band of the normal equations one hit at a time.
/// It never divides by a step, so hits may coincide.
template <int Size, class Real = double>
class BrokenLine {
public:
    using Vector = Eigen::Matrix<Real, Size, 1>;
    using Matrix = Eigen::Matrix<Real, Size, Size>;

    struct Solution {
        Vector state;
        Matrix covariance;
        Real chi2;
    };

    TL_HOST_DEVICE void addHit(Real offset, Real variance) {
        const Real weight = 1 / variance;
        m_matrix(0, 0) += weight;
        m_vector(0) += weight * offset;
        m_constant += weight * offset * offset;
    }

    /// Minimises over a kink in the slope here.
    TL_HOST_DEVICE void addKink(Real variance) {
        const Vector coupling = m_matrix.col(1);
        const Real pull = m_vector(1);
        const Real freedom = variance / (1 + variance * coupling(1));
        m_matrix -= (freedom * coupling) * coupling.transpose();
        m_vector -= freedom * pull * coupling;
        m_constant -= freedom * pull * pull;
    }

    TL_HOST_DEVICE void stepInward(Real step) {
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
        return {state, covariance, greater(m_constant - state.dot(m_vector), Real(0))};
    }

private:
    Matrix m_matrix = Matrix::Zero();
    Vector m_vector = Vector::Zero();
    Real m_constant = 0;
};

/// Each hit takes the material of the paths on both its sides; the first one's kink stands for the material before it.
/// The 0.7 lies between the 1/3 of material spread evenly and the 1 of a thin layer.
template <class Real>
TL_HOST_DEVICE KinksOf<Real> brokenLineKinks(const FitHitsOf<Real>& hits, const FastFitOf<Real>& fast,
                                             const FitSetup& setup) {
    KinksOf<Real> kinks;
    Real before = 0;
    for (Index k = 0; k + 1 < hits.count; ++k) {
        const Real path = fast.along(fast.places[k + 1].arc - fast.places[k].arc, hits[k + 1].z - hits[k].z);
        const Real after = 0.7 * square(0.0136) * fast.inverseP2 * highland(setup.radiationLengthsPerCm * path);
        kinks.variance[k] = before + after;
        before = after;
    }
    return kinks;
}

template <class Real>
TL_HOST_DEVICE CircleFitOf<Real> fitBrokenCircle(const FitHitsOf<Real>& hits, const FastFitOf<Real>& fast,
                                                 const KinksOf<Real>& kinks) {
    const Real projection = 1 + square(fast.cotTheta);
    BrokenLine<3, Real> line;
    for (Index k = hits.count; k-- > 0;) {
        const CirclePlaceOf<Real>& place = fast.places[k];
        line.addHit(place.offset, hits[k].varianceAlong(place.normal, 0));
        if (k > 0 && k + 1 < hits.count)
            line.addKink(kinks.variance[k] * projection);
        if (k > 0)
            line.stepInward(place.arc - fast.places[k - 1].arc);
    }
    auto first = line.solve();
    first.covariance(1, 1) += kinks.variance[0] * projection;

    const CirclePlaceOf<Real>& place = fast.places[0];
    const PlaneVector<Real> point = hits[0].xy + (first.state(0) - place.offset) * place.normal;
    const PlaneVector<Real> normal = place.normal - first.state(1) * place.tangent();
    const CircleOf<Real> circle =
        CircleOf<Real>::fromPoint(point, normal * (1 / lengthOf(normal)), fast.circle.k - first.state(2));

    // An offset from a circle obeys u″ + k²·u = extra curvature; this is its solution back at the beam.
    const Real lever = lengthOf(circle.b); // 1 + k·TIP
    const PlaneVector<Real> beamNormal = circle.b * (1 / lever);
    const Real sineOverK = cross(point, beamNormal);
    const Real cosine = (circle.k * point + circle.b).dot(beamNormal);
    const Real halfChord2 = (point + circle.tip() * beamNormal).squaredNorm() / 2;
    Eigen::Matrix3<Real> jacobian;
    jacobian.row(0) = Eigen::Vector3<Real>(square(circle.k) * sineOverK, cosine, -sineOverK) * (1 / lever);
    jacobian.row(1) = Eigen::Vector3<Real>(-cosine, sineOverK, -halfChord2);
    jacobian.row(2) = Eigen::Vector3<Real>(Real(0), Real(0), Real(-1));
    return {circle, jacobian * first.covariance * jacobian.transpose(), first.chi2};
}

template <class Real>
TL_HOST_DEVICE LineFitOf<Real> fitBrokenLine(const FitHitsOf<Real>& hits, const FastFitOf<Real>& fast,
                                             const KinksOf<Real>& kinks) {
    const Real start = fast.along(fast.places[0].arc, hits[0].z);
    const Real baseline = fast.across(fast.places[0].arc, hits[0].z);
    BrokenLine<2, Real> line;
    for (Index k = hits.count; k-- > 0;) {
        const CirclePlaceOf<Real>& place = fast.places[k];
        line.addHit(fast.across(place.arc, hits[k].z) - baseline, fast.varianceAcross(hits[k], place));
        if (k > 0 && k + 1 < hits.count)
            line.addKink(kinks.variance[k]);
        if (k > 0)
            line.stepInward(fast.along(place.arc - fast.places[k - 1].arc, hits[k].z - hits[k - 1].z));
    }
    auto first = line.solve();
    first.covariance(1, 1) += kinks.variance[0];
    Eigen::Matrix2<Real> back = Eigen::Matrix2<Real>::Identity();
    back(0, 1) = -start;
    return {back * first.state + PlaneVector<Real>(baseline, Real(0)), back * first.covariance * back.transpose(),
            first.chi2};
}

} // namespace tracklens
