#pragma once

// A test is written once, for any number type. The GPU gives it one float; the CPU gives it eight, as a SIMD vector.

#include "engine/backend/Math.h"

#include <array>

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

/// Eight neighbouring elements. Arrays are padded, so it may reach past their end.
struct EightFrom {
    std::size_t first;
};

inline Ints load(const Index* array, EightFrom at) {
    Ints values;
    std::memcpy(&values, array + at.first, sizeof values);
    return values;
}

inline Floats load(const float* array, EightFrom at) {
    Floats values;
    std::memcpy(&values, array + at.first, sizeof values);
    return values;
}

/// Any eight elements.
struct EightAt {
    std::array<Index, floatLanes> places;

    /// The values of valueOf(place).
    template <class Lanes, class ValueOf>
    Lanes map(const ValueOf& valueOf) const {
        return Lanes{valueOf(places[0]), valueOf(places[1]), valueOf(places[2]), valueOf(places[3]),
                     valueOf(places[4]), valueOf(places[5]), valueOf(places[6]), valueOf(places[7])};
    }
};

inline Floats load(const float* array, const EightAt& at) {
    return at.map<Floats>([array](Index place) { return array[place]; });
}

inline Floats wholePart(Floats values) {
    return __builtin_convertvector(__builtin_convertvector(values, Ints), Floats);
}

/// Bit k tells whether lane k is true.
inline std::uint32_t laneMask(Ints passed) {
#ifdef __SSE2__
    const auto signs = reinterpret_cast<Floats>(passed);
    const std::uint32_t mask = __builtin_ia32_movmskps(__builtin_shufflevector(signs, signs, 0, 1, 2, 3)) |
                               __builtin_ia32_movmskps(__builtin_shufflevector(signs, signs, 4, 5, 6, 7)) << 4;
#else
    std::uint32_t mask = 0;
    for (Index lane = 0; lane < floatLanes; ++lane)
        mask |= passed[lane] & 1U << lane;
#endif
    return mask;
}

/// The lowest `count` bits of eight; it may be more.
inline std::uint32_t firstLanes(Index count) {
    return (1U << lesser(count, floatLanes)) - 1;
}

/// Appends first + k for each bit k of an eight-bit mask, and returns the new end. It writes eight numbers.
inline Index* appendLanes(Index* end, std::uint32_t mask, Ints first) {
    alignas(32) static constexpr auto lanesOfMask = [] {
        std::array<std::array<std::int32_t, floatLanes>, 1 << floatLanes> table{};
        for (Index bits = 0; bits < table.size(); ++bits) {
            for (Index lane = 0, count = 0; lane < floatLanes; ++lane) {
                if (bits >> lane & 1U)
                    table[bits][count++] = static_cast<std::int32_t>(lane);
            }
        }
        return table;
    }();
    const Ints numbers = bitsAs<Ints>(lanesOfMask[mask]) + first;
    std::memcpy(end, &numbers, sizeof numbers);
    return end + __builtin_popcount(mask);
}

/// Appends each i from `first` to before `end` that passes `test`, and returns the new end of the list. It needs
/// room for eight more.
template <class Test>
Index* appendPassing(Index* list, Index first, Index end, const Test& test) {
    Ints base = Ints{} + static_cast<std::int32_t>(first);
    const Ints limit = static_cast<std::int32_t>(end) - Ints{0, 1, 2, 3, 4, 5, 6, 7};
    for (EightFrom at{first}; at.first < end; at.first += floatLanes, base += std::int32_t{floatLanes})
        list = appendLanes(list, laneMask(test(at) & (base < limit)), base);
    return list;
}

#endif

/// The number type that a test is given with `At`.
template <class At>
using RealAt = decltype(load(std::declval<const float*>(), At{}));

} // namespace tracklens
