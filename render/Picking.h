#pragma once

#include "render/Camera.h"

namespace tracklens {

/// The object drawn at a point of the picture, or within a few pixels of it. `scene` is already projected.
/// Where several are in reach, small and rare ones win: vertices, then hits, tracks, cells, and modules last.
ObjectRef pick(const Scene& scene, const Viewport& viewport, ScreenPoint at);

} // namespace tracklens
