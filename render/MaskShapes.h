#pragma once

#include "render/Palette.h"
#include "render/Snapshot.h"

namespace tracklens {

/// An overlay that draws the masked hits, which the event's own shapes leave out.
void markMaskedHits(Scene& scene, const Snapshot& snapshot, const Palette& palette);

} // namespace tracklens
