#pragma once

#include "engine/reco/hits/HitArrays.h"

namespace tracklens {

struct CellArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Cells;

    Index* offsets; ///< by hit: of the cells that end on it
    Index* inner;
    Index* outer;
    float* innerR; ///< copies, so that the search for links reads contiguous memory
    float* innerZ;

    void forEachArray(const auto& visit) {
        visit(Per::Hit, 1, offsets);
        visit(Per::Cell, 1, inner, outer, innerR, innerZ);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const { clearing.reset(&Summary::cells); }

    bool operator==(const CellArrays&) const = default;
};

struct CellWorkspace : HitWorkspace {
    CellArrays cells{};

    Extent allCells() const { return {&summary->cells.stored, cells.capacity}; }

    bool operator==(const CellWorkspace&) const = default;
};

} // namespace tracklens
