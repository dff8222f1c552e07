#pragma once

#include "engine/config/SelectorLayout.h"
#include "engine/model/Event.h"

#include <span>

namespace tracklens {

/// Of one or more events. The field is left at 0.
TrainingSample describeSample(std::span<const std::shared_ptr<const Event>> events);

/// In which ways events lie outside those that a selector was trained on, each in a few words with both values.
std::vector<std::string> departuresFrom(const TrainingSample& trained, const TrainingSample& seen);

} // namespace tracklens
