#pragma once

// What the r–z view can show behind the event.

#include "render/Palette.h"
#include "render/Shapes.h"

namespace tracklens {

/// Dashed lines from the beam spot, at whole values of η.
void addEtaGuides(Scene& scene, const Envelope& extent, const Vector3& beamSpot, const Palette& palette);

/// |B| in the plane x = 0, with its direction.
Scene fieldScene(const Field& field, const Envelope& extent, const Palette& palette);

} // namespace tracklens
