#pragma once

#include "engine/config/SelectorLayout.h"

#include <functional>
#include <span>

namespace tracklens {

/// One candidate track to learn from.
struct TrainingRow {
    TrackFeatures inputs;
    float offset = 0; ///< added to the network's output to give the score
    float label = 0;  ///< the chance that the score should stand for
    float weight = 1;
};

/// Minimises the cross-entropy with Adam, from random weights. The same rows and seed give the same network.
/// `progress` gets the share done, and may throw to stop it.
Network fitNetwork(std::span<const TrainingRow> rows, std::uint64_t seed, const std::function<void(double)>& progress);

} // namespace tracklens
