#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tracklens {

/// The steps of the reconstruction, in order. Links includes the early fishbone, and Quality the cleaning.
enum class Stage : std::uint8_t { Hits, Cells, Links, Ntuplets, Fit, Quality, Vertices };

inline constexpr std::array allStages{Stage::Hits, Stage::Cells,   Stage::Links,   Stage::Ntuplets,
                                      Stage::Fit,  Stage::Quality, Stage::Vertices};
inline constexpr std::size_t stageCount = allStages.size();

constexpr std::string_view stageName(Stage stage) {
    constexpr std::array<std::string_view, stageCount> names{"Hits", "Cells",   "Links",   "N-tuplets",
                                                             "Fit",  "Quality", "Vertices"};
    return names[static_cast<std::size_t>(stage)];
}

} // namespace tracklens
