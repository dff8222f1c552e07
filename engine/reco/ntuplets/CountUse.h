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

} // namespace tracklens
