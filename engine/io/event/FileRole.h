#pragma once

#include <cstdint>
#include <string>

namespace tracklens {

enum class FileRole : std::uint8_t {
    Hits,
    SpacePoints,
    Truth,
    Particles,
    Pixels,
    Measurements,
    MeasurementMap,
    Modules,
    Settings, ///< a TOML file, or the field map of conditions.toml
    Unused,   ///< our own results, and what ACTS writes besides
    Unnamed,  ///< a CSV file whose name does not tell
    Other,
};

struct FileName {
    FileRole role = FileRole::Other;
    std::string event; ///< NAME of NAME-hits.csv; the whole stem if the name tells no role
    int rank = 0;      ///< of several files in one role, the lowest is read
};

/// Letter case does not count. Without `withRole`, only the extensions are taken off.
FileName parseFileName(std::string_view name, bool withRole = true);

} // namespace tracklens
