#pragma once

// Work on 32 neighbouring elements at once: SIMD on the CPU, a loop or a warp on the GPU.

#include "engine/model/Portable.h"

#include <array>
#include <cstddef>

namespace tracklens {

inline constexpr Index laneCount = 32;

/// Bit k tells whether test(first + k) holds, for the elements before `end`, at most 32.
/// On the CPU `test` is vectorised: it must have no branches, and may be asked about 7 elements past `end`.
template <class Test>
TL_HOST_DEVICE std::uint32_t maskOf(Index first, Index end, const Test& test) {
    const Index count = end - first < laneCount ? end - first : laneCount;
    std::uint32_t mask = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 4
    for (Index k = 0; k < count; ++k)
        mask |= static_cast<std::uint32_t>(test(first + k)) << k;
    return mask;
#else
    const int rounded = static_cast<int>((count + 7) & ~7U);
#ifndef __CUDACC__
#pragma omp simd reduction(| : mask) simdlen(8)
#endif
    for (int k = 0; k < rounded; ++k)
        mask |= static_cast<std::uint32_t>(test(std::size_t{first} + k)) << k;
    return mask & static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
#endif
}

TL_HOST_DEVICE inline Index countBits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return __builtin_popcount(mask);
#endif
}

/// Calls visit(first + k) for each set bit k, in ascending order.
template <class Visit>
TL_HOST_DEVICE void forEachBit(std::uint32_t mask, Index first, const Visit& visit) {
    for (; mask; mask &= mask - 1) {
#ifdef __CUDA_ARCH__
        visit(first + __ffs(mask) - 1);
#else
        visit(first + __builtin_ctz(mask));
#endif
    }
}

/// Clears the bits of `mask` whose elements fail a further test; see maskOf.
template <class Test>
TL_HOST_DEVICE std::uint32_t narrowMask(std::uint32_t mask, Index first, [[maybe_unused]] Index end, const Test& test) {
#ifdef __CUDA_ARCH__
    forEachBit(mask, 0, [&](Index k) { mask ^= static_cast<std::uint32_t>(!test(first + k)) << k; });
    return mask;
#else
    return mask ? mask & maskOf(first, end, test) : 0;
#endif
}

/// Calls visit(i) for each i from `first` to before `end` that passes `test`; see maskOf.
template <class Test, class Visit>
TL_HOST_DEVICE void forEachPassing(Index first, Index end, const Test& test, const Visit& visit) {
    for (; first < end; first += laneCount)
        forEachBit(maskOf(first, end, test), first, visit);
}

/// A warp, or one CPU thread that adds in a warp's order, so that sums agree to the last bit.
class Team {
public:
    TL_HOST_DEVICE explicit Team(Index lane = 0) : m_lane(lane) {}

    /// True for exactly one member.
    TL_HOST_DEVICE bool leads() const { return m_lane == 0; }

    /// Calls add(i, sums) for each i; the same member gets the same i in every call with the same `first`.
    template <std::size_t Size, class Add>
    TL_HOST_DEVICE std::array<double, Size> sum(Index first, Index end, const Add& add) const {
#ifdef __CUDA_ARCH__
        std::array<double, Size> sums{};
        for (Index i = first + m_lane; i < end; i += laneCount)
            add(i, sums);
        for (Index distance = laneCount / 2; distance > 0; distance /= 2) {
            for (double& value : sums)
                value += __shfl_xor_sync(~0U, value, distance);
        }
        return sums;
#else
        std::array<std::array<double, Size>, laneCount> sums{};
        for (Index i = first; i < end; ++i)
            add(i, sums[(i - first) % laneCount]);
        for (Index distance = laneCount / 2; distance > 0; distance /= 2) {
            for (Index lane = 0; lane < distance; ++lane) {
                for (std::size_t k = 0; k < Size; ++k)
                    sums[lane][k] += sums[lane + distance][k];
            }
        }
        return sums[0];
#endif
    }

private:
    Index m_lane;
};

} // namespace tracklens
