#pragma once

#include "engine/reco/cells/Fishbone.h"

namespace tracklens {

/// Gives the flags of Summary::ntuplets.cells.
struct CountCellUse {
    Workspace w;

    TL_HOST_DEVICE unsigned operator()(Index cell) const {
        const CellMarks marks = w.cells.marks[cell];
        const bool killed = marks.killed | marks.killedLate;
        const bool unused = (w.hits.trackCount[w.cells.inner[cell]] | w.hits.trackCount[w.cells.outer[cell]]) == 0;
        const bool hasTwin = (marks.linked != 0) & !killed & (w.cells.twinHit[cell] != noIndex);
        return (killed ? 1U : 0U) | (marks.linked ? 0U : 2U) | (unused ? 4U : 0U) | (hasTwin ? 8U : 0U);
    }
};

/// Gives the flags of Summary::ntuplets.hits.
struct CountHitUse {
    Workspace w;

    TL_HOST_DEVICE unsigned operator()(Index hit) const {
        return (w.hits.trackCount[hit] > 0 ? 1U : 0U) | (w.hits.trackCount[hit] > 1 ? 2U : 0U);
    }
};

} // namespace tracklens
