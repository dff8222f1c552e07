#pragma once

#include "engine/analysis/plots/CutHistograms.h"
#include "render/Palette.h"
#include "render/Snapshot.h"

namespace tracklens {

/// Draws candidates of a cut, as kept or cut away by its value in the snapshot. If they are few and the cut is
/// geometric, it also draws what the cut measures, and its limit. They may come from another run of the same event.
void addCutShapes(Scene& scene, const Snapshot& snapshot, const Palette& palette, const CutRange& range,
                  const CandidatesInRange& candidates);

} // namespace tracklens
