#pragma once

#include <array>

namespace tracklens {

/// The inputs of the learned score; config/SelectorLayout.h names them.
inline constexpr std::size_t featureCount = 32;
using TrackFeatures = std::array<float, featureCount>;

} // namespace tracklens
