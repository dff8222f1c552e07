#pragma once

#include "engine/model/Detector.h"

namespace tracklens {

struct TomlValue;

/// Gives the layers the rings of modules that a detector file lists under `rings`. Throws Error, naming the line.
void readRings(const TomlValue& rings, std::vector<Layer>& layers);

/// That list, or nothing if no layer has rings.
std::string formatRings(const std::vector<Layer>& layers);

} // namespace tracklens
