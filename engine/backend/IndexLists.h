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

/// Sets outcomes[k] = outcomeOf(values[k]) for each k. The GPU waits for eight at a time.
template <class OutcomeOf>
TL_HOST_DEVICE void transformEach(const Index* values, Index count, Index* outcomes, const OutcomeOf& outcomeOf) {
#ifdef __CUDA_ARCH__
    for (Index first = 0; first < count; first += 8) {
        Index batch[8];
        for (Index k = 0; k < 8; ++k)
            batch[k] = values[lesser(first + k, count - 1)];
        for (Index k = 0; k < 8; ++k)
            batch[k] = first + k < count ? outcomeOf(batch[k]) : 0;
        for (Index k = 0; k < 8; ++k) {
            if (first + k < count)
                outcomes[first + k] = batch[k];
        }
    }
#else
    for (Index k = 0; k < count; ++k)
        outcomes[k] = outcomeOf(values[k]);
#endif
}

/// Makes a word of numbers that are to be preloaded.
template <class... Numbers>
TL_HOST_DEVICE std::uint32_t loadOf(Numbers... numbers) {
    return (bitsAs<std::uint32_t>(numbers + 0) ^ ...);
}

/// A loop that stores between its loads, or ends at an unknown place, waits for each load in turn. So the GPU first
/// makes those of up to `Most` rounds side by side, which leaves them in its cache. `loads(k)` gives their loadOf().
template <Index Most, class Loads>
TL_HOST_DEVICE void preload([[maybe_unused]] Index count, [[maybe_unused]] const Loads& loads) {
#ifdef __CUDA_ARCH__
    std::uint32_t all = 0;
#pragma unroll
    for (Index k = 0; k < Most; ++k)
        all += loads(lesser(k, count - 1));
    if (all == 0x9E3779B9U) // a harmless use, without which the loads would be dropped
        __nanosleep(1);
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
