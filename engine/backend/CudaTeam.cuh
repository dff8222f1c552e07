#pragma once

#include "engine/backend/BitMasks.h"
#include "engine/backend/Lanes.h"

#include <array>

namespace tracklens {

/// `Width` neighbouring threads of a warp. Team.h says what each function does.
template <Index Width>
struct CudaTeam {
    static constexpr Index members = Width;

    __device__ static Index member() { return threadIdx.x % Width; }

    __device__ static void synchronise() {
        static_assert(Width == 32);
        __syncwarp();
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
        static_assert(Width == 32);
        for (Index distance = Width / 2; distance > 0; distance /= 2)
            own = lesser(own, __shfl_xor_sync(~0U, own, distance));
        return own;
    }

    template <std::size_t Size, class Add>
    __device__ static std::array<double, Size> sum(Index first, Index end, const Add& add) {
        static_assert(Width == 32);
        std::array<double, Size> sums{};
        for (Index i = first + member(); i < end; i += Width)
            add(i, sums);
        for (Index distance = Width / 2; distance > 0; distance /= 2) {
            for (double& value : sums)
                value += __shfl_xor_sync(~0U, value, distance);
        }
        return sums;
    }
};

} // namespace tracklens
