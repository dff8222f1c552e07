#pragma once

#include "engine/backend/Lanes.h"
#include "engine/reco/Workspace.h"
#include "engine/reco/cells/LinkCuts.h"

namespace tracklens {

/// Links each cell to the cells that end on its inner hit.
struct FindLinks {
    Workspace w;

    struct State {
        static constexpr Index keptLinks = 3;
        Index count;
        Index inner[keptLinks]; ///< nearly every cell has no more
    };

    TL_HOST_DEVICE State count(Index cell, Meter) const {
        State state{};
        search(cell, [&](Index inner) {
            for (Index k = 0; k < State::keptLinks; ++k)
                state.inner[k] = k == state.count ? inner : state.inner[k];
            ++state.count;
        });
        return state;
    }

    TL_HOST_DEVICE void fill(Index cell, const State& state, Index link) const {
        if (state.count == 0)
            return;
        storeShared(w.cells.marks[cell].linked, 1);
        const auto store = [&](Index inner) {
            storeShared(w.cells.marks[inner].linked, 1);
            w.links.inner[link] = inner;
            w.links.outer[link] = cell;
            ++link;
        };
        if (state.count > State::keptLinks)
            return search(cell, store);
        for (Index k = 0; k < State::keptLinks; ++k) {
            if (k < state.count)
                store(state.inner[k]);
        }
    }

private:
    template <class Visit>
    TL_HOST_DEVICE void search(Index cell, const Visit& visit) const {
        const Index middleHit = w.cells.inner[cell];
        const Index firstCell = w.hits.firstCell(middleHit);
        const Index endCell = w.hits.firstCell(middleHit + 1);
        if (firstCell == endCell)
            return;
        const HitPoint middle = w.hits.point(middleHit);
        const HitPoint last = w.hits.point(w.cells.outer[cell]);
        const Limit& alignment = w.layers[w.hits.layer[middleHit]].alignment;
        const LinkCuts& cuts = w.cuts->links;
        const auto aligned = [&](std::size_t inner) {
            AllPass all;
            const HitPoint first{0, 0, w.cells.innerZ[inner], w.cells.innerR[inner], 0, 0};
            visitAlignmentCut(first, middle, last, alignment, cuts.ptmin, all);
            return all.passed;
        };
        forEachPassing(firstCell, endCell, aligned, [&](Index inner) {
            const Index firstHit = w.cells.inner[inner];
            AllPass all;
            visitCircleCuts(w.hits.point(firstHit), middle, last, w.layers[w.hits.layer[firstHit]], cuts, all);
            if (all.passed)
                visit(inner);
        });
    }
};

} // namespace tracklens
