#pragma once

#include "render/Palette.h"
#include "render/Snapshot.h"

namespace tracklens {

/// An overlay that tells the scene's masked hits from the others that are not reconstructed.
void markMaskedHits(Scene& scene, const Snapshot& snapshot, const Palette& palette);

} // namespace tracklens
