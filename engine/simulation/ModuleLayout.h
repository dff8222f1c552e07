#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Module.h"

namespace tracklens {

/// Flat modules that fill the envelopes of the detector's layers: ladders at two radii in a barrel, and rings of
/// blades on a disk. `widthFactor` widens each one in place. They are in ascending order of their three ids.
std::vector<Module> layOutModules(const Detector& detector, double widthFactor = 1);

/// In cm.
inline constexpr double sensorDepth = 0.0285;

} // namespace tracklens
