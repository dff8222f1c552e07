#pragma once

#include "engine/backend/BitMasks.h"
#include "engine/backend/Lanes.h"

#include <array>

namespace tracklens {

/// One thread with SIMD. Team.h says what each function does.
template <Index Width>
struct CpuTeam {
    static constexpr Index members = 1;

    static Index member() { return 0; }
    static void synchronise() {}

    template <class T>
    static T* scratchpad() {
        return nullptr;
    }

#ifdef __CUDACC__
    /// nvcc has no SIMD vectors. It compiles the steps for the host too, but never runs them there.
    template <class Test>
    static std::uint32_t maskOf(Index, Index, const Test&) {
        __builtin_trap();
    }
#else
    template <class Test>
    static std::uint32_t maskOf(Index first, Index end, const Test& test) {
        const Index count = lesser(end - first, Index{maskBits});
        Ints mask{};
        Ints bits{1, 2, 4, 8, 16, 32, 64, 128};
        for (EightFrom at{first}; at.first < std::size_t{first} + count; at.first += floatLanes, bits <<= floatLanes)
            mask |= test(at) & bits;
        mask |= __builtin_shufflevector(mask, mask, 4, 5, 6, 7, 0, 1, 2, 3);
        mask |= __builtin_shufflevector(mask, mask, 2, 3, 0, 1, 6, 7, 4, 5);
        mask |= __builtin_shufflevector(mask, mask, 1, 0, 3, 2, 5, 4, 7, 6);
        return mask[0] & static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
    }
#endif

    static std::uint64_t leastOfMembers(std::uint64_t own) { return own; }
    static std::array<Index, 2> leastOfMembers(std::array<Index, 2> own) { return own; }

    /// Adds in the order of the GPU, so that the sums agree to the last bit.
    template <std::size_t Size, class Add>
    static std::array<double, Size> sum(Index first, Index end, const Add& add) {
        static_assert(Width == 32);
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
    }
};

} // namespace tracklens
