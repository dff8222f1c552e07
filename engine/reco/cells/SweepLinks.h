#pragma once

#include "engine/reco/cells/FindLinks.h"

#include <algorithm>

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

        std::array<Aligned, chunkSize> aligned;
        Aligned* endOfAligned = aligned.data();
        Index* endOfCrowded = cells.data();
        for (const Index* cell = cells.data(); cell != endOfCells; ++cell) {
            const LinkSearch search(w, *cell);
            if (search.end - search.first > maskBits) {
                *endOfCrowded++ = *cell;
                continue;
            }
            const auto isAligned = [&](EightFrom inner) { return search.isAligned(inner); };
            *endOfAligned = {*cell, Solo::maskOf(search.first, search.end, isAligned)};
            endOfAligned += endOfAligned->mask != 0;
        }

        std::for_each(aligned.data(), endOfAligned,
                      [&](Aligned cell) { __builtin_prefetch(w.links.record + cell.cell, 1); });
        std::for_each(aligned.data(), endOfAligned, [&](Aligned cell) { noteLinks(cell); });
        std::uint64_t unreported = 0;
        std::for_each(cells.data(), endOfCrowded, [&](Index cell) {
            test(cell);
            const Index links = w.links.linkedInward[cell] ? w.links.record[cell].links.count : 0;
            unreported += links <= TestLinks::many ? links : 0;
        });
        if (unreported > TestLinks::many)
            test.guard.admits(unreported);
    }

private:
    /// Which of the cells that end on its inner hit line up with a cell in r–z.
    struct Aligned {
        Index cell;
        std::uint32_t mask;
    };

    void noteLinks(Aligned aligned) const {
        const LinkSearch search(test.w, aligned.cell);
        FoundLinks found;
        forEachBit(aligned.mask, search.first, [&](Index inner) {
            if (search.makesCircle(inner))
                found.add(inner);
        });
        test.note(aligned.cell, found);
    }
};

} // namespace tracklens
