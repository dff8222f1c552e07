#pragma once

#include "engine/model/Stage.h"
#include "engine/reco/vertices/VertexPlan.h"

#include <compare>

namespace tracklens {

/// The choices that decide which steps a run consists of. Everything else reaches the steps through Cuts.
struct Plan {
    Stage first = Stage::Hits; ///< afterLastStage only writes the output
    bool lateFishbone = false;
    bool withCounters = false;
    bool riemannFit = false;
    bool cleanSharedHits = false;
    bool tripletsNeedVertex = false;
    bool withSeeds = false;
    VertexPlan vertices = {};
    bool pathRules = false;
    bool earlyDuplicatesByCurvature = false;
    bool useSelector = false;

    auto operator<=>(const Plan&) const = default;
};

} // namespace tracklens
