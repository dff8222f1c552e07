#pragma once

#include "engine/tuning/TrialRunner.h"
#include "gui/model/Model.h"

namespace tracklens::gui {

/// Gets an event, and says whether it wants the next.
using EventTaker = std::function<bool(const std::shared_ptr<const Event>&)>;

// The functions that these two return may run on any thread. They throw Cancelled, or Error if an event has another
// detector or other conditions than the one that is shown.

/// Reads the open events one after the other, and keeps none.
std::function<void(const EventTaker&, const std::stop_token&)> sampleReader(const AppState& state);

/// Reads the first of the open events, until they hold `mostHits`, with the present settings.
std::function<Testbed(const std::stop_token&)> testbedReader(Model& model, std::size_t mostHits = 2'000'000);

} // namespace tracklens::gui
