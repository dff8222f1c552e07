#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/cells/CellArrays.h"
#include "engine/reco/cells/CellCuts.h"
#include "engine/reco/hits/SortHits.h"

namespace tracklens {

/// The cluster lengths that the cuts read for an inner hit.
TL_HOST_DEVICE inline const float* innerSizes(const CellWorkspace& w) {
    return w.cuts->idealConditions ? w.hits.sizeY : w.hits.trustedSizeY;
}

/// Calls visit(first, end) with the bins of a layer from lowPhi − phiCut to highPhi + phiCut, in ascending order.
template <class Visit>
TL_HOST_DEVICE void forEachPartOfWindow(const PairCuts& cuts, float lowPhi, float highPhi, const Visit& visit) {
    const auto low = static_cast<std::int32_t>(lowPhi - cuts.phi.value);
    const auto high = static_cast<std::int32_t>(highPhi + cuts.phi.value);
    const bool whole = high - low >= static_cast<std::int32_t>(2 * halfTurn - unitsPerBin);
    const Index lowBin = binOf(0, whole ? -halfTurn : wrapAzimuth(low));
    const Index highBin = binOf(0, whole ? halfTurn - 1 : wrapAzimuth(high));
    // A window across φ = ±π has two parts: from the layer's start, and to its end.
    const int parts = lowBin <= highBin ? 1 : 2;
    for (int part = 0; part < parts; ++part)
        visit(part == parts - 1 ? lowBin : 0, part == 0 ? highBin + 1 : binsPerLayer);
}

/// Calls search(cuts) with a copy of a pair's cuts, which stays in registers. Its switches are constants there, so each
/// kind of pair gets a loop with only its own cuts.
template <class Search>
TL_HOST_DEVICE void withOwnLoop(const PairCuts& shared, const Search& search) {
    const auto as = [&](auto isPlain, auto hasSizeMismatch) {
        PairCuts cuts = shared;
        cuts.sizeMismatch.waived = !hasSizeMismatch;
        cuts.hasWindows = !isPlain; // its limits are waived where it has none
        cuts.earlierListing = isPlain ? noIndex : cuts.earlierListing;
        search(cuts);
    };
    constexpr std::true_type yes;
    constexpr std::false_type no;
    if (!shared.hasWindows && shared.earlierListing == noIndex)
        shared.sizeMismatch.waived ? as(yes, no) : as(yes, yes);
    else
        shared.sizeMismatch.waived ? as(no, no) : as(no, yes);
}

/// Searches inward from each hit. So the cells that end on a hit are adjacent, which is all the index that links and
/// the fishbone need.
struct FindCells {
    static constexpr Index teamWidth = 8;
    using Searchers = Team<teamWidth>;

    CellWorkspace w;

    /// Up to 32 neighbouring inner hits, of which those in `mask` make cells.
    struct Block {
        Index first;
        std::uint32_t mask;
        Index cellsBefore;
    };

    /// The members take turns to keep a block for fill(). If there are too many, it searches again.
    struct State {
        static constexpr Index maxBlocks = 24;
        Index count;
        Index blockCount;
        Block own[maxBlocks / Searchers::members];
    };

    TL_HOST_DEVICE State count(Index outer, OverflowGuard) const {
        State state;
        search(outer, state.count, state.blockCount, [&](const Block& block, Index number) {
            if (number < State::maxBlocks)
                state.own[number / Searchers::members] = block;
        });
        return state;
    }

    TL_HOST_DEVICE void fill(Index outer, const State& state, Index firstCell) const {
        if (state.blockCount > State::maxBlocks) {
            Index count = 0;
            Index blockCount = 0;
            return search(outer, count, blockCount, [&](const Block& block, Index) { store(block, outer, firstCell); });
        }
        for (Index number = Searchers::member(); number < state.blockCount; number += Searchers::members)
            store(state.own[number / Searchers::members], outer, firstCell);
    }

private:
    TL_HOST_DEVICE void store(const Block block, Index outer, Index firstCell) const {
        Index cell = firstCell + block.cellsBefore;
        forEachBit(block.mask, block.first, [&](Index inner) {
            const float innerR = w.hits.r[inner];
            const float innerZ = w.hits.z[inner];
            w.cells.inner[cell] = inner;
            w.cells.outer[cell] = outer;
            w.cells.innerR[cell] = innerR;
            w.cells.innerZ[cell] = innerZ;
            ++cell;
        });
    }

    /// One member calls keep(block, number) for each block; an empty one passes its number on to the next.
    template <class Keep>
    TL_HOST_DEVICE void search(Index outer, Index& count, Index& blockCount, const Keep& keep) const {
        const LayerCuts& layer = w.layers[w.hits.layer[outer]];
        const HitPoint point = w.hits.point(outer);
        Index cells = 0;
        Index blocks = 0;
        for (Index place = layer.firstPair; place < layer.endPair; ++place) {
            const Index pair = w.builtPairs[place];
            if (!mayEndOn(point, w.pairs[pair]))
                continue;
            const auto found = [&](Index first, std::uint32_t mask) {
                if (blocks % Searchers::members == Searchers::member())
                    keep(Block{first, mask, cells}, blocks);
                cells += countBits(mask);
                blocks += mask != 0;
            };
            withOwnLoop(w.pairs[pair], [&](const PairCuts& cuts) { searchPair(point, cuts, found); });
        }
        count = cells;
        blockCount = blocks;
    }

    template <class Found>
    TL_HOST_DEVICE void searchPair(const HitPoint& outer, const PairCuts& cuts, const Found& found) const {
        const float* sizeY = innerSizes(w);
        const auto makesCell = [&]<class At>(At hit) {
            const InnerHitOf<RealAt<At>> inner{load(w.hits.z, hit), load(w.hits.r, hit), load(w.hits.phi, hit),
                                               load(sizeY, hit)};
            return unlessListedEarlier(passesCellCuts(inner, outer, cuts), inner, outer, cuts, w.pairs);
        };
        const Index* offsets = w.bins.offsets + cuts.inner * binsPerLayer;
        forEachPartOfWindow(cuts, outer.phi, outer.phi, [&](Index firstBin, Index endBin) {
            const Index end = offsets[endBin];
            for (Index first = offsets[firstBin]; first < end; first += maskBits)
                found(first, Searchers::maskOf(first, end, makesCell));
        });
    }
};

} // namespace tracklens
