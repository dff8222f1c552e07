#pragma once

// A cut is one function that yields a measured value, and one line that compares it with a Limit through a visitor.
// Kernels visit with AllPass; explanations and histograms visit with a recorder. So they cannot disagree.

#include "engine/backend/Lanes.h"

#include <utility>

namespace tracklens {

/// A threshold, with the parameter that it came from.
struct Limit {
    // A waived cut has limits that every measured value meets, so the kernels need not ask.
    float value = 1e18F;  ///< as an upper limit
    float lower = -1e18F; ///< as a lower limit
    const char* key = ""; ///< only the host reads it
    Index element = noIndex;
    bool waived = true;
};

/// A quotient that is compared without dividing. The denominator is not negative.
template <class Real>
struct RatioOf {
    Real numerator;
    Real denominator;
};

/// The square root of such a quotient.
template <class Real>
struct RootRatioOf {
    Real numerator;
    Real denominator;
};

using Ratio = RatioOf<float>;
using RootRatio = RootRatioOf<float>;

/// The two sides of the comparison of a value with a limit.
template <class Real>
TL_HOST_DEVICE std::pair<Real, float> sides(Real value, float limit) {
    return {value, limit};
}

template <class Real>
TL_HOST_DEVICE std::pair<Real, Real> sides(RatioOf<Real> value, float limit) {
    return {value.numerator, limit * value.denominator};
}

template <class Real>
TL_HOST_DEVICE std::pair<Real, Real> sides(RootRatioOf<Real> value, float limit) {
    return {value.numerator, limit * std::fabs(limit) * value.denominator};
}

// NaN fails both.

template <class Value>
TL_HOST_DEVICE auto isAtMost(Value value, float limit) {
    const auto [left, right] = sides(value, limit);
    return left <= right;
}

template <class Value>
TL_HOST_DEVICE auto isAtLeast(Value value, float limit) {
    const auto [left, right] = sides(value, limit);
    return left >= right;
}

/// Has no branches, so that it serves a SIMD vector too. A cut with `applies` holds only where that is true.
template <class Real>
struct AllPassOf {
    decltype(Real{} == Real{}) passed = Real{} == 0;

    template <class Value, class... Applies>
    TL_HOST_DEVICE void atMost(const Limit& limit, Value value, const char*, Applies... applies) {
        passed &= (isAtMost(value, limit.value) | ... | !applies);
    }

    template <class Value, class... Applies>
    TL_HOST_DEVICE void atLeast(const Limit& limit, Value value, const char*, Applies... applies) {
        passed &= (isAtLeast(value, limit.lower) | ... | !applies);
    }
};

using AllPass = AllPassOf<float>;

} // namespace tracklens
