#pragma once

#include "engine/reco/cells/FindLinks.h"

#include <algorithm>
#include <span>

namespace tracklens {

/// The CPU's way to the notes of TestLinks. It narrows a chunk of cells down in passes whose branches do not depend on
/// what passes a cut.
struct SweepLinks {
    static constexpr Index chunkSize = 1024;

    TestLinks test;

    void operator()(Index first, Index end) const {
        if (test.guard.exceeded())
            return;
        const LinkWorkspace& w = test.w;

        // Over half of the cells start on the innermost layer, where none ends.
        const auto firstOuterHit = static_cast<std::int32_t>(w.cells.outer[0]);
        std::array<Index, chunkSize + floatLanes> cells;
        const Index* endOfCells = appendPassing(
            cells.data(), first, end, [&](EightFrom cell) { return load(w.cells.inner, cell) >= firstOuterHit; });

        Notes notes;
        std::array<Aligned, blocksAtOnce> aligned;
        Aligned* endOfAligned = aligned.data();
        for (const Index* cell = cells.data(); cell != endOfCells; ++cell) {
            const LinkSearch search(w, *cell);
            const auto isAligned = [&](EightFrom inner) { return search.isAligned(inner); };
            Index from = search.first;
            do {
                *endOfAligned = {*cell, from, Solo::maskOf(from, search.end, isAligned)};
                endOfAligned += endOfAligned->mask != 0;
                if (endOfAligned == aligned.data() + blocksAtOnce) [[unlikely]] {
                    testCircles({aligned.data(), std::exchange(endOfAligned, aligned.data())}, notes);
                    if (test.guard.exceeded())
                        return;
                }
            } while ((from += maskBits) < search.end);
        }
        testCircles({aligned.data(), endOfAligned}, notes);
        finishCell(notes);
        if (notes.unreported > TestLinks::many)
            test.guard.admits(notes.unreported);
    }

private:
    static constexpr Index blocksAtOnce = 128;

    /// Which of 32 cells from `first` on line up with a cell in r–z.
    struct Aligned {
        Index cell;
        Index first;
        std::uint32_t mask;
    };

    struct Notes {
        Index cell = noIndex; ///< in hand
        FoundLinks found;
        std::uint64_t unreported = 0;
    };

    struct FirstLayers {
        struct {
            Floats value;
        } beamDistance;
    };

    void finishCell(Notes& notes) const {
        test.note(notes.cell, notes.found);
        notes.unreported += notes.found.cells.count <= TestLinks::many ? notes.found.cells.count : 0;
        notes.found = {};
    }

    void testCircles(std::span<const Aligned> blocks, Notes& notes) const {
        const LinkWorkspace& w = test.w;
        using List = std::array<Index, blocksAtOnce * maskBits + maskBits>;
        List inner;
        List outer;
        Index* end = inner.data();
        for (const Aligned& block : blocks) {
            const Ints cell = Ints{} + static_cast<std::int32_t>(block.cell);
            for (Index shift = 0; shift < maskBits; shift += floatLanes) {
                std::memcpy(outer.data() + (end - inner.data()), &cell, sizeof cell);
                end = appendLanes(end, block.mask >> shift & 0xffU,
                                  Ints{} + static_cast<std::int32_t>(block.first + shift));
            }
        }
        const auto count = static_cast<Index>(end - inner.data());
        std::fill_n(inner.data() + count, floatLanes, 0);
        std::fill_n(outer.data() + count, floatLanes, 0);

        List links;
        const Index* endOfLinks = appendPassing(links.data(), 0, count, [&](EightFrom at) {
            const auto hitsOf = [at](const List& cells, const Index* hitOfCell) {
                return bitsAs<EightAt>(load(cells.data(), at)).map<EightAt>([&](Index cell) {
                    return hitOfCell[cell];
                });
            };
            const EightAt first = hitsOf(inner, w.cells.inner);
            const FirstLayers layers{
                {first.map<Floats>([&](Index hit) { return w.layers[w.hits.layer[hit]].beamDistance.value; })}};
            AllPassOf<Floats> all;
            visitCircleCuts(w.hits.point(first), w.hits.point(hitsOf(outer, w.cells.inner)),
                            w.hits.point(hitsOf(outer, w.cells.outer)), layers, w.cuts->links, all);
            return all.passed;
        });
        for (const Index* link = links.data(); link != endOfLinks; ++link)
            __builtin_prefetch(w.links.record + outer[*link], 1);
        for (const Index* link = links.data(); link != endOfLinks; ++link) {
            if (outer[*link] != notes.cell)
                finishCell(notes);
            notes.cell = outer[*link];
            notes.found.add(inner[*link]);
        }
    }
};

} // namespace tracklens
