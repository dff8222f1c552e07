#pragma once

#include "engine/conditions/Finding.h"

#include <functional>
#include <span>

namespace tracklens {

/// The hits of a track, inside out, and where it starts across the beam.
struct ResidualTrack {
    const Event* event = nullptr;
    std::span<const Index> hits;
    Vector3 start;
};

/// Finds the beam and the tracks anew with a layer shifted, and hands those to its last argument.
using Retracking =
    std::function<void(Index, const Vector3&, const std::function<void(const std::vector<ResidualTrack>&)>&)>;

/// Finds the layer, if any, whose hits are displaced from the tracks or scatter far more about them than those of the
/// others. A fault in one layer shows in all, so it names only the one that explains most. `retrack` is for tracks
/// that were found with the layers themselves, and empty for true ones.
std::optional<Finding> checkLayers(const std::vector<ResidualTrack>& tracks, const Retracking& retrack = {});

} // namespace tracklens
