#pragma once

#include <cstdint>

/// Marks a function that is compiled for both the CPU and the GPU.
#ifdef __CUDACC__
#define TL_HOST_DEVICE __host__ __device__
#else
#define TL_HOST_DEVICE
#endif

namespace tracklens {

/// A position in one of the flat arrays of hits, cells, links, tracks or vertices.
using Index = std::uint32_t;
inline constexpr Index noIndex = ~Index{0};

} // namespace tracklens
