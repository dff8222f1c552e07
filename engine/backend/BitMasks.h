#pragma once

#include "engine/backend/Math.h"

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

} // namespace tracklens
