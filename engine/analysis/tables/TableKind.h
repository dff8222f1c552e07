#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tracklens {

enum class TableKind : std::uint8_t {
    Tracks,
    Vertices,
    Particles,
    Hits,
    Crossings, ///< where a counted track meets a layer, with a hit or with a hole
    Collisions,
    Events,
    Counters,
};

/// As on the command line, by TableKind.
inline constexpr std::array<std::string_view, 8> tableNames{"tracks",    "vertices",   "particles", "hits",
                                                            "crossings", "collisions", "events",    "counters"};

constexpr std::string_view tableName(TableKind kind) {
    return tableNames[static_cast<std::size_t>(kind)];
}

std::optional<TableKind> parseTableKind(std::string_view name);

} // namespace tracklens
