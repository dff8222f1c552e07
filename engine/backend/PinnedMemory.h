#pragma once

#include <memory_resource>

namespace tracklens {

/// A pool of page-locked host memory, which the GPU reads at full speed and with no copy on the host. Where there is
/// no GPU it is ordinary memory. Any thread may use it, for as long as the program runs.
std::pmr::memory_resource* pinnedMemory();

} // namespace tracklens
