#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Detector.h"
#include "engine/model/Module.h"

namespace tracklens {

/// A detectors.csv, in ascending order of volume, layer and module. Module::layer is left unset. A layer that is
/// given by name takes its numbers from `detector`; if that lacks it, its modules are left out.
std::vector<Module> parseModules(std::string_view text, const std::string& origin, double cmPerUnit,
                                 const Detector* detector = nullptr);

/// Sets Hit::frame. Changes nothing and returns false if the modules are of another detector: if most hits that name
/// one do not lie on it, or no hit names any.
bool attachFrames(HitTable& hits, const std::vector<Module>& modules, const Detector* detector = nullptr);

} // namespace tracklens
