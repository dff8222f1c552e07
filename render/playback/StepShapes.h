#pragma once

// Geometry that both the drawing and the cameras of a step need.

#include "engine/analysis/playback/Playback.h"
#include "render/Scene.h"

namespace tracklens {

/// A point as a close-up shows it in r–z: on the side of the beam where the step's hits lie, even if its own y has
/// the other sign.
Vector3 onSideOf(const Playback& playback, const PlaybackStep& step, const Vector3& point);

/// The sector of azimuth from the inner hit to the far side of the outer layer: pairs of an inner and an outer point.
std::vector<std::array<Vector3, 2>> windowSector(const Playback& playback, const SearchWindow& window);

/// The two lines from ±z0Cut on the beam, through the inner hit, to the outer layer; none if that cut is off.
std::vector<std::array<Vector3, 2>> windowFan(const Playback& playback, const SearchWindow& window);

} // namespace tracklens
