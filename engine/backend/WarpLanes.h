#pragma once

// A warp's work on a run of elements, written once for any number type (see Lanes.h). On the GPU each member takes one
// float; the CPU takes eight at a time, and so also reads and writes the arrays' padding.

#include "engine/backend/Team.h"

namespace tracklens {

/// Sets target[i] = valueOf(i) for the 32 elements from `first` on, as far as they lie before `end`.
template <class ValueOf>
TL_HOST_DEVICE void fillLanes([[maybe_unused]] float* target, [[maybe_unused]] Index first, [[maybe_unused]] Index end,
                              [[maybe_unused]] const ValueOf& valueOf) {
#if defined(__CUDA_ARCH__)
    if (const Index i = first + Warp::member(); i < end)
        target[i] = valueOf(i);
#elif defined(__CUDACC__)
    __builtin_trap(); // see CpuTeam::maskOf
#else
    for (EightFrom at{first}; at.first < lesser(end, first + Warp::width); at.first += floatLanes) {
        const Floats values = valueOf(at);
        std::memcpy(target + at.first, &values, sizeof values);
    }
#endif
}

/// The sums of the `Size` terms that termsOf(i) returns, for i from `first` to before `end`. The CPU adds in the order
/// of the GPU: by member, and then by halves of the warp.
template <std::size_t Size, class TermsOf>
TL_HOST_DEVICE std::array<float, Size> sumLanes([[maybe_unused]] Index first, [[maybe_unused]] Index end,
                                                [[maybe_unused]] const TermsOf& termsOf) {
    std::array<float, Size> sums{};
#if defined(__CUDA_ARCH__)
#pragma unroll 4
    for (Index i = first + Warp::member(); i < end; i += Warp::width) {
        const std::array<float, Size> terms = termsOf(i);
        for (std::size_t k = 0; k < Size; ++k)
            sums[k] += terms[k];
    }
    for (Index distance = Warp::width / 2; distance > 0; distance /= 2) {
        for (float& value : sums)
            value += __shfl_xor_sync(~0U, value, distance);
    }
#elif defined(__CUDACC__)
    __builtin_trap();
#else
    Floats quarters[Size][4] = {};
    for (Index i = first, step = 0; i < end; i += floatLanes, ++step) {
        const auto terms = termsOf(EightFrom{i});
        const Ints isInside = Ints{0, 1, 2, 3, 4, 5, 6, 7} < static_cast<std::int32_t>(end - i);
        for (std::size_t k = 0; k < Size; ++k)
            quarters[k][step % 4] += isInside ? terms[k] : Floats{};
    }
    for (std::size_t k = 0; k < Size; ++k) {
        const Floats s = (quarters[k][0] + quarters[k][2]) + (quarters[k][1] + quarters[k][3]);
        sums[k] = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    }
#endif
    return sums;
}

} // namespace tracklens
