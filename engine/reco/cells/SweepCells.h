#pragma once

#include "engine/backend/Scratch.h"
#include "engine/reco/cells/FindCells.h"

#include <numeric>
#include <span>

namespace tracklens {

/// The CPU's way to the cells of FindCells, in the same order. Neighbouring hits search much the same inner hits, so
/// a chunk first lists, for each layer pair, those that pass the cuts on the inner hit alone.
class SweepCells {
public:
    static constexpr Index chunkSize = 512;

    explicit SweepCells(const CellWorkspace& workspace) : m_w(workspace) {}

    std::uint64_t count(Index first, Index end, OverflowGuard guard) const {
        Lists& lists = listsOfThread();
        lists.candidateCount = 0;
        Index reported = 0;
        Index cells = 0;
        for (Index outer = first; outer < end;) {
            const Index layer = m_w.hits.layer[outer];
            const Index endOfLayer = lesser(end, firstHitOn(layer + 1));
            listCandidates(m_w.layers[layer], outer, endOfLayer, lists);
            for (; outer < endOfLayer; ++outer) {
                cells = search(outer, lists, cells);
                lists.cellsThrough[outer - first] = cells;
                constexpr Index many = 1 << 16;
                if (cells - reported > many && !guard.admits(cells - std::exchange(reported, cells)))
                    return cells;
            }
        }
        return cells;
    }

    void fill(Index first, Index end, Index firstCell) const {
        const Lists& lists = listsOfThread();
        const Index* found = lists.found.data();
        const Index* hits = lists.hit.data();
        const float* r = lists.r.data();
        const float* z = lists.z.data();
        const CellArrays cells = m_w.cells;
        const std::size_t count = lists.cellsThrough[end - 1 - first];
        for (std::size_t k = 0; k < count; ++k) {
            cells.inner[firstCell + k] = hits[found[k]];
            cells.innerR[firstCell + k] = r[found[k]];
            cells.innerZ[firstCell + k] = z[found[k]];
        }
        // Sixteen at a time, which for most hits is once. The next hit overwrites what is too much.
        const std::size_t endCell = firstCell + count;
        std::size_t cell = firstCell;
        for (Index outer = first; outer < end; ++outer) {
            cells.offsets[outer] = cell;
            const std::size_t endOfHit = firstCell + lists.cellsThrough[outer - first];
            const Ints eight = Ints{} + static_cast<std::int32_t>(outer);
            for (const std::array sixteen{eight, eight}; cell < endOfHit && cell + 16 <= endCell; cell += 16)
                std::memcpy(cells.outer + cell, &sixteen, sizeof sixteen);
            for (; cell < endOfHit; ++cell)
                cells.outer[cell] = outer;
            cell = endOfHit;
        }
    }

private:
    struct Pair {
        const PairCuts* cuts;
        /// For each bin of the inner layer that the chunk searches, and the one after: its first candidate.
        std::array<Index, binsPerLayer + 1> offsets;
    };

    struct Lists {
        // The candidates for the inner hit.
        Index candidateCount = 0;
        Scratch<Index> hit;
        Scratch<float> r, z, phi, sizeY;

        Scratch<Pair> pairs; ///< into the layer in hand
        Index pairCount = 0;

        Scratch<Index> found; ///< each cell's candidate
        std::array<Index, chunkSize> cellsThrough;
    };

    static Lists& listsOfThread() { return ScratchSpace::current->get<Lists>(); }

    Index firstHitOn(Index layer) const { return m_w.bins.offsets[layer * binsPerLayer]; }

    void listCandidates(const LayerCuts& layer, Index firstOuter, Index endOuter, Lists& lists) const {
        lists.pairCount = layer.endPair - layer.firstPair;
        Pair* pairs = lists.pairs.withRoomFor(lists.pairCount);
        for (Index k = 0; k < lists.pairCount; ++k) {
            Pair& pair = pairs[k];
            pair.cuts = m_w.pairs + m_w.builtPairs[layer.firstPair + k];
            forEachPartOfWindow(*pair.cuts, m_w.hits.phi[firstOuter], m_w.hits.phi[endOuter - 1],
                                [&](Index firstBin, Index endBin) { listBins(pair, firstBin, endBin, lists); });
        }
    }

    void listBins(Pair& pair, Index firstBin, Index endBin, Lists& lists) const {
        const HitArrays hits = m_w.hits;
        const float* sizeY = innerSizes(m_w);
        const Index* hitOffsets = m_w.bins.offsets + pair.cuts->inner * binsPerLayer;
        const Index first = hitOffsets[firstBin];
        const Index end = hitOffsets[endBin];
        const Index room = lists.candidateCount + (end - first) + floatLanes;

        Index* const listed = lists.hit.withRoomFor(room);
        const PairCuts cuts = *pair.cuts;
        const Index* next = appendPassing(listed + lists.candidateCount, first, end, [&](EightFrom hit) {
            AllPassOf<Floats> all;
            visitInnerZCuts(load(hits.z, hit), cuts, all);
            visitInnerRCuts(load(hits.r, hit), cuts, all);
            visitClusterLengthCut(load(sizeY, hit), cuts, all);
            return all.passed;
        });

        float* r = lists.r.withRoomFor(room);
        float* z = lists.z.withRoomFor(room);
        float* phi = lists.phi.withRoomFor(room);
        float* size = lists.sizeY.withRoomFor(room);
        Index* offsets = pair.offsets.data();
        std::fill(offsets + firstBin, offsets + endBin + 1, 0);
        offsets[firstBin] = std::exchange(lists.candidateCount, next - listed);
        for (const Index* hit = listed + offsets[firstBin]; hit != next; ++hit) {
            r[hit - listed] = hits.r[*hit];
            z[hit - listed] = hits.z[*hit];
            phi[hit - listed] = hits.phi[*hit];
            size[hit - listed] = sizeY[*hit];
            ++offsets[binOf(0, static_cast<std::int32_t>(hits.phi[*hit])) + 1];
        }
        std::partial_sum(offsets + firstBin, offsets + endBin + 1, offsets + firstBin);
    }

    /// Adds the cells of one hit to the `cells` that were found before, and returns how many there are then.
    Index search(Index hit, Lists& lists, Index cells) const {
        const HitPoint outer = m_w.hits.point(hit);
        Index* const found = lists.found.withRoomFor(std::size_t{cells} + lists.candidateCount + floatLanes);
        Index* next = found + cells;
        for (const Pair& pair : std::span(lists.pairs.data(), lists.pairCount)) {
            if (!mayEndOn(outer, *pair.cuts))
                continue;
            forEachPartOfWindow(*pair.cuts, outer.phi, outer.phi, [&](Index firstBin, Index endBin) {
                const Index first = pair.offsets[firstBin];
                const Index end = pair.offsets[endBin];
                if (first == end)
                    return;
                withOwnLoop(*pair.cuts,
                            [&](const PairCuts& cuts) { next = test(outer, cuts, lists, first, end, next); });
            });
        }
        return next - found;
    }

    Index* test(const HitPoint& outer, const PairCuts& cuts, const Lists& lists, Index first, Index end,
                Index* found) const {
        const float* r = lists.r.data();
        const float* z = lists.z.data();
        const float* phi = lists.phi.data();
        const float* sizeY = lists.sizeY.data();
        return appendPassing(found, first, end, [&](EightFrom at) {
            const InnerHitOf<Floats> inner{load(z, at), load(r, at), load(phi, at), load(sizeY, at)};
            AllPassOf<Floats> all;
            visitTwoHitCuts(inner, outer, cuts, all);
            if (!cuts.sizeMismatch.waived)
                visitSizeMismatchCut(inner, outer, cuts, all);
            return unlessListedEarlier(all.passed, inner, outer, cuts, m_w.pairs);
        });
    }

    CellWorkspace m_w;
};

} // namespace tracklens
