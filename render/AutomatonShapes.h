#pragma once

#include "render/Palette.h"
#include "render/Snapshot.h"

namespace tracklens {

/// The automaton around one track. Each list is in ascending order.
struct Surroundings {
    std::vector<Index> own;         ///< its cells
    std::vector<Index> neighbours;  ///< other cells that are linked to those
    std::vector<Index> competitors; ///< the remaining cells that touch one of its hits
    std::vector<Index> rivals;      ///< other n-tuplets, of any quality, that share a hit
};

/// The snapshot must have its graph.
Surroundings surroundingsOf(const Snapshot& snapshot, Index track);

/// Draws those, with their legend.
Scene automatonScene(const Snapshot& snapshot, Index track, const Palette& palette);

} // namespace tracklens
