#pragma once

// A fit is written once, for any number type. The GPU gives it one double; the CPU gives it four tracks at a time.
// Each lane takes the steps that a lone double would, so the bits are the same.

#include "engine/backend/Math.h"

#include <Eigen/Core>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

namespace tracklens {

TL_HOST_DEVICE inline double squareRoot(double value) {
    return std::sqrt(value);
}

TL_HOST_DEVICE inline double laneOf(double value, Index) {
    return value;
}

template <class Function>
TL_HOST_DEVICE double inEachLane(double value, const Function& function) {
    return function(value);
}

#ifndef __CUDACC__

/// A class, since Eigen's matrices cannot hold a bare SIMD vector.
class Doubles {
    // Eigen aligns its arrays to 16 bytes in a program built for SSE, and may not ask for less than their elements do.
    using Values __attribute__((vector_size(32), aligned(16))) = double;
    using Bits = decltype(Values{} < Values{});

public:
    static constexpr Index lanes = 4;

    Doubles() = default;
    Doubles(double all) : m_values{all, all, all, all} {} // NOLINT(google-explicit-constructor): as double from int

    template <class ValueOf>
    static Doubles from(const ValueOf& valueOf) {
        return of(Values{valueOf(0), valueOf(1), valueOf(2), valueOf(3)});
    }

    friend Doubles operator+(const Doubles& a, const Doubles& b) { return of(a.m_values + b.m_values); }
    friend Doubles operator-(const Doubles& a, const Doubles& b) { return of(a.m_values - b.m_values); }
    friend Doubles operator*(const Doubles& a, const Doubles& b) { return of(a.m_values * b.m_values); }
    friend Doubles operator/(const Doubles& a, const Doubles& b) { return of(a.m_values / b.m_values); }
    Doubles operator-() const { return of(-m_values); }
    Doubles& operator+=(const Doubles& other) { return *this = *this + other; }
    Doubles& operator-=(const Doubles& other) { return *this = *this - other; }

    friend Bits operator<(const Doubles& a, const Doubles& b) { return a.m_values < b.m_values; }
    friend Bits operator>(const Doubles& a, const Doubles& b) { return a.m_values > b.m_values; }
    friend Bits operator==(const Doubles& a, const Doubles& b) { return a.m_values == b.m_values; }

    friend Doubles choose(Bits condition, const Doubles& ifTrue, const Doubles& ifFalse) {
        return of(condition ? ifTrue.m_values : ifFalse.m_values);
    }

    friend Doubles absolute(const Doubles& a) {
        return of(reinterpret_cast<Values>(reinterpret_cast<Bits>(a.m_values) & INT64_MAX));
    }

    friend Doubles squareRoot(const Doubles& a) {
#ifdef __SSE2__
        const auto low = _mm_sqrt_pd(__builtin_shufflevector(a.m_values, a.m_values, 0, 1));
        const auto high = _mm_sqrt_pd(__builtin_shufflevector(a.m_values, a.m_values, 2, 3));
        return of(__builtin_shufflevector(low, high, 0, 1, 2, 3));
#else
        return inEachLane(a, [](double value) { return std::sqrt(value); });
#endif
    }

    friend double laneOf(const Doubles& a, Index lane) { return a.m_values[lane]; }

    template <class Function>
    friend Doubles inEachLane(const Doubles& a, const Function& function) {
        return from([&](Index lane) { return function(a.m_values[lane]); });
    }

private:
    static Doubles of(Values values) {
        Doubles result;
        result.m_values = values;
        return result;
    }

    Values m_values;
};

template <>
struct LaneType<Doubles> {
    using Type = double;
};

#endif

} // namespace tracklens

#ifndef __CUDACC__
/// With double's costs, so that Eigen unrolls, and therefore orders, its sums in the same way.
template <>
struct Eigen::NumTraits<tracklens::Doubles> : Eigen::NumTraits<double> {
    using Real = tracklens::Doubles;
    using NonInteger = tracklens::Doubles;
    using Nested = tracklens::Doubles;
};
#endif
