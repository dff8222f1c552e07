#pragma once

#include "render/ColourModes.h"
#include "render/DisplayFilter.h"

namespace tracklens {

/// Draws the cells, links, hits, n-tuplets, tracks and vertices that the options ask for, with their legends and notes.
void addEventShapes(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                    const ColourMode& mode, const DisplayFilter& filter);

} // namespace tracklens
