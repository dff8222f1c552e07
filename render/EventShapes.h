#pragma once

#include "render/ColourModes.h"
#include "render/SceneOptions.h"

namespace tracklens {

/// Draws the cells, links, hits, n-tuplets, tracks and vertices that the options ask for, with their legends and notes.
/// `selection` matters only with SceneOptions::isolate.
void addEventShapes(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                    const ColourMode& mode, const std::vector<ObjectRef>& selection);

} // namespace tracklens
