#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/ntuplets/NtupletArrays.h"

namespace tracklens {

/// Gives Summary::ntuplets.use.
struct CountUse {
    static constexpr Index teamWidth = 4;
    using Members = Team<teamWidth>;
    NtupletWorkspace w;

    TL_HOST_DEVICE void operator()(Index hit, Counts& counts) const {
        const Index uses = w.tracks.countOnHit[hit];
        counts[0] += Members::leads() && uses > 0;
        counts[1] += Members::leads() && uses > 1;
        if (uses > 0 || w.summary->cells.stored == 0)
            return;
        const Index end = w.cells.offsets[hit + 1];
        for (Index cell = w.cells.offsets[hit] + Members::member(); cell < end; cell += Members::members)
            counts[2] += w.tracks.countOnHit[w.cells.inner[cell]] == 0;
    }
};

/// The same for the CPU, in loops with no branch to mispredict.
struct CountUseInChunks {
    static constexpr Index chunkSize = 2048;
    NtupletWorkspace w;

    void operator()(Index first, Index end, Counts& counts) const {
        const Index* uses = w.tracks.countOnHit;
        Counts own{};
        for (Index hit = first; hit < end; ++hit) {
            own[0] += uses[hit] > 0;
            own[1] += uses[hit] > 1;
        }
        const Index endCell = w.summary->cells.stored == 0 ? 0 : w.cells.offsets[end];
        for (std::size_t cell = w.cells.offsets[first]; cell < endCell; ++cell)
            own[2] += (uses[w.cells.inner[cell]] | uses[w.cells.outer[cell]]) == 0;
        counts = own;
    }
};

} // namespace tracklens
