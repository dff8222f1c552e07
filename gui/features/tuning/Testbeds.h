#pragma once

#include "engine/tuning/TrialRunner.h"
#include "gui/model/Model.h"

namespace tracklens::gui {

/// A function that reads the first of the open events, until they hold `mostHits`, with the present settings. It may
/// run on any thread, and throws Error or Cancelled.
std::function<Testbed(const std::stop_token&)> testbedReader(Model& model, std::size_t mostHits = 2'000'000);

} // namespace tracklens::gui
