#pragma once

#include "engine/backend/Lanes.h"

#include <array>

namespace tracklens {

/// Elements are tested in blocks of this many, one for each bit of a mask.
inline constexpr Index maskBits = 32;

TL_HOST_DEVICE inline Index countBits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return __builtin_popcount(mask);
#endif
}

TL_HOST_DEVICE inline Index lowestBit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return __ffs(mask) - 1;
#else
    return __builtin_ctz(mask);
#endif
}

TL_HOST_DEVICE inline Index highestBit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(mask);
#else
    return 31 - __builtin_clz(mask);
#endif
}

/// Calls visit(first + k) for each set bit k, in ascending order.
template <class Visit>
TL_HOST_DEVICE void forEachBit(std::uint32_t mask, Index first, const Visit& visit) {
    for (; mask; mask &= mask - 1)
        visit(first + lowestBit(mask));
}

/// Bit k is flags[k], for eight flags of 0 or 1.
TL_HOST_DEVICE inline std::uint32_t eightFlagsAnywhere(const void* flags) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, flags, sizeof eight);
    // The product gathers the lowest bit of each byte in the highest byte.
    return static_cast<std::uint32_t>((eight * 0x0102040810204080U) >> 56);
}

/// At an address that is a multiple of 8, which the GPU reads at once.
TL_HOST_DEVICE inline std::uint32_t eightFlags(const std::uint8_t* flags) {
    return eightFlagsAnywhere(__builtin_assume_aligned(flags, 8));
}

/// Bit k is flags[first + k], for the flags before `end`. It reads up to 40 flags on from `first`.
TL_HOST_DEVICE inline std::uint32_t flagMask(const std::uint8_t* flags, Index first, Index end) {
    std::uint64_t mask = 0;
    for (Index word = 0; word < 5; ++word)
        mask |= std::uint64_t{eightFlags(flags + (first / 8 + word) * 8)} << 8 * word;
    return static_cast<std::uint32_t>((mask >> first % 8) &
                                      ((std::uint64_t{1} << lesser(end - first, Index{maskBits})) - 1));
}

/// `Width` threads of a warp that work on one item and take the same branches; on the CPU, one thread with SIMD.
template <Index Width>
class Team {
public:
#ifdef __CUDA_ARCH__
    static constexpr Index members = Width;
    __device__ static Index member() { return threadIdx.x % Width; }
#else
    static constexpr Index members = 1;
    static Index member() { return 0; }
#endif

    TL_HOST_DEVICE static bool leads() { return member() == 0; }

    /// Bit k tells whether element first + k passes `test` (see Lanes.h), for those before `end`.
    template <class Test>
    TL_HOST_DEVICE static std::uint32_t maskOf(Index first, Index end, [[maybe_unused]] const Test& test) {
        [[maybe_unused]] const Index count = lesser(end - first, Index{maskBits});
#ifdef __CUDACC__
        std::uint32_t mask = 0;
#ifdef __CUDA_ARCH__
        // Up to four at a time, and so also past the end, in order that the loads overlap.
        constexpr Index batch = Width == 32 ? 1 : Width == 1 ? 4 : 2;
#pragma unroll 1
        for (Index k = member(); k < count; k += batch * Width) {
#pragma unroll
            for (Index j = 0; j < batch; ++j)
                mask |= test(OneAt{first + k, j * Width}) ? 1U << (k + j * Width) : 0;
        }
        mask &= static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
        if constexpr (Width == 32)
            mask = __ballot_sync(~0U, mask != 0);
        for (Index distance = Width % 32 / 2; distance > 0; distance /= 2)
            mask |= __shfl_xor_sync(~0U >> (32 - Width) << (threadIdx.x % 32 - member()), mask, distance);
#endif
        return mask;
#else
        Ints mask{};
        Ints bits{1, 2, 4, 8, 16, 32, 64, 128};
        for (EightFrom at{first}; at.first < std::size_t{first} + count; at.first += floatLanes, bits <<= floatLanes)
            mask |= test(at) & bits;
        mask |= __builtin_shufflevector(mask, mask, 4, 5, 6, 7, 0, 1, 2, 3);
        mask |= __builtin_shufflevector(mask, mask, 2, 3, 0, 1, 6, 7, 4, 5);
        mask |= __builtin_shufflevector(mask, mask, 1, 0, 3, 2, 5, 4, 7, 6);
        return mask[0] & static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
#endif
    }

    /// Every member calls visit(i) for each i from `first` to before `end` that passes `test`.
    template <class Test, class Visit>
    TL_HOST_DEVICE static void forEachPassing(Index first, Index end, const Test& test, const Visit& visit) {
        for (; first < end; first += maskBits)
            forEachBit(maskOf(first, end, test), first, visit);
    }

    /// Lets the members read what the others have written.
    TL_HOST_DEVICE static void synchronise() {
        static_assert(Width == 32);
#ifdef __CUDA_ARCH__
        __syncwarp();
#endif
    }

    /// The least valueOf(i); one member asks about each i.
    template <class ValueOf>
    TL_HOST_DEVICE static std::uint64_t least(Index first, Index end, const ValueOf& valueOf) {
        static_assert(Width == 32);
        std::uint64_t found = ~std::uint64_t{0};
        for (Index i = first + member(); i < end; i += members)
            found = lesser(found, valueOf(i));
#ifdef __CUDA_ARCH__
        for (Index distance = Width / 2; distance > 0; distance /= 2)
            found = lesser(found, __shfl_xor_sync(~0U, found, distance));
#endif
        return found;
    }

    /// One member calls add(i, sums) for each i, the same one in every call with the same `first`.
    /// The CPU adds in the order of the GPU, so that the sums agree to the last bit.
    template <std::size_t Size, class Add>
    TL_HOST_DEVICE static std::array<double, Size> sum(Index first, Index end, const Add& add) {
        static_assert(Width == 32);
#ifdef __CUDA_ARCH__
        std::array<double, Size> sums{};
        for (Index i = first + member(); i < end; i += Width)
            add(i, sums);
        for (Index distance = Width / 2; distance > 0; distance /= 2) {
            for (double& value : sums)
                value += __shfl_xor_sync(~0U, value, distance);
        }
        return sums;
#else
        std::array<std::array<double, Size>, Width> sums{};
        for (Index i = first; i < end; ++i)
            add(i, sums[(i - first) % Width]);
        for (Index distance = Width / 2; distance > 0; distance /= 2) {
            for (Index lane = 0; lane < distance; ++lane) {
                for (std::size_t k = 0; k < Size; ++k)
                    sums[lane][k] += sums[lane + distance][k];
            }
        }
        return sums[0];
#endif
    }
};

using Solo = Team<1>;
using Warp = Team<32>;

/// Calls visit(values[k]) for each k. The GPU asks for eight at a time, so that the loads that follow can overlap.
template <class Visit>
TL_HOST_DEVICE void forEachOf(const Index* values, Index count, const Visit& visit) {
#ifdef __CUDA_ARCH__
    for (Index first = 0; first < count; first += 8) {
        Index batch[8];
#pragma unroll
        for (Index k = 0; k < 8; ++k)
            batch[k] = values[lesser(first + k, count - 1)];
#pragma unroll
        for (Index k = 0; k < 8; ++k) {
            if (first + k < count)
                visit(batch[k]);
        }
    }
#else
    for (Index k = 0; k < count; ++k)
        visit(values[k]);
#endif
}

/// The least of valueOf(values[k]), for a count above 0. It may ask about one twice.
template <class ValueOf>
TL_HOST_DEVICE auto leastOf(const Index* values, Index count, const ValueOf& valueOf) {
    auto least = valueOf(values[0]);
#ifdef __CUDA_ARCH__
    for (Index first = 1; first < count; first += 5) {
#pragma unroll
        for (Index k = 0; k < 5; ++k)
            least = lesser(least, valueOf(values[lesser(first + k, count - 1)]));
    }
#else
    for (Index k = 1; k < count; ++k)
        least = lesser(least, valueOf(values[k]));
#endif
    return least;
}

/// The width of the teams that run a step: its `teamWidth`, or 1.
template <class Step>
TL_HOST_DEVICE constexpr Index teamWidthOf() {
    if constexpr (requires { Step::teamWidth; })
        return Step::teamWidth;
    else
        return 1;
}

} // namespace tracklens
