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
    preload<5>((search.end - search.first) / 8 + 2, [&](Index k) {
        const Index inner = search.first + 8 * k; // the GPU's cache takes eight at a time
        return loadOf(w.cells.innerR[inner], w.cells.innerZ[inner], w.cells.inner[inner]);
    });
    const auto aligned = [&](auto inner) { return search.isAligned(inner); };
    Solo::forEachPassing(search.first, search.end, aligned, [&](Index inner) {
        if (search.makesCircle(inner))
            visit(inner);
    });
}

/// The cells that one cell is linked to, added in ascending order.
struct FoundLinks {
    CellLinks cells{};
    std::uint64_t steps = 0; ///< from the first cell to each of the next six; if one does not fit, all ones

    TL_HOST_DEVICE void add(Index inner) {
        cells.first = cells.count == 0 ? inner : cells.first;
        const Index step = inner - cells.first;
        const bool fits = cells.count++ * stepBits < 64 && step >> stepBits == 0 && steps != lost;
        steps = fits ? steps << stepBits | step : lost;
    }

    /// Calls visit(inner) for each, in ascending order. False, with no call, if they were too many to keep.
    template <class Visit>
    TL_HOST_DEVICE bool forEach(const Visit& visit) const {
        for (Index k = steps == lost ? 0 : cells.count; k-- > 0;)
            visit(cells.first + (static_cast<Index>(steps >> k * stepBits) & ((1U << stepBits) - 1)));
        return steps != lost;
    }

private:
    static constexpr Index stepBits = 10;
    static constexpr std::uint64_t lost = ~std::uint64_t{0};
};

/// Few cells have a link, so only those leave a note here, and StoreLinks passes over the rest several at a time.
struct TestLinks {
    LinkWorkspace w;
    OverflowGuard guard;

    /// Counts above this are reported to the guard.
    static constexpr Index many = 64;
    /// Over half of the cells start on the innermost layer, where none ends.
    static constexpr Index sparsity = 2;

    TL_HOST_DEVICE Index candidateCount(Index cell) const {
        const Index* offsets = w.cells.offsets + w.cells.inner[cell];
        return offsets[1] - offsets[0];
    }

    TL_HOST_DEVICE bool wants(Index cell) const { return candidateCount(cell) > 0; }

    TL_HOST_DEVICE void operator()(Index cell) const {
        if (candidateCount(cell) > many && guard.exceeded())
            return;
        FoundLinks found;
        forEachInnerNeighbour(w, cell, [&](Index inner) { found.add(inner); });
        note(cell, found);
    }

    TL_HOST_DEVICE void note(Index cell, const FoundLinks& found) const {
        if (found.cells.count == 0)
            return;
        w.links.record[cell].links = found.cells;
        w.links.record[cell].linkSteps = found.steps;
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
            const FoundLinks found{w.links.record[cell].links, w.links.record[cell].linkSteps};
            w.links.record[cell].links.first = link;
            storeShared(w.links.linked[cell], 1);
            const auto store = [&](Index inner) {
                storeShared(w.links.linked[inner], 1);
                w.links.inner[link] = inner;
                w.links.outer[link++] = cell;
            };
            if (!found.forEach(store))
                forEachInnerNeighbour(w, cell, store);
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
