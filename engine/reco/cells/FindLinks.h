#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"
#include "engine/reco/cells/LinkCuts.h"

namespace tracklens {

/// Calls visit(inner) for each cell that ends on the inner hit of `cell` and passes the link cuts with it.
template <class Visit>
TL_HOST_DEVICE void forEachInnerNeighbour(const Workspace& w, Index cell, const Visit& visit) {
    const Index middleHit = w.cells.inner[cell];
    const Index firstCell = w.hits.cellOffsets[middleHit];
    const Index endCell = w.hits.cellOffsets[middleHit + 1];
    if (firstCell == endCell)
        return;
    const HitPoint middle = w.hits.point(middleHit);
    const HitPoint last = w.hits.point(w.cells.outer[cell]);
    const Limit& alignment = w.layers[w.hits.layer[middleHit]].alignment;
    const LinkCuts& cuts = w.cuts->links;
    const auto aligned = [&]<class At>(At inner) {
        AllPassOf<RealAt<At>> all;
        PointOf<RealAt<At>> first{};
        first.r = load(w.cells.innerR, inner);
        first.z = load(w.cells.innerZ, inner);
        visitAlignmentCut(first, middle, last, alignment, cuts.ptmin, all);
        return all.passed;
    };
    Solo::forEachPassing(firstCell, endCell, aligned, [&](Index inner) {
        const Index firstHit = w.cells.inner[inner];
        AllPass all;
        visitCircleCuts(w.hits.point(firstHit), middle, last, w.layers[w.hits.layer[firstHit]], cuts, all);
        if (all.passed)
            visit(inner);
    });
}

/// Few cells have a link, so only those leave a note here, and StoreLinks passes over the rest several at a time.
struct TestLinks {
    Workspace w;
    Meter meter;

    TL_HOST_DEVICE void operator()(Index cell) const {
        constexpr Index many = 64;
        const Index* siblings = w.hits.cellOffsets + w.cells.inner[cell];
        if (siblings[1] - siblings[0] > many && meter.exceeded())
            return;
        CellLinks found{};
        forEachInnerNeighbour(w, cell, [&](Index inner) {
            found.first = found.count++ == 0 ? inner : found.first;
            found.mask |= inner - found.first < 64 ? std::uint64_t{1} << (inner - found.first) : 0;
        });
        if (found.count == 0)
            return;
        w.cells.links[cell] = found;
        w.cells.linkedInward[cell] = 1;
        if (found.count > many)
            meter.admits(found.count);
    }
};

struct StoreLinks {
    static constexpr Index cellsPerItem = 8;
    Workspace w;

    struct State {
        Index count;
        std::uint32_t cells;
    };

    TL_HOST_DEVICE State count(Index item, Meter) const {
        const Index first = item * cellsPerItem;
        State state{0, first < w.summary->cells.stored ? eightFlags(w.cells.linkedInward + first) : 0};
        forEachBit(state.cells, first, [&](Index cell) { state.count += w.cells.links[cell].count; });
        return state;
    }

    TL_HOST_DEVICE void fill(Index item, State state, Index link) const {
        forEachBit(state.cells, item * cellsPerItem, [&](Index cell) {
            const CellLinks found = w.cells.links[cell];
            w.cells.links[cell].first = link;
            storeShared(w.cells.linked[cell], 1);
            const auto store = [&](Index inner) {
                storeShared(w.cells.linked[inner], 1);
                w.links.inner[link] = inner;
                w.links.outer[link++] = cell;
            };
            const auto low = static_cast<std::uint32_t>(found.mask);
            const auto high = static_cast<std::uint32_t>(found.mask >> maskBits);
            if (countBits(low) + countBits(high) < found.count)
                return forEachInnerNeighbour(w, cell, store);
            forEachBit(low, found.first, store);
            forEachBit(high, found.first + maskBits, store);
        });
    }
};

template <class Backend>
void findLinks(Backend& backend, const Workspace& w) {
    Tally* links = &w.summary->links.links;
    backend.forEach(w.allCells(), TestLinks{w, {links, w.links.limit}});
    backend.expand({nullptr, w.cells.capacity / StoreLinks::cellsPerItem + 1}, {links, w.links.capacity, w.links.limit},
                   StoreLinks{w});
}

} // namespace tracklens
