#pragma once

// Functions that give the same bits on the CPU and the GPU, which those of the two maths libraries do not.
// They use only +, −, ×, ÷ and √, and no compiler may fuse them.

#include "engine/model/Portable.h"

#include <cmath>
#include <cstring>
#include <numbers>
#include <type_traits>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <xmmintrin.h>
#endif

namespace tracklens {

template <class T>
TL_HOST_DEVICE constexpr T square(T value) {
    return value * value;
}

/// What one lane of a SIMD number holds; a plain number is its own lane.
template <class T>
struct LaneType {
    using Type = T;
};

/// Several Vector3 side by side.
template <class Real>
struct Vector3Of {
    Real x, y, z;
};

/// The `?:` that SIMD numbers can have too.
template <class Condition, class T>
TL_HOST_DEVICE constexpr T choose(Condition condition, T ifTrue, T ifFalse) {
    return condition ? ifTrue : ifFalse;
}

TL_HOST_DEVICE inline float absolute(float value) {
    return std::fabs(value);
}

TL_HOST_DEVICE inline double absolute(double value) {
    return std::fabs(value);
}

TL_HOST_DEVICE inline float squareRoot(float value) {
    return std::sqrt(value);
}

#ifndef __CUDACC__

inline constexpr Index floatLanes = 8;
using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));

template <>
struct LaneType<Floats> {
    using Type = float;
};

inline Floats absolute(Floats values) {
    return reinterpret_cast<Floats>(reinterpret_cast<Ints>(values) & 0x7fffffff);
}

inline Floats squareRoot(Floats values) {
#ifdef __SSE2__
    const auto low = _mm_sqrt_ps(__builtin_shufflevector(values, values, 0, 1, 2, 3));
    const auto high = _mm_sqrt_ps(__builtin_shufflevector(values, values, 4, 5, 6, 7));
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    for (Index lane = 0; lane < floatLanes; ++lane)
        values[lane] = std::sqrt(values[lane]);
    return values;
#endif
}

#endif

/// `a` wins a tie, and also if either is NaN.
template <class T>
TL_HOST_DEVICE constexpr T lesser(T a, T b) {
    return choose(b < a, b, a);
}

template <class T>
TL_HOST_DEVICE constexpr T greater(T a, T b) {
    return choose(a < b, b, a);
}

template <class To, class From>
TL_HOST_DEVICE To bitsAs(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

/// Unsigned numbers in the same order as the floats.
TL_HOST_DEVICE inline std::uint32_t orderedBits(float value) {
    const auto bits = bitsAs<std::uint32_t>(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

TL_HOST_DEVICE inline float fromOrderedBits(std::uint32_t bits) {
    return bitsAs<float>(bits >> 31 ? bits & 0x7fffffffU : ~bits);
}

/// Σ x^k / (2k + 1) for k from First to Last.
template <int First, int Last, class T>
TL_HOST_DEVICE T oddReciprocalSeries(T x) {
    constexpr auto coefficient = typename LaneType<T>::Type(1) / (2 * First + 1);
    if constexpr (First == Last)
        return coefficient + T{};
    else
        return coefficient + x * oddReciprocalSeries<First + 1, Last>(x);
}

/// atan2(y, x), within 2·10⁻⁷ for floats and 2·10⁻¹¹ for doubles; 0 at the origin.
template <class T>
TL_HOST_DEVICE T arcTangent(T y, T x) {
    using Lane = LaneType<T>::Type;
    constexpr Lane pi = std::numbers::pi_v<Lane>;
    const T low = lesser(absolute(x), absolute(y));
    const T high = greater(absolute(x), absolute(y));
    // Beyond π/8, measure from π/4, so that |t| ≤ tan(π/8) and the Taylor series is short.
    const auto fromDiagonal = low > Lane(0.41421356) * high;
    const T denominator = choose(fromDiagonal, low + high, high);
    const T t = choose(fromDiagonal, low - high, low) / choose(denominator == 0, T{} + 1, denominator);
    T angle =
        t * oddReciprocalSeries<0, (sizeof(Lane) == 4 ? 7 : 11)>(-t * t) + choose(fromDiagonal, T{} + pi / 4, T{});
    angle = choose(absolute(y) > absolute(x), pi / 2 - angle, angle);
    angle = choose(x < 0, pi - angle, angle);
    return choose(y < 0, -angle, angle);
}

/// ln(mantissa · 2^exponent), for a mantissa from 1 to 2.
template <class Real>
TL_HOST_DEVICE Real logarithmOfParts(Real mantissa, Real exponent) {
    const Real t = (mantissa - 1) / (mantissa + 1);
    return exponent * std::numbers::ln2_v<float> + 2 * t * oddReciprocalSeries<0, 3>(t * t);
}

/// ln x within 2·10⁻⁵, for a positive normal x.
TL_HOST_DEVICE inline float logarithm(float x) {
    const auto bits = bitsAs<std::uint32_t>(x);
    return logarithmOfParts(bitsAs<float>((bits & 0x007fffffU) | 0x3f800000U),
                            static_cast<float>(static_cast<int>(bits >> 23) - 127));
}

#ifndef __CUDACC__
inline Floats logarithm(Floats x) {
    const auto bits = bitsAs<Ints>(x);
    return logarithmOfParts(bitsAs<Floats>((bits & 0x007fffff) | 0x3f800000),
                            __builtin_convertvector((bits >> 23) - 127, Floats));
}
#endif

} // namespace tracklens
