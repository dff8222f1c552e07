#pragma once

#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

TL_HOST_DEVICE inline Vector3 between(const HitPoint& from, const HitPoint& to) {
    return {to.x - from.x, to.y - from.y, to.z - from.z};
}

template <class A, class B>
TL_HOST_DEVICE auto dot(const A& a, const B& b) -> decltype(a.x * b.x) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The cos² of the angle between two cells that end on one hit. The second may be a SIMD vector of cells.
template <class Other>
TL_HOST_DEVICE RatioOf<decltype(Other::x)> twinAlignment(const Vector3& a, const Other& b) {
    return {square(dot(a, b)), dot(a, a) * dot(b, b)};
}

/// Two cells that fail it are twins. `cuts` are those of the layer that they end on, or the general LinkCuts.
template <class Other, class AnyCuts, class Visitor>
TL_HOST_DEVICE void visitTwinCut(const Vector3& a, const Other& b, const AnyCuts& cuts, Visitor& visit) {
    visit.below(cuts.fishbone, twinAlignment(a, b), "cos² of the angle to its twin");
}

template <class Other, class AnyCuts>
TL_HOST_DEVICE auto areTwins(const Vector3& a, const Other& b, const AnyCuts& cuts) {
    AllPassOf<decltype(Other::x)> apart;
    visitTwinCut(a, b, cuts, apart);
    return !apart.passed;
}

} // namespace tracklens
