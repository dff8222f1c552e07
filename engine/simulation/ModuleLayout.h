#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Module.h"

namespace tracklens {

/// The modules of the layers' rings. Where a layer has none, generic ones fill its envelope: ladders at two radii in a
/// barrel, and rings of blades on a disk. `widthFactor` widens each one in place. They are in ascending order of their
/// three ids.
std::vector<Module> layOutModules(const Detector& detector, double widthFactor = 1);

/// Whether it is a barrel with modules that lean towards the collisions.
bool hasTiltedModules(const Layer& layer);

/// Of a generic module, in cm.
inline constexpr double sensorDepth = 0.0285;

} // namespace tracklens
