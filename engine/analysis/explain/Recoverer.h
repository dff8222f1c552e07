#pragma once

#include "engine/analysis/explain/Recovery.h"
#include "engine/analysis/explain/Sector.h"

#include <map>

namespace tracklens {

/// Finds recoveries for many particles of one result, sharing the runs between them. In a crowded event it searches
/// within a Sector around each, and weighs remedies in one sector for all. Only the outcome is run on the whole event,
/// which confirms it and gives its cost. Where the two disagree, and in other events, it is findRecovery().
class Recoverer {
public:
    /// All three must outlive it.
    Recoverer(const Explainer& explainer, Trials& trials, const PreparedTruth* truth, std::stop_token stop = {});

    /// Recovery::result may lack the graph, and the tracks that do not count. Throws Cancelled.
    std::optional<Recovery> find(std::span<const Index> hits);

private:
    /// False if the sector is no guide to the whole event.
    bool searchSector(std::span<const Index> hits, std::optional<Recovery>& recovery);
    double harmInSample(const std::vector<Change>& changes);
    std::shared_ptr<const Result> runWhole(const std::vector<Change>& changes);
    Settings settingsWith(const std::vector<Change>& changes) const;

    const Explainer& m_explainer;
    Trials& m_trials;
    const PreparedTruth* m_truth;
    std::stop_token m_stop;
    Pipeline m_sectorPipeline{{BackendChoice::Cpu, 1}};
    Pipeline m_samplePipeline{{BackendChoice::Cpu, 1}};
    std::optional<Sector> m_sample;
    std::optional<PreparedTruth> m_sampleTruth;
    std::shared_ptr<const Result> m_sampleBefore;
    std::map<std::string, double> m_harms; ///< by the text of the changes
    RecentResults m_wholeResults{256};
};

} // namespace tracklens
