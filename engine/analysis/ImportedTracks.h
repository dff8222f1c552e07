#pragma once

#include "engine/config/Parameters.h"
#include "engine/io/TracksFile.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

namespace tracklens {

/// Another tracker's tracks as a result of this event. Those without parameters get our fit, under `settings`.
/// Result::imported tells what did not suit the event. Throws Error.
Result importTracks(const ListedTracks& listed, const std::shared_ptr<const Event>& event, const Settings& settings);

} // namespace tracklens
