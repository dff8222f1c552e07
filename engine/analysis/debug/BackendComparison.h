#pragma once

#include "engine/analysis/debug/StageDifference.h"
#include "engine/reco/Pipeline.h"

namespace tracklens {

/// Asks for all that compareStages() looks at.
inline RunOptions everyStage(const std::stop_token& stop = {}) {
    return {.withGraph = true, .useCache = false, .stop = stop, .withSeeds = true};
}

struct BackendComparison {
    std::array<StageReport, stageCount> reference; ///< one CPU thread
    std::array<StageReport, stageCount> tested;
    std::optional<StageDifference> difference;
    std::string verdict; ///< "identical", or the difference in words
};

/// Reconstructs the event on one CPU thread, and compares that with `tested`, which the back end of that name made
/// with everyStage(). Throws as Pipeline::run() does.
BackendComparison compareWithCpu(const std::shared_ptr<const Event>& event, const Settings& settings,
                                 const Result& tested, std::string_view backend, std::size_t memoryBudget = 0,
                                 const std::stop_token& stop = {});

} // namespace tracklens
