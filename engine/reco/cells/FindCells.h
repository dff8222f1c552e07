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

/// Searches inward from a hit. So the cells that end on a hit are adjacent, which is all the index that links and the
/// fishbone need. All members of the team call found(block, number) for each block that has cells.
template <class Searchers, class Found>
TL_HOST_DEVICE CellsFound searchInward(const CellWorkspace& w, Index outerHit, const Found& found) {
    const LayerCuts& layer = w.layers[w.hits.layer[outerHit]];
    const HitPoint outer = w.hits.point(outerHit);
    const float* sizeY = innerSizes(w);
    CellsFound all{};
    const auto searchPair = [&](const PairCuts& cuts) {
        const auto makesCell = [&]<class At>(At hit) {
            const InnerHitOf<RealAt<At>> inner{load(w.hits.z, hit), load(w.hits.r, hit), load(w.hits.phi, hit),
                                               load(sizeY, hit)};
            return unlessListedEarlier(passesCellCuts(inner, outer, cuts), inner, outer, cuts, w.pairs);
        };
        const Index* offsets = w.bins.offsets + cuts.inner * binsPerLayer;
        forEachPartOfWindow(cuts, outer.phi, outer.phi, [&](Index firstBin, Index endBin) {
            const Index end = offsets[endBin];
            for (Index first = offsets[firstBin]; first < end; first += maskBits) {
                const std::uint32_t mask = Searchers::maskOf(first, end, makesCell);
                if (mask != 0)
                    found(CellBlock{first, mask, all.count}, all.blockCount++);
                all.count += countBits(mask);
            }
        });
    };
    for (Index place = layer.firstPair; place < layer.endPair; ++place) {
        if (const PairCuts& cuts = w.pairs[w.builtPairs[place]]; mayEndOn(outer, cuts))
            withOwnLoop(cuts, searchPair);
    }
    return all;
}

/// Notes the cells of each hit. It is a step of its own, so that a hit whose search is quick need not wait for others.
struct SearchCells {
    static constexpr Index teamWidth = 8;
    static constexpr Index blocksPerHit = 24;
    CellWorkspace w;

    TL_HOST_DEVICE void operator()(Index outer) const {
        using Searchers = Team<teamWidth>;
        const CellsFound found = searchInward<Searchers>(w, outer, [&](const CellBlock& block, Index number) {
            if (Searchers::leads() && number < blocksPerHit)
                w.cells.blocks[outer * blocksPerHit + number] = block;
        });
        if (Searchers::leads())
            w.cells.found[outer] = found;
    }
};

/// Stores the cells that SearchCells has noted. Where they were too many for that, it searches again.
struct FindCells {
    static constexpr Index teamWidth = 8;
    using Members = Team<teamWidth>;
    CellWorkspace w;

    TL_HOST_DEVICE CellsFound count(Index outer, OverflowGuard) const { return w.cells.found[outer]; }

    /// Neighbouring members store neighbouring cells, since the GPU is slow at scattered stores.
    TL_HOST_DEVICE void fill(Index outer, CellsFound found, Index firstCell) const {
        const auto store = [&](const CellBlock& block, Index cell) {
            std::uint32_t mask = block.mask;
            for (Index skipped = block.cellsBefore; skipped < cell; ++skipped)
                mask &= mask - 1;
            const Index inner = block.first + lowestBit(mask);
            const float innerR = w.hits.r[inner];
            const float innerZ = w.hits.z[inner];
            w.cells.inner[firstCell + cell] = inner;
            w.cells.outer[firstCell + cell] = outer;
            w.cells.innerR[firstCell + cell] = innerR;
            w.cells.innerZ[firstCell + cell] = innerZ;
        };
        if (found.blockCount > SearchCells::blocksPerHit) {
            searchInward<Members>(w, outer, [&](const CellBlock& block, Index) {
                Members::share(block.cellsBefore, block.endCell(), [&](Index cell) { store(block, cell); });
            });
            return;
        }
        const CellBlock* block = w.cells.blocks + outer * SearchCells::blocksPerHit;
        Members::share(0, found.count, [&](Index cell) {
            while (block->endCell() <= cell)
                ++block;
            store(*block, cell);
        });
    }
};

} // namespace tracklens
