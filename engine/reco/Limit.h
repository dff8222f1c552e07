#pragma once

// A cut is one function that yields a measured value, and one line that compares it with a Limit through a visitor.
// Kernels visit with AllPass; explanations and histograms visit with a recorder. So they cannot disagree.

#include "engine/backend/Math.h"

namespace tracklens {

/// A threshold, with the parameter that it came from.
struct Limit {
    float value = 0;
    std::int32_t waived = 1; ///< 1 if the cut does not apply
    const char* key = "";    ///< only the host reads it
    Index element = noIndex;
};

/// A quotient that is compared without dividing. The denominator is not negative.
struct Ratio {
    float numerator;
    float denominator;
};

/// The square root of such a quotient.
struct RootRatio {
    float numerator;
    float denominator;
};

// NaN fails every comparison.
TL_HOST_DEVICE inline bool isAtMost(float value, float limit) {
    return value <= limit;
}
TL_HOST_DEVICE inline bool isAtLeast(float value, float limit) {
    return value >= limit;
}
TL_HOST_DEVICE inline bool isAtMost(Ratio value, float limit) {
    return value.numerator <= limit * value.denominator;
}
TL_HOST_DEVICE inline bool isAtLeast(Ratio value, float limit) {
    return value.numerator >= limit * value.denominator;
}
TL_HOST_DEVICE inline bool isAtMost(RootRatio value, float limit) {
    return value.numerator <= limit * limit * value.denominator;
}
TL_HOST_DEVICE inline bool isAtLeast(RootRatio value, float limit) {
    return value.numerator >= limit * limit * value.denominator;
}

/// Has no branches, so that loops over it can be vectorised.
struct AllPass {
    std::int32_t passed = 1;

    template <class Value>
    TL_HOST_DEVICE void atMost(const Limit& limit, Value value, const char*, bool applies = true) {
        passed &= static_cast<std::int32_t>(isAtMost(value, limit.value) | !applies) | limit.waived;
    }

    template <class Value>
    TL_HOST_DEVICE void atLeast(const Limit& limit, Value value, const char*, bool applies = true) {
        passed &= static_cast<std::int32_t>(isAtLeast(value, limit.value) | !applies) | limit.waived;
    }
};

} // namespace tracklens
