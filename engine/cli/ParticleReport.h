#pragma once

#include "engine/analysis/explain/Recovery.h"
#include "engine/cli/SampleJson.h"

namespace tracklens {

/// What `explain` reports of one particle.
struct ParticleReport {
    const PreparedTruth& truth;
    Index particle;
    Explanation explanation;
    std::optional<Recovery> recovery;
    Score before; ///< of the event, without the recovery
    const std::vector<Finding>& findings;

    std::string id() const { return std::to_string(truth.event()->truth.particles[particle].id); }
};

/// As `explain --json` prints it.
Json toJson(const ParticleReport& report);

} // namespace tracklens
