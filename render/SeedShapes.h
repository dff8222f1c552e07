#pragma once

#include "engine/model/Seed.h"
#include "render/Palette.h"
#include "render/Shapes.h"

namespace tracklens {

class Inspector;

/// From a link's three hits, or the innermost three layers of a track. Invalid for any other object.
Seed seedOf(const Snapshot& snapshot, const Inspector& inspector, ObjectRef object);

/// Draws the seed helix of each selected track or link, dashed, if there are only a few.
void addSeedHelices(Scene& scene, const Snapshot& snapshot, const Inspector& inspector,
                    const std::vector<ObjectRef>& objects, const Palette& palette);

} // namespace tracklens
