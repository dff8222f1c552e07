#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace tracklens {

struct FreeMemory {
    std::size_t bytes = 0;
    std::string_view place; ///< as in "free under ulimit -v"
};

/// What this process can still take: the least that the machine, its control groups, ulimit -v and ulimit -d leave.
/// `root` is the folder that holds proc and sys.
FreeMemory freeHostMemory(const std::filesystem::path& root = "/");

} // namespace tracklens
