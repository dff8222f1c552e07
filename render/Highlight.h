#pragma once

#include "render/ColourModes.h"

namespace tracklens {

/// Objects drawn boldly, with their hits, and a vertex with its tracks. Tracks keep their own colour if `colouring` is
/// given; all else takes the palette's colour of a selection.
Scene highlightScene(const Snapshot& snapshot, const std::vector<ObjectRef>& objects, const Palette& palette,
                     const TrackColouring* colouring = nullptr);

} // namespace tracklens
