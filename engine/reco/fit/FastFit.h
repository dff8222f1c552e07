#pragma once

#include "engine/reco/fit/FitHits.h"

namespace tracklens {

/// The helix through the first, a middle and the last hit, from which both fits start.
template <class Real>
struct FastFitOf {
    CircleOf<Real> circle;
    CirclePlaceOf<Real> places[maxFitHits];
    Real cotTheta;
    Real sinTheta;
    Real cosTheta;
    Real inverseP2; ///< 1/p² for even material, in 1/GeV², with pT capped at 20 GeV

    TL_HOST_DEVICE explicit FastFitOf(const FitHitsOf<Real>& hits) {
        const Index last = hits.count - 1;
        const PlaneVector<Real> centre = (hits[0].xy + hits[last].xy) * Real(0.5);
        const Index half = hits.count / 2;
        const PlaneVector<Real>& early = hits[greater(half - 1, Index{1})].xy;
        const PlaneVector<Real>& late = hits[half].xy;
        const auto earlyIsNearer = (early - centre).squaredNorm() < (late - centre).squaredNorm();
        const PlaneVector<Real> middle(choose(earlyIsNearer, early.x(), late.x()),
                                       choose(earlyIsNearer, early.y(), late.y()));
        circle = CircleOf<Real>::through(hits[0].xy, middle, hits[last].xy);
        for (Index k = 0; k <= last; ++k)
            places[k] = circle.locate(hits[k].xy);
        cotTheta = (hits[last].z - hits[0].z) / (places[last].arc - places[0].arc);
        sinTheta = 1 / squareRoot(1 + square(cotTheta));
        cosTheta = cotTheta * sinTheta;
        inverseP2 = square(greater(absolute(circle.k / hits.gevPerCm), Real(1 / 20.0)) * sinTheta);
    }

    /// The s–z plane is turned so that this line is its first axis; these are a point's two coordinates then.
    TL_HOST_DEVICE Real along(Real arc, Real z) const { return arc * sinTheta + z * cosTheta; }
    TL_HOST_DEVICE Real across(Real arc, Real z) const { return z * sinTheta - arc * cosTheta; }

    TL_HOST_DEVICE Real varianceAcross(const FitHitOf<Real>& hit, const CirclePlaceOf<Real>& place) const {
        return hit.varianceAlong(-cosTheta * place.tangent(), sinTheta);
    }
};

/// Highland's x·(1 + 0.038·ln x)², for x radiation lengths.
template <class Real>
TL_HOST_DEVICE Real highland(const Real& radiationLengths) {
    return inEachLane(radiationLengths, [](double lane) -> double {
        const auto x = greater(static_cast<float>(std::fabs(lane)), 1e-9F);
        return x * square(1 + 0.038F * logarithm(x));
    });
}

/// The variance of the scattering angle at each hit but the last.
template <class Real>
struct KinksOf {
    Real variance[maxFitHits];
};

/// Each hit takes the module that it lies in, at the angle of crossing; the first one also takes the beam pipe.
/// The particle is taken for a pion.
template <class Real>
TL_HOST_DEVICE KinksOf<Real> moduleKinks(const FitHitsOf<Real>& hits, const FastFitOf<Real>& fast,
                                         const FitSetup& setup) {
    constexpr double pionMass = 0.1396;
    constexpr double grazing = 0.05;
    // Capped at 1 TeV only: the 20 GeV of the even material would make the errors of harder tracks too large.
    const Real inverseP2 = square(greater(absolute(fast.circle.k / hits.gevPerCm), Real(1e-3)) * fast.sinTheta);
    const Real scale = square(0.0136) * inverseP2 * (1 + square(pionMass) * inverseP2);
    KinksOf<Real> kinks;
    for (Index k = 0; k + 1 < hits.count; ++k) {
        const auto& normal = hits[k].normal;
        const Real cosine =
            fast.sinTheta * fast.places[k].tangent().dot(PlaneVector<Real>(Real(normal.x), Real(normal.y))) +
            fast.cosTheta * normal.z;
        const Real pipe = k == 0 ? setup.beamPipeRadiationLengths / fast.sinTheta : Real(0);
        kinks.variance[k] =
            scale * highland(pipe + hits[k].radiationLengths / greater(absolute(cosine), Real(grazing)));
    }
    return kinks;
}

template <class Real>
struct CircleFitOf {
    CircleOf<Real> circle;
    Eigen::Matrix3<Real> covariance; ///< of φ, TIP and k
    Real chi2;
};

/// In the turned s–z plane of the fast fit.
template <class Real>
struct LineFitOf {
    PlaneVector<Real> line; ///< the offset at `along` = 0, and the slope
    Eigen::Matrix2<Real> covariance;
    Real chi2;
};

using FastFit = FastFitOf<double>;
using Kinks = KinksOf<double>;
using CircleFit = CircleFitOf<double>;
using LineFit = LineFitOf<double>;

} // namespace tracklens
