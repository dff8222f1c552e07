#pragma once

#include "engine/backend/BitMasks.h"
#include "engine/backend/Lanes.h"

#include <array>

namespace tracklens {

/// `Width` neighbouring threads of a warp, or a whole block. Team.h says what each function does.
template <Index Width>
struct CudaTeam {
    static constexpr Index members = Width;

    __device__ static Index member() { return threadIdx.x % Width; }

    __device__ static void synchronise() {
        static_assert(Width >= 32);
        Width == 32 ? __syncwarp() : __syncthreads();
    }

    template <class T>
    __device__ static T* scratchpad() {
        static_assert(Width > 32);
        __shared__ T pad;
        return &pad;
    }

    template <class Test>
    __device__ static std::uint32_t maskOf(Index first, Index end, const Test& test) {
        const Index count = lesser(end - first, Index{maskBits});
        std::uint32_t mask = 0;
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
        return mask;
    }

    __device__ static std::uint64_t leastOfMembers(std::uint64_t own) {
        static_assert(Width >= 32);
        return overWarps(own, [](std::uint64_t value) {
            const Index high = leastInWarp(static_cast<Index>(value >> 32));
            return std::uint64_t{high} << 32 | leastInWarp(value >> 32 == high ? static_cast<Index>(value) : noIndex);
        });
    }

    __device__ static std::array<Index, 2> leastOfMembers(std::array<Index, 2> own) {
        return overWarps(
            own, [](std::array<Index, 2> value) { return std::array{leastInWarp(value[0]), leastInWarp(value[1])}; });
    }

    template <std::size_t Size, class Add>
    __device__ static std::array<double, Size> sum(Index first, Index end, const Add& add) {
        static_assert(Width == 32);
        std::array<double, Size> sums{};
#pragma unroll 1
        for (Index i = first + member(); i < end; i += Width)
            add(i, sums);
        for (Index distance = Width / 2; distance > 0; distance /= 2) {
            for (double& value : sums)
                value += __shfl_xor_sync(~0U, value, distance);
        }
        return sums;
    }

private:
    __device__ static Index leastInWarp(Index own) {
#if __CUDA_ARCH__ >= 800
        return __reduce_min_sync(~0U, own);
#else
        for (Index distance = 16; distance > 0; distance /= 2)
            own = lesser(own, __shfl_xor_sync(~0U, own, distance));
        return own;
#endif
    }

    /// Applies a warp's reduction within each warp of the team, and then to their outcomes.
    template <class T, class Reduce>
    __device__ static T overWarps(T own, const Reduce& reduce) {
        own = reduce(own);
        if constexpr (Width > 32) {
            __shared__ T ofWarps[Width / 32];
            __syncthreads();
            if (member() % 32 == 0)
                ofWarps[member() / 32] = own;
            __syncthreads();
            own = reduce(ofWarps[member() % (Width / 32)]);
        }
        return own;
    }
};

} // namespace tracklens
