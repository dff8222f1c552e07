#pragma once

#include "gui/model/AnalysisState.h"
#include "gui/model/TableSpec.h"
#include "render/ColourModes.h"
#include "render/SceneOptions.h"

namespace tracklens::gui {

/// Tracks as matched, fake or duplicate.
ColourMode truthColourMode(AnalysisState& analysis);

// These two draw only the paths in `region`; their legends count all.

/// The path of each selected particle without a track. A click on one selects the particle.
void addLostParticles(Scene& scene, const Assessment& current, const Palette& palette, const Region& region = {});

/// The tracks gained and lost since the baseline, and the leading vertices whose rank changed.
void addDifferences(Scene& scene, const Snapshot& baseline, const Snapshot& current, const TruthSelection& selection,
                    const Palette& palette, const Region& region = {});

TableSpec particleTable(AnalysisState& analysis);

} // namespace tracklens::gui
