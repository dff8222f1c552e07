#pragma once

#include "engine/backend/Lanes.h"
#include "engine/reco/cells/CellCuts.h"
#include "engine/reco/hits/SortHits.h"

namespace tracklens {

/// An item is an outer hit with one of the pairs that end on its layer. So the cells that end on a hit are adjacent,
/// which is all the index that links and the fishbone need.
struct FindCells {
    Workspace w;

    /// The inner hits are tested in blocks of 32. The outcome of the first few is kept for fill().
    struct State {
        static constexpr Index keptBlocks = 3;
        Index count;
        Index first; ///< noIndex if the blocks were too many or not adjacent
        std::uint32_t masks[keptBlocks];
    };

    TL_HOST_DEVICE State count(Index item, Meter) const {
        State state{};
        Index block = 0;
        search(item, [&](Index first, std::uint32_t mask) {
            state.count += countBits(mask);
            if (block == 0)
                state.first = first;
            else if (block >= State::keptBlocks || first != state.first + block * laneCount)
                state.first = noIndex;
            for (Index k = 0; k < State::keptBlocks; ++k)
                state.masks[k] = k == block ? mask : state.masks[k];
            ++block;
        });
        return state;
    }

    TL_HOST_DEVICE void fill(Index item, const State& state, Index cell) const {
        if (state.count == 0)
            return;
        const Index outer = item / w.hits.pairsPerLayer;
        const auto pair = static_cast<std::uint16_t>(pairOf(item));
        const auto store = [&](Index first, std::uint32_t mask) {
            forEachBit(mask, first, [&](Index inner) {
                w.cells.inner[cell] = inner;
                w.cells.outer[cell] = outer;
                w.cells.pair[cell] = pair;
                w.cells.innerR[cell] = w.hits.r[inner];
                w.cells.innerZ[cell] = w.hits.z[inner];
                w.cells.marks[cell] = {};
                ++cell;
            });
        };
        if (state.first == noIndex)
            return search(item, store);
        for (Index k = 0; k < State::keptBlocks; ++k)
            store(state.first + k * laneCount, state.masks[k]);
    }

private:
    TL_HOST_DEVICE Index pairOf(Index item) const {
        const Index places = w.hits.pairsPerLayer;
        return w.pairsEndingOn[w.hits.layer[item / places] * places + item % places];
    }

    /// Calls visit(first, mask) for each block of inner hits in the window of azimuth.
    template <class Visit>
    TL_HOST_DEVICE void search(Index item, const Visit& visit) const {
        const Index pair = pairOf(item);
        if (pair == noIndex)
            return;
        const PairCuts& cuts = w.pairs[pair];
        const HitPoint outer = w.hits.point(item / w.hits.pairsPerLayer);
        const float* sizeY = w.cuts->idealConditions ? w.hits.sizeY : w.hits.trustedSizeY;
        const auto innerPoint = [&](std::size_t hit) {
            HitPoint point = w.hits.point(hit);
            point.sizeY = sizeY[hit];
            return point;
        };
        const auto inWindow = [&](std::size_t hit) {
            AllPass all;
            visitCellWindow(innerPoint(hit), outer, cuts, all);
            return all.passed;
        };
        const auto clusterSuits = [&](std::size_t hit) {
            AllPass all;
            visitForwardClusterCuts(innerPoint(hit), outer, cuts, all);
            return all.passed;
        };

        const auto reach = static_cast<std::int32_t>(cuts.phi.value);
        const Index lowBin = binOf(cuts.inner, wrapAzimuth(outer.phi - reach));
        const Index highBin = binOf(cuts.inner, wrapAzimuth(outer.phi + reach));
        // A window across φ = ±π has two parts: from the layer's start, and to its end.
        const int parts = lowBin <= highBin ? 1 : 2;
        for (int part = 0; part < parts; ++part) {
            const Index end = w.bins.offsets[part == 0 ? highBin + 1 : (cuts.inner + 1) * binsPerLayer];
            Index first = w.bins.offsets[part == parts - 1 ? lowBin : cuts.inner * binsPerLayer];
            for (; first < end; first += laneCount) {
                std::uint32_t mask = maskOf(first, end, inWindow);
                if (!cuts.sizeMismatch.waived)
                    mask = narrowMask(mask, first, end, clusterSuits);
                visit(first, mask);
            }
        }
    }
};

template <class Backend>
void findCells(Backend& backend, const Workspace& w) {
    Extent items = w.allHits();
    items.factor = w.hits.pairsPerLayer;
    backend.expand(items, {&w.summary->cells, w.cells.capacity, w.cells.limit, w.hits.cellOffsets}, FindCells{w});
}

} // namespace tracklens
