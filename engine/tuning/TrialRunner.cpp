#include "engine/tuning/TrialRunner.h"

#include "engine/backend/ThreadPool.h"
#include "engine/io/text/Strings.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <mutex>
#include <numeric>

namespace tracklens {
namespace {

/// Beyond this, events take turns on a pipeline, which costs each one full run per batch.
constexpr std::size_t maxLanes = 32;

/// 16 KiB a hit is ample for usual cuts, and lets hopelessly loose ones fail fast.
std::size_t defaultBudget(const EventList& events) {
    std::size_t hits = 8192;
    for (const auto& event : events)
        hits = std::max(hits, event->hits.size());
    return hits * 16384;
}

double threadMilliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
}

std::vector<std::size_t> indices(std::size_t count) {
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

} // namespace

struct TrialRunner::Batch {
    std::vector<Settings> settings;
    std::vector<std::size_t> order;
    std::stop_token stop;
    std::mutex mutex; ///< guards all below
    std::vector<Measurement> sums;
    std::exception_ptr error;
};

void validate(const EventList& events) {
    if (events.empty())
        throw Error("there is no event to measure the cuts on");
    for (const auto& event : events) {
        if (!event->hasTruth())
            throw Error(concat(event->name, " has no truth, so efficiency and fakes cannot be measured on it"));
        if (event->detector != events.front()->detector)
            throw Error(concat(events.front()->name, " and ", event->name, " are of different detectors"));
    }
}

TrialRunner::TrialRunner(Testbed testbed, std::vector<VariedCut> cuts)
    : m_testbed(std::move(testbed)), m_cuts(std::move(cuts)) {
    const EventList& events = m_testbed.events;
    validate(events);
    validate(m_cuts);
    for (const auto& event : events)
        m_truths.emplace_back(event, m_testbed.settings.beamSpot, m_testbed.selection);
    // No figure needs the counters.
    m_testbed.settings.parameters.quality.doStats = false;

    const EngineOptions& engine = m_testbed.engine;
    m_threads = threadsOf(engine);
    // A thread mostly waits for the GPU, which needs many events in flight.
    if (engine.threads == 0 && usesCuda(engine.backend))
        m_threads = std::max(m_threads, std::min(2 * m_threads, maxLanes));
    const std::size_t groups = std::min(events.size(), std::max(maxLanes, m_threads));
    m_slices = std::max<std::size_t>(std::min(m_threads, maxLanes) / groups, 1);
    const std::size_t budget = engine.memoryBudget > 0 ? engine.memoryBudget : defaultBudget(events);
    for (std::size_t slice = 0; slice < m_slices; ++slice) {
        for (std::size_t group = 0; group < groups; ++group) {
            m_lanes.push_back({Pipeline({engine.backend, 1, budget}), {}, slice});
            for (std::size_t event = group; event < events.size(); event += groups)
                m_lanes.back().events.push_back(event);
        }
    }
    // Without the cache every trial uploads the hits, which is quicker from where the back end wants them.
    for (auto& event : m_testbed.events) {
        if (m_testbed.useCache || backend().name != "cuda")
            break;
        event = std::make_shared<Event>(Event{event->name,
                                              event->detector,
                                              event->modules,
                                              {event->hits, m_lanes.front().pipeline.hitMemory()},
                                              {},
                                              {},
                                              {}});
    }
    // Large events go first, so that no thread is left alone with one at the end.
    std::ranges::stable_sort(m_lanes, std::greater{},
                             [&](const Lane& lane) { return events[lane.events.front()]->hits.size(); });
}

Result TrialRunner::Lane::run(const std::shared_ptr<const Event>& event, const Settings& settings,
                              const RunOptions& options) {
    const double before = threadMilliseconds();
    Result result = pipeline.run(event, settings, options);
    // The stages' clocks go on while this thread waits for a core, which is no fault of the cuts.
    const double working =
        pipeline.backend().name == "cpu" ? std::min(1.0, (threadMilliseconds() - before) / result.milliseconds) : 1;
    for (std::size_t stage = 0; stage < stageCount; ++stage) {
        if (!result.stages[stage].cached || times[stage] == 0)
            times[stage] = working * result.stages[stage].milliseconds;
    }
    return result;
}

void TrialRunner::run(Lane& lane, Batch& batch) const {
    const RunOptions options{m_testbed.selection.match.minQuality, false, m_testbed.useCache, batch.stop};
    const std::size_t count = batch.order.size();
    for (const std::size_t event : lane.events) {
        for (std::size_t k = count * lane.slice / m_slices; k < count * (lane.slice + 1) / m_slices; ++k) {
            const std::size_t trial = batch.order[k];
            Measurement& sum = batch.sums[trial];
            if (const std::lock_guard lock(batch.mutex); sum.failed() || batch.error)
                continue;
            if (batch.stop.stop_requested())
                throw Cancelled();
            try {
                const Result result = lane.run(m_testbed.events[event], batch.settings[trial], options);
                const Score score = m_truths[event].score(result);
                const std::lock_guard lock(batch.mutex);
                sum.score += score;
                sum.milliseconds += std::reduce(lane.times.begin(), lane.times.end()) / m_truths.size();
            } catch (const BudgetExceeded& error) {
                const std::lock_guard lock(batch.mutex);
                sum.failure = error.what();
            }
        }
    }
}

std::vector<Measurement> TrialRunner::measure(std::span<const CutValues> trials, const std::stop_token& stop) {
    Batch batch;
    batch.order = cacheOrder(m_cuts, trials);
    batch.stop = stop;
    batch.sums.resize(trials.size());
    const Settings& start = m_testbed.settings;
    for (const CutValues& values : trials)
        batch.settings.push_back({withValues(start.parameters, m_cuts, values), start.field, start.beamSpot});

    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        try {
            for (std::size_t lane = next++; lane < m_lanes.size(); lane = next++)
                run(m_lanes[lane], batch);
        } catch (...) {
            const std::lock_guard lock(batch.mutex);
            batch.error = std::current_exception();
        }
    };
    runOnThreads(std::min(m_threads, m_lanes.size()), work);
    if (batch.error)
        std::rethrow_exception(batch.error);
    for (Measurement& sum : batch.sums) {
        if (sum.failed())
            sum = {{}, 0, sum.failure};
    }
    return std::move(batch.sums);
}

std::vector<std::size_t> cacheOrder(std::span<const VariedCut> cuts, std::span<const CutValues> trials) {
    std::vector<std::size_t> byStage = indices(cuts.size());
    std::ranges::stable_sort(byStage, {}, [&](std::size_t cut) { return cuts[cut].spec->firstStage; });
    std::vector<std::size_t> order = indices(trials.size());
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        if (trials[a].empty() || trials[b].empty())
            return trials[a].size() < trials[b].size();
        for (const std::size_t cut : byStage) {
            if (trials[a][cut] != trials[b][cut])
                return trials[a][cut] < trials[b][cut];
        }
        return false;
    });
    return order;
}

} // namespace tracklens
