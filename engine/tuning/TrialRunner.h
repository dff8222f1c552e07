#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/reco/Pipeline.h"
#include "engine/tuning/Measurement.h"
#include "engine/tuning/VariedCut.h"

namespace tracklens {

using EventList = std::vector<std::shared_ptr<const Event>>;

/// What a scan or a search runs on.
struct Testbed {
    EventList events;
    Settings settings; ///< the cuts that are not varied, the field and the beam spot
    TruthSelection selection = {};
    /// `threads` is the number of workers, each on its own event; `memoryBudget` is that of one event.
    EngineOptions engine = {};
    bool useCache = true; ///< false runs every stage in every trial
};

/// Throws Error unless there are events, all with truth and of one detector.
void validate(const EventList& events);

/// One value for each varied cut. Empty stands for the starting cuts as they are.
using CutValues = std::vector<double>;

/// Measures batches of trials. Each event keeps a pipeline, and so its cached stages, from batch to batch; the events
/// are spread over threads, which on the GPU means over streams.
class TrialRunner {
public:
    /// Throws Error.
    TrialRunner(Testbed testbed, std::vector<VariedCut> cuts);

    /// In the order of `trials`. A trial that passes the memory budget fails alone. Throws Error or Cancelled.
    std::vector<Measurement> measure(std::span<const CutValues> trials, const std::stop_token& stop = {});

    const BackendInfo& backend() const { return m_lanes.front().pipeline.backend(); }

private:
    /// A pipeline with its share of the work: some events, and one of `m_slices` runs of each batch's trials.
    struct Lane {
        Pipeline pipeline;
        std::vector<std::size_t> events;
        std::size_t slice = 0;
        std::array<double, stageCount> times = {}; ///< ms, of each stage when it last ran

        Result run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options);
    };
    struct Batch;

    void run(Lane& lane, Batch& batch) const;

    Testbed m_testbed;
    std::vector<VariedCut> m_cuts;
    std::vector<PreparedTruth> m_truths;
    std::size_t m_threads;
    std::size_t m_slices;
    std::vector<Lane> m_lanes;
};

/// The indices of `trials`, such that those which agree in the cuts of the early stages are adjacent.
std::vector<std::size_t> cacheOrder(std::span<const VariedCut> cuts, std::span<const CutValues> trials);

} // namespace tracklens
