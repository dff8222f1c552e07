#pragma once

#include "engine/conditions/Finding.h"

#include <span>

namespace tracklens {

/// The hits of a track, inside out, and where it starts across the beam.
struct ResidualTrack {
    const Event* event = nullptr;
    std::span<const Index> hits;
    Vector3 start;
};

/// Finds the layer, if any, whose hits are displaced from the tracks or scatter far more about them than those of the
/// others. A fault in one layer shows in all, so it names only the one that explains most. Starts that are
/// not true were measured with the layers themselves.
std::optional<Finding> checkLayers(const std::vector<ResidualTrack>& tracks, bool startsAreTrue);

} // namespace tracklens
