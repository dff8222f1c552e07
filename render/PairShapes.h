#pragma once

#include "engine/analysis/explain/CutFlow.h"
#include "render/Palette.h"
#include "render/Snapshot.h"

namespace tracklens {

/// Some layer pairs, or some layers.
struct PairPicture {
    ParameterShape shape = ParameterShape::PerPair;
    std::vector<Index> elements;
    const PreparedTruth* truth = nullptr;
    std::span<const Fate> losses = {}; ///< of the snapshot; those that these lose are drawn
    bool withCells = true;
};

/// The parts of the layers that lie within a pair's windows, an even sample of its cells, and what it loses.
void addPairShapes(Scene& scene, const Snapshot& snapshot, const Palette& palette, const PairPicture& picture);

} // namespace tracklens
