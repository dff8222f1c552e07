#pragma once

#include "engine/analysis/Score.h"

#include <array>
#include <string>
#include <vector>

namespace tracklens {

/// How one set of cuts did on some events.
struct Measurement {
    Score score;
    double milliseconds = 0; ///< per event, for all stages, cached or not
    std::string failure;     ///< why the cuts could not be run; then all else is 0

    bool failed() const { return !failure.empty(); }
    /// Fakes and duplicates, out of all tracks.
    Share badTrackRate() const { return {score.fakes + score.duplicates, score.tracks}; }
};

enum class Objective : std::uint8_t { Efficiency, Fakes, Time, VertexEfficiency, VertexFakes };

inline constexpr std::array allObjectives{Objective::Efficiency, Objective::Fakes, Objective::Time,
                                          Objective::VertexEfficiency, Objective::VertexFakes};

/// "efficiency", "fakes", "time", "vertex-efficiency" or "vertex-fakes".
std::string_view objectiveName(Objective objective);
/// Throws Error.
Objective parseObjective(std::string_view name);

/// Lower is better. Finding nothing at all does not count as being free of fakes.
double costOf(const Measurement& measurement, Objective objective);

/// The titles of a measurement's columns in a CSV file, each after `prefix`, and its fields in that order.
std::vector<std::string> measurementColumns(std::string_view prefix = "");
std::vector<std::string> measurementFields(const Measurement& measurement);

/// With a line break. Fields are quoted where they need it.
std::string csvLine(const std::vector<std::vector<std::string>>& groupsOfFields);

} // namespace tracklens
