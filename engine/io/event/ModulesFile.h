#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Module.h"

namespace tracklens {

/// A detectors.csv, in ascending order of volume, layer and module. Module::layer is left unset.
std::vector<Module> parseModules(std::string_view text, const std::string& origin, double cmPerUnit);

/// Sets Hit::frame. Changes nothing and returns false if the modules are of another detector: if most hits that name
/// one do not lie on it, or no hit names any.
bool attachFrames(HitTable& hits, const std::vector<Module>& modules);

} // namespace tracklens
