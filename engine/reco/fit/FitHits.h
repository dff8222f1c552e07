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

/// Which of a track's hits is the j-th of the `count` that are fitted: ⌊j·n/N + ½⌋, but always the last one.
TL_HOST_DEVICE inline Index fittedHit(Index j, Index count, Index hitCount) {
    return count == hitCount ? j : j + 1 == count ? hitCount - 1 : (2 * j * hitCount + count) / (2 * count);
}

/// A track also crosses overlapping modules whose hits it has not picked up: in CMS Phase-2, 13 for 100 hits.
inline constexpr float modulesPerHit = 1.13F;

/// Shares the module of a hit that is left out between the fitted hits on its two sides, the nearer taking more.
TL_HOST_DEVICE inline void shareMaterial(const FitHit& omitted, FitHit& before, FitHit& after) {
    const auto step = [&](const FitHit& from, const FitHit& to) {
        return Eigen::Vector3d(to.xy.x() - from.xy.x(), to.xy.y() - from.xy.y(), to.z - from.z);
    };
    const Eigen::Vector3d chord = step(before, after);
    const double length2 = square(chord.x()) + square(chord.y()) + square(chord.z()) + 1e-12;
    const auto along = [&](double x, double y, double z) { return x * chord.x() + y * chord.y() + z * chord.z(); };
    const auto cosine = [&](const FitHit& hit) {
        return greater(absolute(along(hit.normal.x, hit.normal.y, hit.normal.z)) / std::sqrt(length2), 0.05);
    };
    const Eigen::Vector3d first = step(before, omitted);
    const double share = lesser(greater(along(first.x(), first.y(), first.z()) / length2, 0.0), 1.0);
    // Thicknesses are at normal incidence, and the fit divides each by its own hit's cosine.
    const double crossed = omitted.radiationLengths / cosine(omitted);
    before.radiationLengths += static_cast<float>((1 - share) * crossed * cosine(before));
    after.radiationLengths += static_cast<float>(share * crossed * cosine(after));
}

/// rowOf(k) is the k-th of the track's `hitCount` hits.
template <class RowOf>
TL_HOST_DEVICE void gatherFitHits(const FitSource& source, Index hitCount, const RowOf& rowOf, FitHits& chosen) {
    const Index count = fitHitCount(hitCount, source.setup);
    double field = 0;
    for (Index j = 0; j < count; ++j) {
        const Hit& hit = source.hits[rowOf(fittedHit(j, count, hitCount))];
        chosen.hits[j] = makeFitHit(hit, source);
        field += source.setup.field.at(hit.position).z;
    }
    for (Index j = 0; source.setup.useUnfittedMaterial && j < count; ++j)
        chosen.hits[j].radiationLengths *= modulesPerHit;
    for (Index j = 0; source.setup.useUnfittedMaterial && count < hitCount && j + 1 < count; ++j) {
        for (Index k = fittedHit(j, count, hitCount) + 1; k < fittedHit(j + 1, count, hitCount); ++k)
            shareMaterial(makeFitHit(source.hits[rowOf(k)], source), chosen.hits[j], chosen.hits[j + 1]);
    }
    chosen.count = count;
    chosen.gevPerCm = gevPerTeslaCm * field / count;
}

} // namespace tracklens
