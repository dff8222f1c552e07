#pragma once

// From the workspace after a run to a Result.

#include "engine/backend/Memory.h"
#include "engine/model/Result.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

Summary readSummary(Memory& memory, const Workspace& workspace);
void readTracksAndVertices(Memory& memory, const Workspace& workspace, const Summary& summary, bool withCells,
                           Result& result);
CellGraph readGraph(Memory& memory, const Workspace& workspace, const Summary& summary);
Counters countersOf(const Summary& summary);
std::uint64_t countOf(const Summary& summary, Stage stage);

} // namespace tracklens
