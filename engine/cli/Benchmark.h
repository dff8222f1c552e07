#pragma once

#include "engine/reco/Pipeline.h"

namespace tracklens {

struct BenchmarkCase {
    std::shared_ptr<const Event> event;
    Settings settings;
};

struct BenchmarkOptions {
    EngineOptions engine;
    double seconds = 1; ///< for each of the latency and the throughput
    int workers = 0;    ///< pipelines side by side for the throughput; 0 chooses
};

/// Times run from hits in host memory to highPurity tracks and vertices in host memory, warm. All are in ms.
struct BenchmarkReport {
    BackendInfo backend;
    double latency = 0; ///< the median of full runs, one event at a time
    double meanLatency = 0;
    std::array<double, stageCount> stageTimes{};  ///< medians
    std::array<double, stageCount> stageCounts{}; ///< means
    double qualityRerun = 0;                      ///< the median after a quality cut changed
    double vertexRerun = 0;
    double eventsPerSecond = 0;
    int workers = 0;
    std::size_t peakMemory = 0; ///< bytes, of one pipeline
};

BenchmarkReport runBenchmark(const std::vector<BenchmarkCase>& cases, const BenchmarkOptions& options);

} // namespace tracklens
