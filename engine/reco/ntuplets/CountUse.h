#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

/// Gives Summary::ntuplets.use.
struct CountUse {
    static constexpr Index teamWidth = 4;
    using Members = Team<teamWidth>;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index hit, Counts& counts) const {
        const Index uses = w.hits.trackCount[hit];
        counts[0] += Members::leads() && uses > 0;
        counts[1] += Members::leads() && uses > 1;
        if (uses > 0 || w.summary->cells.stored == 0)
            return;
        const Index end = w.hits.cellOffsets[hit + 1];
        for (Index cell = w.hits.cellOffsets[hit] + Members::member(); cell < end; cell += Members::members)
            counts[2] += w.hits.trackCount[w.cells.inner[cell]] == 0;
    }
};

} // namespace tracklens
