#pragma once

// Loops over short lists of indices, such as the hits of a track.

#include "engine/backend/Math.h"

namespace tracklens {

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

} // namespace tracklens
