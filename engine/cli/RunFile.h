#pragma once

#include "engine/cli/EventLoop.h"

namespace tracklens {

inline constexpr std::string_view runFileName = "run.json";

/// All that the results beside it depend on, besides the events; and which of those failed.
std::string formatRunJson(const std::vector<EventSource>& sources, const CommonOptions& options,
                          const LoopReport& report, std::string_view minQuality);

} // namespace tracklens
