#pragma once

// A cut is one function that yields a measured value, and one line that compares it with a Limit through a visitor.
// Kernels visit with AllPass; explanations and histograms visit with a CutRecorder. So they cannot disagree.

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

/// The same, for a cut that compares in double precision.
struct DoubleLimit {
    double value = 1e18;
    double lower = -1e18;
    const char* key = "";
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

/// The χ² of a difference with this variance.
template <class Real>
struct Chi2Of {
    Real difference;
    Real variance;
};

template <class Value>
struct LargerOf {
    Value first;
    Value second;
};

using Ratio = RatioOf<float>;
using RootRatio = RootRatioOf<float>;

/// The two sides of the comparison of a value with a limit, which is a float or a double.
template <class Real, class Number>
TL_HOST_DEVICE std::pair<Real, Number> sides(Real value, Number limit) {
    return {value, limit};
}

template <class Real, class Number>
TL_HOST_DEVICE auto sides(RatioOf<Real> value, Number limit) {
    return std::pair{value.numerator, limit * value.denominator};
}

template <class Real, class Number>
TL_HOST_DEVICE auto sides(RootRatioOf<Real> value, Number limit) {
    return std::pair{value.numerator, limit * absolute(limit) * value.denominator};
}

template <class Real, class Number>
TL_HOST_DEVICE auto sides(Chi2Of<Real> value, Number limit) {
    return std::pair{square(value.difference), limit * value.variance};
}

// NaN fails both.

template <class Value, class Number>
TL_HOST_DEVICE auto isAtMost(Value value, Number limit) {
    const auto [left, right] = sides(value, limit);
    return left <= right;
}

template <class Value, class Number>
TL_HOST_DEVICE auto isAtLeast(Value value, Number limit) {
    const auto [left, right] = sides(value, limit);
    return left >= right;
}

template <class Value, class Number>
TL_HOST_DEVICE bool isAtMost(LargerOf<Value> value, Number limit) {
    const bool first = isAtMost(value.first, limit);
    const bool second = isAtMost(value.second, limit);
    return first && second;
}

/// Has no branches, so that it serves a SIMD vector too. A cut with `applies` holds only where that is true.
template <class Real>
struct AllPassOf {
    decltype(Real{} == Real{}) passed = Real{} == 0;

    template <class AnyLimit, class Value, class... Applies>
    TL_HOST_DEVICE void atMost(const AnyLimit& limit, Value value, const char*, Applies... applies) {
        passed &= (isAtMost(value, limit.value) | ... | !applies);
    }

    template <class AnyLimit, class Value, class... Applies>
    TL_HOST_DEVICE void atLeast(const AnyLimit& limit, Value value, const char*, Applies... applies) {
        passed &= (isAtLeast(value, limit.lower) | ... | !applies);
    }

    /// Fails only where the value reaches the limit, so NaN passes.
    template <class AnyLimit, class Value>
    TL_HOST_DEVICE void below(const AnyLimit& limit, Value value, const char*) {
        passed &= !isAtLeast(value, limit.value);
    }
};

using AllPass = AllPassOf<float>;

} // namespace tracklens
