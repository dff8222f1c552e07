#pragma once

#include "engine/config/SelectorLayout.h"
#include "engine/model/Event.h"

#include <span>

namespace tracklens {

/// Of one or more events.
TrainingSample describeSample(std::span<const std::shared_ptr<const Event>> events, const Settings& settings);

/// In which ways events lie outside those that a selector was trained on, each in a few words with both values.
std::vector<std::string> departuresFrom(const TrainingSample& trained, const TrainingSample& seen);

} // namespace tracklens
