#pragma once

#include "engine/analysis/playback/Playback.h"
#include "render/Camera.h"
#include "render/Palette.h"
#include "render/Projection.h"

namespace tracklens {

/// Draws a step. While `progress` goes from 0 to 1, what it makes grows and what it rejects changes colour.
void addStep(Scene& scene, const Playback& playback, const PlaybackStep& step, const Palette& palette,
             double progress = 1);

/// The views that suit a step, as bits of ViewKind.
unsigned viewsOf(const PlaybackStep& step);

/// Frames what a step is about. The 3D view keeps the direction of `current`.
Camera stepCamera(const Playback& playback, const PlaybackStep& step, const Projection& projection,
                  const Camera& current);

/// `from` at 0, and `to` at 1. Both look in one direction.
Camera cameraBetween(const Camera& from, const Camera& to, double fraction);

} // namespace tracklens
