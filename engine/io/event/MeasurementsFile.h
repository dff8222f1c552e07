#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Module.h"

namespace tracklens {

/// ACTS's measurements.csv, whose local coordinates are placed by the `modules` of parseModules(). Measurements on
/// other surfaces are left out, with a note. Throws Error if that is most of them.
HitTable parseMeasurements(std::string_view text, const std::string& origin, const std::vector<Module>& modules,
                           std::vector<std::string>& notes);

} // namespace tracklens
