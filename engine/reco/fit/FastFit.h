#pragma once

#include "engine/reco/fit/FitHits.h"

namespace tracklens {

/// The helix through the first, a middle and the last hit, from which both fits start.
struct FastFit {
    Circle circle;
    CirclePlace places[maxFitHits];
    double cotTheta;
    double sinTheta;
    double cosTheta;
    double inverseP2; ///< 1/p² for the scattering, in 1/GeV², with pT capped at 20 GeV

    TL_HOST_DEVICE explicit FastFit(const FitHits& hits) {
        const Index last = hits.count - 1;
        const Vector2d centre = (hits[0].xy + hits[last].xy) / 2;
        Index middle = hits.count / 2;
        if (middle > 1 && (hits[middle - 1].xy - centre).squaredNorm() < (hits[middle].xy - centre).squaredNorm())
            --middle;
        circle = Circle::through(hits[0].xy, hits[middle].xy, hits[last].xy);
        for (Index k = 0; k <= last; ++k)
            places[k] = circle.locate(hits[k].xy);
        cotTheta = (hits[last].z - hits[0].z) / (places[last].arc - places[0].arc);
        sinTheta = 1 / std::sqrt(1 + square(cotTheta));
        cosTheta = cotTheta * sinTheta;
        inverseP2 = square(greater(std::fabs(circle.k / hits.gevPerCm), 1 / 20.0) * sinTheta);
    }

    /// The s–z plane is turned so that this line is its first axis; these are a point's two coordinates then.
    TL_HOST_DEVICE double along(double arc, double z) const { return arc * sinTheta + z * cosTheta; }
    TL_HOST_DEVICE double across(double arc, double z) const { return z * sinTheta - arc * cosTheta; }

    TL_HOST_DEVICE double varianceAcross(const FitHit& hit, const CirclePlace& place) const {
        return hit.varianceAlong(-cosTheta * place.tangent(), sinTheta);
    }
};

/// Highland's x·(1 + 0.038·ln x)², for x radiation lengths.
TL_HOST_DEVICE inline double highland(double radiationLengths) {
    const auto x = greater(static_cast<float>(std::fabs(radiationLengths)), 1e-9F);
    return x * square(1 + 0.038F * logarithm(x));
}

/// The variance of the scattering angle at each hit but the last.
struct Kinks {
    double variance[maxFitHits];
};

/// Each hit takes the module that it lies in, at the angle of crossing; the first one also takes the beam pipe.
/// The particle is taken for a pion.
TL_HOST_DEVICE inline Kinks moduleKinks(const FitHits& hits, const FastFit& fast, const FitSetup& setup) {
    constexpr double pionMass = 0.1396;
    constexpr double grazing = 0.05;
    const double scale = square(0.0136) * fast.inverseP2 * (1 + square(pionMass) * fast.inverseP2);
    Kinks kinks;
    for (Index k = 0; k + 1 < hits.count; ++k) {
        const Vector3& normal = hits[k].normal;
        const double cosine =
            fast.sinTheta * fast.places[k].tangent().dot(Vector2d(normal.x, normal.y)) + fast.cosTheta * normal.z;
        const double pipe = k == 0 ? setup.beamPipeRadiationLengths / fast.sinTheta : 0;
        kinks.variance[k] = scale * highland(pipe + hits[k].radiationLengths / greater(std::fabs(cosine), grazing));
    }
    return kinks;
}

struct CircleFit {
    Circle circle;
    Matrix3d covariance; ///< of φ, TIP and k
    double chi2;
};

/// In the turned s–z plane of the fast fit.
struct LineFit {
    Vector2d line; ///< the offset at `along` = 0, and the slope
    Matrix2d covariance;
    double chi2;
};

} // namespace tracklens
