#pragma once

#include "engine/backend/BitMasks.h"
#include "engine/reco/hits/HitArrays.h"

namespace tracklens {

/// Up to 32 neighbouring inner hits, of which those in `mask` make cells with one outer hit.
struct alignas(16) CellBlock {
    Index first;
    std::uint32_t mask;
    Index cellsBefore;

    TL_HOST_DEVICE Index endCell() const { return cellsBefore + countBits(mask); }
};

struct alignas(8) CellsFound {
    Index count;
    Index blockCount;
};

struct CellArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Cells;

    Index* offsets; ///< by hit: of the cells that end on it
    Index* inner;
    Index* outer;
    float* innerR; ///< copies, so that the search for links reads contiguous memory
    float* innerZ;

    // What the GPU's search notes for each hit; the CPU has no room for it.
    Index blocksPerHit = 0;
    CellsFound* found;
    CellBlock* blocks;

    void forEachArray(const auto& visit) {
        visit(Per::Hit, 1, offsets);
        visit(Per::Hit, blocksPerHit > 0 ? 1 : 0, found);
        visit(Per::Hit, blocksPerHit, blocks);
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
