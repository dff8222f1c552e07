#pragma once

#include "engine/analysis/explain/Explainer.h"
#include "engine/reco/Pipeline.h"

namespace tracklens {

struct Recovery {
    std::vector<Change> changes;
    /// A run under the changes found the particle. If not, they only pass the cuts that lose it now.
    bool confirmed = false;
    std::shared_ptr<const Result> result; ///< under the changes; null if that run passed the memory budget
};

/// Searches for a small change of the parameters under which the hits become a track. It loosens the cuts that they
/// fail, runs `pipeline` again, and goes on with whatever stops them next. Where loosening does not help, it takes
/// the other remedy that does the least harm by `truth`, or without it alters the fewest tracks. Nothing if the hits
/// are found already or no change is in sight. Throws Cancelled.
std::optional<Recovery> findRecovery(const Explainer& explainer, std::span<const Index> hits, Pipeline& pipeline,
                                     const PreparedTruth* truth, const std::stop_token& stop = {});

/// What a change does to one event, such as "+3 particles, +12 fakes".
std::string costText(const Score& before, const Score& after);

} // namespace tracklens
