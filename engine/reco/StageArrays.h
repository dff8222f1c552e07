#pragma once

// Each stage owns a struct of flat arrays, as pointers into the back end's memory, with three members:
//
//   stage                  the Stage that fills them
//   forEachArray(visit)    calls visit(per, count, arrays...): they have `count` elements for each hit, cell, ...
//   clear(clearing)        zeroes what the stage counts into, before it runs
//
// A stage's workspace adds that struct to the workspace of the stage before. So a step cannot name a later array.

#include "engine/model/Module.h"
#include "engine/model/Stage.h"
#include "engine/reco/Summary.h"
#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

/// The items by which arrays are sized. A TrackHit is one of the places that each track has for its hits,
/// and a Slice is a short piece of the beam line.
enum class Per : std::uint8_t { Hit, Bin, Cell, Link, Track, TrackHit, Slice };

/// Writing the output follows the last stage, and is no stage of the reconstruction.
inline constexpr auto afterLastStage = static_cast<Stage>(stageCount);

/// The room for one kind of item, in the arrays of all stages. The stage that makes those items holds it.
struct ArrayGroup {
    Index capacity = 0;
    Index limit = 0; ///< the capacity that the memory budget allows

    bool operator==(const ArrayGroup&) const = default;
};

/// What every step may read.
struct StageInputs {
    const Hit* input = nullptr;
    const Index* inputCount = nullptr; ///< on the host; read once, into the summary
    const Module* modules = nullptr;
    Index moduleCount = 0;
    Index layerCount = 0;
    Index maxCells = noIndex; ///< maxNumberOfDoublets
    const Cuts* cuts = nullptr;
    const LayerCuts* layers = nullptr;
    const PairCuts* pairs = nullptr;
    const Index* builtPairs = nullptr;
    const Index* pairOfLayers = nullptr;
    Summary* summary = nullptr;
    const Selector* selector = nullptr; ///< valid only under useSelector
    Index pairCount = 0;

    bool operator==(const StageInputs&) const = default;
};

} // namespace tracklens
