#pragma once

#include "engine/reco/MinKey.h"
#include "engine/reco/cells/CellArrays.h"

namespace tracklens {

struct alignas(4) CellMarks {
    bool starts; ///< a track may begin with it
    bool killed;
    bool killedLate;
    bool skipsLayers;
};

/// A cell's links to the cells further in.
struct alignas(8) CellLinks {
    Index first; ///< link; until the links are stored, the first of those cells
    Index count;
};

/// Set only for linked cells. They lie far apart, so each keeps all that is known of it in one cache line.
/// Later stages therefore write here too: N-tuplets `killedLate` and `longestTrack`, and Quality `bestTrack`,
/// in which Fit may keep a list before that.
struct alignas(32) CellRecord {
    CellLinks links;
    CellMarks marks;
    Index twinHit;
    MinKey longestTrack;
    union {
        std::uint64_t linkSteps; ///< until the links are stored; see FoundLinks
        MinKey bestTrack;
    };
};

struct LinkArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Links;

    Index* inner;
    Index* outer;

    // By cell.
    std::uint8_t* linkedInward;
    std::uint8_t* linked;
    std::uint8_t* continued; ///< by a live cell further out
    CellRecord* record;

    void forEachArray(const auto& visit) {
        visit(Per::Link, 1, inner, outer);
        visit(Per::Cell, 1, linkedInward, linked, continued, record);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const {
        clearing.zero(Per::Cell, linkedInward, linked, continued);
        clearing.reset(&Summary::links);
    }

    bool operator==(const LinkArrays&) const = default;
};

struct LinkWorkspace : CellWorkspace {
    LinkArrays links{};

    Extent allLinks() const { return {&summary->links.links.stored, links.capacity}; }

    void prefetchCellsOf(Index link) const {
        __builtin_prefetch(links.record + links.inner[link]);
        __builtin_prefetch(links.record + links.outer[link]);
        __builtin_prefetch(cells.inner + links.inner[link]);
    }

    bool operator==(const LinkWorkspace&) const = default;
};

} // namespace tracklens
