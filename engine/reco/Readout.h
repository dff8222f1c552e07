#pragma once

// From the workspace after a run to a Result.

#include "engine/backend/Memory.h"
#include "engine/reco/Pipeline.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

Summary readSummary(Memory& memory, const Workspace& w);
void readTracksAndVertices(Memory& memory, const Workspace& w, const Summary& summary, const RunOptions& options,
                           Result& result);
std::vector<TrackFeatures> readFeatures(Memory& memory, const Workspace& w, const Summary& summary);
CellGraph readGraph(Memory& memory, const Workspace& w, const Summary& summary);
Counters countersOf(const Summary& summary);
std::uint64_t countOf(const Summary& summary, Stage stage);

} // namespace tracklens
