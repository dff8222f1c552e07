#pragma once

#include <string>

namespace tracklens {

/// Says which NVIDIA driver was found and which is needed. Versions are CUDA's, as 1000 · major + 10 · minor, and
/// `found` is 0 if there is no driver. `release` is the driver's own number, such as "535.104.05", if it is known.
std::string driverNote(int found, const std::string& release, int needed);

} // namespace tracklens
