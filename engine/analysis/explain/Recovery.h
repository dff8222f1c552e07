#pragma once

#include "engine/analysis/explain/Explainer.h"
#include "engine/analysis/explain/RecentResults.h"
#include "engine/reco/Pipeline.h"

#include <functional>

namespace tracklens {

/// Reconstructs under trial settings. It remembers the last few results, since one change recovers many particles.
class Trials {
public:
    explicit Trials(const EngineOptions& options = {}) : m_pipeline(std::make_shared<Pipeline>(options)) {}
    /// Borrows a pipeline, with its memory and its cached stages.
    explicit Trials(Pipeline& pipeline) : m_pipeline(std::shared_ptr<void>(), &pipeline) {}

    Pipeline& pipeline() { return *m_pipeline; }

    /// With the graph and the tracks of every quality. Throws as Pipeline::run.
    std::shared_ptr<const Result> run(const std::shared_ptr<const Event>& event, const Settings& settings,
                                      const std::stop_token& stop = {});

private:
    std::shared_ptr<Pipeline> m_pipeline;
    std::shared_ptr<const Event> m_event;
    RecentResults m_recent{8};
};

struct Recovery {
    std::vector<Change> changes;
    /// A run under the changes found the particle. If not, they only pass the cuts that lose it now.
    bool confirmed = false;
    std::shared_ptr<const Result> result; ///< under the changes; null if that run passed the memory budget
};

/// Searches for a small change of the parameters under which the hits become a track. It loosens the cuts that they
/// fail, reconstructs again, and goes on with whatever stops them next. Where loosening does not help, it takes
/// the other remedy that does the least harm by `truth`, or without it alters the fewest tracks. Nothing if the hits
/// are found already or no change is in sight. Throws Cancelled.
std::optional<Recovery> findRecovery(const Explainer& explainer, std::span<const Index> hits, Trials& trials,
                                     const PreparedTruth* truth, const std::stop_token& stop = {});

/// The same search, with the runs and the harm of a remedy left to the caller. `run` may give null.
std::optional<Recovery> findRecovery(const Explainer& explainer, std::span<const Index> hits,
                                     const std::function<std::shared_ptr<const Result>(const Settings&)>& run,
                                     const std::function<double(const Recovery&)>& harmOf);

/// Fakes and lost particles by `truth`; without it, the tracks that differ from `before`.
double harmBetween(const Result& before, const Result& after, const PreparedTruth* truth, Quality minQuality);

/// What a change does to one event, such as "+3 particles, +12 fakes".
std::string costText(const Score& before, const Score& after);

} // namespace tracklens
