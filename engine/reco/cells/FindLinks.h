#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"
#include "engine/reco/cells/LinkCuts.h"

namespace tracklens {

/// Links each cell to the cells that end on its inner hit.
struct FindLinks {
    Workspace w;

    struct State {
        Index count;
        Index first; ///< nearly every cell has no link but these two
        Index last;
    };

    TL_HOST_DEVICE State count(Index cell, Meter) const {
        State state{};
        search(cell, [&](Index inner) {
            state.first = state.count++ == 0 ? inner : state.first;
            state.last = inner;
        });
        return state;
    }

    TL_HOST_DEVICE void fill(Index cell, const State& state, Index link) const {
        if (state.count == 0)
            return;
        storeShared(w.cells.linked[cell], 1);
        const auto store = [&](Index inner) {
            storeShared(w.cells.linked[inner], 1);
            w.links.inner[link] = inner;
            w.links.outer[link] = cell;
            ++link;
        };
        if (state.count > 2)
            return search(cell, store);
        store(state.first);
        if (state.count == 2)
            store(state.last);
    }

private:
    template <class Visit>
    TL_HOST_DEVICE void search(Index cell, const Visit& visit) const {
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
};

} // namespace tracklens
