#pragma once

#include "engine/model/Portable.h"

namespace tracklens {

/// A key for an atomic minimum: the high bits rank the candidates, and the low `trackBits` say which one it is.
using MinKey = std::uint64_t;
inline constexpr MinKey noKey = ~MinKey{0};
inline constexpr int trackBits = 30;

TL_HOST_DEVICE inline Index indexIn(MinKey key) {
    return static_cast<Index>(key & ((MinKey{1} << trackBits) - 1));
}

// Their names in release 0.1.
using Bid = MinKey;
inline constexpr MinKey noBid = noKey;
inline constexpr auto& bidder = indexIn;

} // namespace tracklens
