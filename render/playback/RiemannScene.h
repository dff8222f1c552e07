#pragma once

#include "engine/analysis/fits/FitAnatomy.h"
#include "render/Camera.h"
#include "render/Palette.h"

namespace tracklens {

/// The hits, their images on the paraboloid, the fitted plane and the circle that it cuts out, for the 3D view.
/// With L the radius that is shown, the point (x, y) at the height w is at (x/L, w/L², −y/L).
/// L just holds the hits at a `reach` of 0, and the whole circle at 1, if that is not too large to leave them visible.
Scene riemannScene(const FitAnatomy& anatomy, double reach, const Palette& palette);

/// Looks at the plane from the side and from above.
Camera riemannCamera(const FitAnatomy& anatomy);

} // namespace tracklens
