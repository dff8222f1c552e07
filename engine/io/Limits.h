#pragma once

#include <cstddef>

/// What the readers accept; docs/file-formats.md states the same figures.
namespace tracklens::limits {

inline constexpr std::size_t fileBytes = std::size_t{2} << 30; ///< on disk, and again when decompressed
inline constexpr std::size_t tomlBytes = std::size_t{1} << 20;
inline constexpr std::size_t lineBytes = std::size_t{1} << 16;
inline constexpr std::size_t lines = 60'000'000;
inline constexpr std::size_t hits = 10'000'000; ///< also of particles and of modules
inline constexpr std::size_t layerIds = 4096;   ///< distinct ones in a hits file, reconstructed or not
inline constexpr std::size_t layerPairs = 4096;
inline constexpr std::size_t fieldPoints = 30'000'000;
inline constexpr double lengthCm = 1e4;
inline constexpr double fieldTesla = 100;

} // namespace tracklens::limits
