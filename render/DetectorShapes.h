#pragma once

#include "render/Palette.h"
#include "render/SceneOptions.h"
#include "render/Shapes.h"

namespace tracklens {

/// Modules or ideal layers: surfaces for the 3D view and sections for the projections.
Scene detectorScene(const Event& event, const DetectorOptions& options, const Palette& palette);

} // namespace tracklens
