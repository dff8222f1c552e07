#include "engine/cli/Benchmark.h"

#include "engine/backend/MemoryBudget.h"
#include "engine/model/Median.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <numeric>

namespace tracklens {
namespace {

using Clock = std::chrono::steady_clock;

const RunOptions fullRun{.minQuality = Quality::HighPurity, .useCache = false};

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Twice, since the first pass still grows the arrays.
void warmUp(Pipeline& pipeline, const std::vector<BenchmarkCase>& cases) {
    for (std::size_t k = 0; k < 2 * cases.size(); ++k)
        pipeline.run(cases[k % cases.size()].event, cases[k % cases.size()].settings, fullRun);
}

void measureLatency(Pipeline& pipeline, const std::vector<BenchmarkCase>& cases, double seconds,
                    BenchmarkReport& report) {
    std::vector<double> totals;
    std::array<std::vector<double>, stageCount> stageTimes;
    for (const auto start = Clock::now(); totals.empty() || secondsSince(start) < seconds;) {
        for (const auto& [event, settings] : cases) {
            const Result result = pipeline.run(event, settings, fullRun);
            totals.push_back(result.milliseconds);
            for (std::size_t stage = 0; stage < stageCount; ++stage) {
                stageTimes[stage].push_back(result.stages[stage].milliseconds);
                report.stageCounts[stage] += result.stages[stage].count;
            }
        }
    }
    report.latency = medianOf(totals);
    report.meanLatency = std::reduce(totals.begin(), totals.end()) / totals.size();
    for (std::size_t stage = 0; stage < stageCount; ++stage) {
        report.stageTimes[stage] = medianOf(stageTimes[stage]);
        report.stageCounts[stage] /= totals.size();
    }
}

/// `cutOf` picks a cut, which goes back and forth by 1 %.
double measureRerun(Pipeline& pipeline, const std::vector<BenchmarkCase>& cases, double& (*cutOf)(Parameters&)) {
    std::vector<double> times;
    for (const auto& [event, settings] : cases) {
        Settings changed = settings;
        double& cut = cutOf(changed.parameters);
        cut *= cut > 1 ? 0.99 : 1.01;
        pipeline.run(event, settings, fullRun);
        for (int round = 0; round < 5; ++round)
            times.push_back(pipeline.run(event, round % 2 ? settings : changed, {fullRun.minQuality}).milliseconds);
    }
    return medianOf(times);
}

double measureThroughput(const std::vector<BenchmarkCase>& cases, BenchmarkOptions options) {
    options.engine.threads = 1;
    std::vector<Pipeline> pipelines;
    for (int k = 0; k < options.workers; ++k)
        warmUp(pipelines.emplace_back(options.engine), cases);
    std::atomic<std::size_t> started = 0;
    const auto start = Clock::now();
    const auto work = [&](Pipeline& pipeline) {
        while (started < cases.size() || secondsSince(start) < options.seconds) {
            const BenchmarkCase& next = cases[started++ % cases.size()];
            pipeline.run(next.event, next.settings, fullRun);
        }
    };
    std::vector<std::future<void>> workers;
    workers.reserve(pipelines.size());
    for (Pipeline& pipeline : pipelines)
        workers.push_back(std::async(std::launch::async, work, std::ref(pipeline)));
    for (std::future<void>& worker : workers)
        worker.get();
    return started / secondsSince(start);
}

} // namespace

BenchmarkReport runBenchmark(const std::vector<BenchmarkCase>& cases, const BenchmarkOptions& options) {
    setProcessMemoryBudget(options.engine.memoryBudget);
    BenchmarkReport report;
    {
        Pipeline pipeline(options.engine);
        warmUp(pipeline, cases);
        measureLatency(pipeline, cases, options.seconds, report);
        report.qualityRerun =
            measureRerun(pipeline, cases, [](Parameters& p) -> double& { return p.quality.chi2Scale; });
        report.vertexRerun = measureRerun(pipeline, cases, [](Parameters& p) -> double& { return p.vertex.eps; });
        report.backend = pipeline.backend();
        report.peakMemory = pipeline.peakMemory();
    }
    constexpr int streamsThatFillAGpu = 32;
    const int threads = threadsOf(options.engine);
    BenchmarkOptions parallel = options;
    if (parallel.workers == 0)
        parallel.workers = report.backend.name == "cuda" ? std::min(2 * threads, streamsThatFillAGpu) : threads;
    report.workers = parallel.workers;
    report.eventsPerSecond = measureThroughput(cases, parallel);
    return report;
}

} // namespace tracklens
