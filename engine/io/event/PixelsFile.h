#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Module.h"

namespace tracklens {

/// Sets Hit::sizeY from a TrackML cells file. `modules`, which may be null, tell which clusters touch an edge.
void applyPixels(std::string_view text, const std::string& origin, HitTable& hits, const std::vector<Module>* modules,
                 const TableOptions& options = {});

} // namespace tracklens
