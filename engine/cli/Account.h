#pragma once

#include "engine/analysis/explain/Recovery.h"
#include "engine/cli/SampleJson.h"

namespace tracklens {

/// All that is told of one particle.
struct Account {
    const PreparedTruth& truth;
    Index particle;
    Explanation explanation;
    std::optional<Recovery> recovery;
    Score before;
    const std::vector<Finding>& findings;

    std::string id() const { return std::to_string(truth.event()->truth.particles[particle].id); }
};

/// As `explain --json` prints it.
Json objectOf(const Account& account);

} // namespace tracklens
