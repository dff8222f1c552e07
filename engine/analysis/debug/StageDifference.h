#pragma once

#include "engine/model/Event.h"
#include "engine/model/Result.h"

#include <optional>

namespace tracklens {

/// The first thing in which two results differ.
struct StageDifference {
    Stage stage = Stage::Hits;
    std::string what;             ///< such as "the χ² of track 12"
    std::string first;            ///< its value in the first result
    std::string second;           ///< and in the second
    std::vector<Index> hits = {}; ///< of the cell, link or track, if it is about one

    /// Such as "Fit: the χ² of track 12 (hits 4 9 17) is 1.5 on the CPU and 1.25 on the GPU".
    std::string text(const Event& event, std::string_view inFirst, std::string_view inSecond) const;
};

/// Compares two results of one event stage by stage, every bit of every number but the times. Both should have been
/// run with the same options: with the graph and the tracks of every quality, nothing hides an earlier stage.
std::optional<StageDifference> compareStages(const Result& first, const Result& second);

/// The same for two tracks or two vertices, which may be of different events; `name` is what to call them.
std::optional<StageDifference> compareTrack(const Track& first, const Track& second, const std::string& name);
std::optional<StageDifference> compareVertex(const Vertex& first, const Vertex& second, const std::string& name);

} // namespace tracklens
