#pragma once

// A test is written once, for any number type. The GPU gives it one float; the CPU gives it eight, as a SIMD vector.

#include "engine/backend/Math.h"

namespace tracklens {

TL_HOST_DEVICE inline float load(const float* array, Index at) {
    return array[at];
}

/// Element base + offset, where a constant offset costs no arithmetic. It may lie in the arrays' padding.
struct OneAt {
    Index base;
    Index offset;
};

TL_HOST_DEVICE inline float load(const float* array, OneAt at) {
    return (array + at.base)[at.offset];
}

TL_HOST_DEVICE inline float absolute(float value) {
    return std::fabs(value);
}

/// For values from 0 to 2³¹.
TL_HOST_DEVICE inline float wholePart(float value) {
    return static_cast<float>(static_cast<std::int32_t>(value));
}

/// `limit` in place of anything larger, and of NaN.
template <class Real>
TL_HOST_DEVICE Real capped(Real value, float limit) {
    return value < limit ? value : limit + Real{};
}

#ifndef __CUDACC__

using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));

/// Eight neighbouring elements. Arrays are padded, so it may reach past their end.
struct EightFrom {
    Index first;
};

inline Floats load(const float* array, EightFrom at) {
    Floats values;
    std::memcpy(&values, array + at.first, sizeof values);
    return values;
}

inline Floats absolute(Floats values) {
    return reinterpret_cast<Floats>(reinterpret_cast<Ints>(values) & 0x7fffffff);
}

inline Floats wholePart(Floats values) {
    return __builtin_convertvector(__builtin_convertvector(values, Ints), Floats);
}

#endif

/// The number type that a test is given with `At`.
template <class At>
using RealAt = decltype(load(nullptr, At{}));

} // namespace tracklens
