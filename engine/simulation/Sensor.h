#pragma once

#include "engine/model/Detector.h"
#include "engine/model/Module.h"
#include "engine/simulation/Flight.h"
#include "engine/simulation/GeneratorSettings.h"

namespace tracklens {

/// What a module measures of a particle that crosses it: a smeared position with its true errors, and a cluster's
/// length. Known modules of a layer without cluster sizes are binary: they give the middle of the cell that was hit.
/// Hit::frame is left to the caller.
Hit measureCrossing(const Point& position, const Point& direction, const Module& module, const Layer& layer,
                    const GeneratorSettings& settings, Random& random);

/// A single pixel, anywhere on the module.
Hit measureNoise(const Module& module, const Layer& layer, const GeneratorSettings& settings, Random& random);

} // namespace tracklens
