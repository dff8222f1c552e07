#pragma once

#include "engine/model/Module.h"
#include "engine/reco/Cuts.h"
#include "engine/reco/fit/Circle.h"

namespace tracklens {

/// A longer track is fitted with an even spread of this many hits.
inline constexpr Index maxFitHits = 8;

template <class Real>
struct FitHitOf {
    using Axis = std::conditional_t<std::is_same_v<Real, double>, Vector3, Vector3Of<Real>>;

    PlaneVector<Real> xy; ///< cm from the beam spot
    Real z;
    Axis errorU; ///< the module's axes, each times the hit's error along it
    Axis errorV;
    Axis normal;
    decltype(Axis::x) radiationLengths; ///< at normal incidence

    /// Never below (0.1 µm)², so that a hit without an error has a finite weight.
    TL_HOST_DEVICE Real varianceAlong(const PlaneVector<Real>& across, Real alongZ) const {
        const Real u = errorU.x * across.x() + errorU.y * across.y() + errorU.z * alongZ;
        const Real v = errorV.x * across.x() + errorV.y * across.y() + errorV.z * alongZ;
        return greater(u * u + v * v, Real(1e-10));
    }
};

template <class Real>
struct FitHitsOf {
    FitHitOf<Real> hits[maxFitHits];
    Index count;
    Real gevPerCm; ///< pT per radius, from the mean field at the hits, with the field's sign

    TL_HOST_DEVICE const FitHitOf<Real>& operator[](Index k) const { return hits[k]; }
};

using FitHit = FitHitOf<double>;
using FitHits = FitHitsOf<double>;

/// What a fit reads, wherever it lies.
struct FitSource {
    const Hit* hits;
    const Module* modules;
    Index moduleCount;
    const LayerCuts* layers;
    const FitSetup& setup;
};

TL_HOST_DEVICE inline FitHit makeFitHit(const Hit& hit, const FitSource& source) {
    Vector3 u;
    Vector3 v;
    if (hit.frame < source.moduleCount) {
        u = source.modules[hit.frame].axisU;
        v = source.modules[hit.frame].axisV;
    } else {
        const float r = std::sqrt(square(hit.position.x) + square(hit.position.y));
        const Vector3 outward{hit.position.x / r, hit.position.y / r, 0};
        u = {-outward.y, outward.x, 0};
        v = source.layers[hit.layer].isBarrel ? Vector3{0, 0, 1} : outward;
    }
    const Vector3& origin = source.setup.beamSpot;
    return {{double{hit.position.x} - origin.x, double{hit.position.y} - origin.y},
            double{hit.position.z} - origin.z,
            {u.x * hit.sigmaU, u.y * hit.sigmaU, u.z * hit.sigmaU},
            {v.x * hit.sigmaV, v.y * hit.sigmaV, v.z * hit.sigmaV},
            {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x},
            source.layers[hit.layer].radiationLengths};
}

TL_HOST_DEVICE inline Index fitHitCount(Index hitCount, const FitSetup& setup) {
    return lesser(hitCount, setup.maxHits);
}

/// rowOf(k) is the k-th of the track's `hitCount` hits.
template <class RowOf>
TL_HOST_DEVICE void gatherFitHits(const FitSource& source, Index hitCount, const RowOf& rowOf, FitHits& chosen) {
    const Index count = fitHitCount(hitCount, source.setup);
    double field = 0;
    for (Index j = 0; j < count; ++j) {
        // Hit ⌊j·n/N + ½⌋, but always the last one.
        const Index k = count == hitCount ? j
                        : j + 1 == count  ? hitCount - 1
                                          : (2 * j * hitCount + count) / (2 * count);
        const Hit& hit = source.hits[rowOf(k)];
        chosen.hits[j] = makeFitHit(hit, source);
        field += source.setup.field.at(hit.position).z;
    }
    chosen.count = count;
    chosen.gevPerCm = gevPerTeslaCm * field / count;
}

} // namespace tracklens
