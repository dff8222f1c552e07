#pragma once

#include "engine/model/Portable.h"

#include <vector>

namespace tracklens {

/// A doublet: two hits of the event on the layers of a pair.
struct Cell {
    Index inner = 0;
    Index outer = 0;
    std::uint16_t pair = 0;   ///< into Detector::pairs
    bool linked : 1 = false;  ///< to a cell on either side
    bool killed : 1 = false;  ///< by the early or the late fishbone
    bool onTrack : 1 = false; ///< part of an n-tuplet of any quality

    bool operator==(const Cell&) const = default;
};

/// Two cells that share their middle hit and pass the link cuts.
struct Link {
    Index inner = 0;
    Index outer = 0;

    bool operator==(const Link&) const = default;
};

struct CellGraph {
    std::vector<Cell> cells; ///< those that end on one hit are adjacent
    std::vector<Link> links; ///< in ascending order of the outer cell

    bool operator==(const CellGraph&) const = default;
};

} // namespace tracklens
