#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tracklens {

enum class Dimension : std::uint8_t { Length, Momentum, FluxDensity };

inline constexpr double cmPerMm = 0.1;

/// As options and messages spell them.
inline constexpr std::array<std::string_view, 4> lengthUnits{"um", "mm", "cm", "m"};

/// The size of a unit such as "mm", "MeV" or "gauss" in cm, GeV or T. Letter case is ignored.
std::optional<double> unitSize(std::string_view unit, Dimension dimension);

} // namespace tracklens
