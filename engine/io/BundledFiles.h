#pragma once

#include <span>
#include <string_view>

namespace tracklens {

/// A TOML file of resources/ that is compiled in.
struct BundledFile {
    std::string_view folder; ///< "detectors" or "presets"
    std::string_view name;   ///< without ".toml"
    std::string_view text;
};

/// In order of folder and name. Its source is written by Bundle.cmake.
std::span<const BundledFile> bundledFiles();

} // namespace tracklens
