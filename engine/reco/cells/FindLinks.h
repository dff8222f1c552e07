#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/cells/LinkArrays.h"
#include "engine/reco/cells/LinkCuts.h"

namespace tracklens {

/// The link cuts between one cell and the cells that end on its inner hit.
class LinkSearch {
public:
    const Index first;
    const Index end;

    TL_HOST_DEVICE LinkSearch(const LinkWorkspace& w, Index cell)
        : LinkSearch(w, w.cells.inner[cell], w.cells.outer[cell]) {}

    template <class At>
    TL_HOST_DEVICE auto isAligned(At inner) const {
        AllPassOf<RealAt<At>> all;
        const RzPointOf<RealAt<At>> point{load(m_innerR, inner), load(m_innerZ, inner)};
        visitAlignmentCut(point, m_middle, m_last, m_alignment, m_ptmin, all);
        return all.passed;
    }

    TL_HOST_DEVICE bool makesCircle(Index inner) const {
        const Index hit = m_w.cells.inner[inner];
        AllPass all;
        visitCircleCuts(m_w.hits.point(hit), m_middle, m_last, m_w.layers[m_w.hits.layer[hit]], m_w.cuts->links, all);
        return all.passed;
    }

private:
    TL_HOST_DEVICE LinkSearch(const LinkWorkspace& w, Index middleHit, Index lastHit)
        : first(w.cells.offsets[middleHit]), end(w.cells.offsets[middleHit + 1]), m_w(w), m_innerR(w.cells.innerR),
          m_innerZ(w.cells.innerZ), m_middle(w.hits.point(middleHit)), m_last(w.hits.point(lastHit)),
          m_alignment(w.layers[w.hits.layer[middleHit]].alignment), m_ptmin(w.cuts->links.ptmin) {}

    const LinkWorkspace& m_w;
    const float* m_innerR;
    const float* m_innerZ;
    HitPoint m_middle;
    HitPoint m_last;
    const Limit& m_alignment;
    float m_ptmin;
};

/// Calls visit(inner) for each cell that ends on the inner hit of `cell` and passes the link cuts with it.
template <class Visit>
TL_HOST_DEVICE void forEachInnerNeighbour(const LinkWorkspace& w, Index cell, const Visit& visit) {
    const LinkSearch search(w, cell);
    const auto aligned = [&](auto inner) { return search.isAligned(inner); };
    Solo::forEachPassing(search.first, search.end, aligned, [&](Index inner) {
        if (search.makesCircle(inner))
            visit(inner);
    });
}

/// The cells that one cell is linked to, added in ascending order.
struct FoundLinks {
    CellLinks cells{};
    std::uint64_t mask = 0; ///< as CellRecord::linkMask

    TL_HOST_DEVICE void add(Index inner) {
        cells.first = cells.count++ == 0 ? inner : cells.first;
        mask |= inner - cells.first < 64 ? std::uint64_t{1} << (inner - cells.first) : 0;
    }
};

/// Few cells have a link, so only those leave a note here, and StoreLinks passes over the rest several at a time.
struct TestLinks {
    LinkWorkspace w;
    OverflowGuard guard;

    /// Counts above this are reported to the guard.
    static constexpr Index many = 64;

    TL_HOST_DEVICE void operator()(Index cell) const {
        const Index* siblings = w.cells.offsets + w.cells.inner[cell];
        if (siblings[1] == siblings[0] || (siblings[1] - siblings[0] > many && guard.exceeded()))
            return;
        FoundLinks found;
        forEachInnerNeighbour(w, cell, [&](Index inner) { found.add(inner); });
        note(cell, found);
    }

    TL_HOST_DEVICE void note(Index cell, const FoundLinks& found) const {
        if (found.cells.count == 0)
            return;
        w.links.record[cell].links = found.cells;
        w.links.record[cell].linkMask = found.mask;
        w.links.linkedInward[cell] = 1;
        if (found.cells.count > many)
            guard.admits(found.cells.count);
    }
};

/// An item is some eights of cells.
template <Index Eights>
struct StoreLinksOf {
    static constexpr Index cellsPerItem = 8 * Eights;
    LinkWorkspace w;

    struct State {
        Index count;
        std::uint32_t cells;
    };

    TL_HOST_DEVICE State count(Index item, OverflowGuard) const {
        const Index first = item * cellsPerItem;
        State state{};
        if (first >= w.summary->cells.stored)
            return state;
        for (Index k = 0; k < cellsPerItem; k += 8)
            state.cells |= eightFlags(w.links.linkedInward + first + k) << k;
        forEachBit(state.cells, first, [&](Index cell) { state.count += w.links.record[cell].links.count; });
        return state;
    }

    TL_HOST_DEVICE void fill(Index item, State state, Index link) const {
        forEachBit(state.cells, item * cellsPerItem, [&](Index cell) {
            const CellLinks found = w.links.record[cell].links;
            const std::uint64_t mask = w.links.record[cell].linkMask;
            w.links.record[cell].links.first = link;
            storeShared(w.links.linked[cell], 1);
            const auto store = [&](Index inner) {
                storeShared(w.links.linked[inner], 1);
                w.links.inner[link] = inner;
                w.links.outer[link++] = cell;
            };
            const auto low = static_cast<std::uint32_t>(mask);
            const auto high = static_cast<std::uint32_t>(mask >> maskBits);
            if (countBits(low) + countBits(high) < found.count)
                return forEachInnerNeighbour(w, cell, store);
            forEachBit(low, found.first, store);
            forEachBit(high, found.first + maskBits, store);
        });
    }
};

using StoreLinks = StoreLinksOf<1>;

template <class Test = TestLinks, class Store = StoreLinks, class Backend>
void findLinks(Backend& backend, const LinkWorkspace& w) {
    Tally* links = &w.summary->links.links;
    backend.forEach(w.allCells(), Test{TestLinks{w, {links, w.links.limit}}});
    backend.expand({nullptr, w.cells.capacity / Store::cellsPerItem + 1}, {links, w.links.capacity, w.links.limit},
                   Store{w});
}

} // namespace tracklens
