#pragma once

#include "gui/model/AnalysisState.h"
#include "render/ColourModes.h"
#include "render/SceneOptions.h"

namespace tracklens::gui {

/// Tracks as matched, fake or duplicate.
ColourMode truthColourMode(AnalysisState& analysis);

// These two draw only the paths in `region`; their legends count all.

/// The path of each selected particle without a track. A click on one selects the particle. `passes` is by particle.
void addLostParticles(Scene& scene, const Assessment& current, const Palette& palette, const Region& region,
                      const std::function<bool(Index)>& passes);

/// What was gained and lost since the baseline. With truth it tells
/// particles from fakes, and leaves out a track that only gave way to another of the same particle.
void addDifferences(Scene& scene, const Assessment& baseline, const Assessment& current,
                    const TruthSelection& selection, const Palette& palette, const SceneOptions& options = {});

/// All of its counted tracks that the options let through by pT and region.
void addBaselineTracks(Scene& scene, const Snapshot& baseline, const QString& name, Quality minQuality,
                       const Palette& palette, const SceneOptions& options);

} // namespace tracklens::gui
