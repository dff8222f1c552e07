#include "engine/reco/Pipeline.h"

#include "engine/backend/PinnedMemory.h"
#include "engine/backend/ThreadPool.h"
#include "engine/config/PairsInUse.h"
#include "engine/config/ParameterAccess.h"
#include "engine/reco/Executor.h"
#include "engine/reco/OutOfMemory.h"
#include "engine/reco/Readout.h"
#include "engine/reco/Storage.h"

#include <chrono>
#include <format>

namespace tracklens {
namespace {

void throwIfCudaIsDemanded(BackendChoice choice, const DeviceFailure& failure) {
    if (choice == BackendChoice::Cuda)
        throw DeviceFailure(std::format("cannot use the CUDA back end: {}", failure.what()));
}

} // namespace

int threadsOf(const EngineOptions& options) {
    return options.threads > 0 ? options.threads : ThreadPool::usableThreads(0);
}

bool usesCuda(BackendChoice choice) {
    try {
        return choice != BackendChoice::Cpu && makeCudaExecutor() != nullptr;
    } catch (const DeviceFailure& failure) {
        throwIfCudaIsDemanded(choice, failure);
        return false;
    }
}

/// One back end with its memory, and what it remembers of the last run.
class CachedRunner {
public:
    CachedRunner(std::unique_ptr<Executor> executor, MemoryAccount& account)
        : m_executor(std::move(executor)), m_storage(m_executor->memory(), account) {
        m_executor->setUp(m_storage.workspace());
    }

    Result run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options) {
        adopt(event, settings, options);
        for (StageReport& report : m_reports)
            report.cached = true;
        while (m_stale) {
            if (options.stop.stop_requested())
                throw Cancelled();
            runFrom(*m_stale, options.stop);
        }
        Result result;
        Memory& memory = m_executor->memory();
        const Workspace& workspace = m_storage.workspace();
        allocatingFor(Stage::Ntuplets, [&] { readTracksAndVertices(memory, workspace, m_summary, options, result); });
        if (settings.parameters.selector.use && (options.withGraph || options.withFeatures))
            allocatingFor(Stage::Ntuplets, [&] { result.features = readFeatures(memory, workspace, m_summary); });
        if (options.withGraph && !m_graph)
            allocatingFor(Stage::Cells,
                          [&] { m_graph = std::make_shared<CellGraph>(readGraph(memory, workspace, m_summary)); });
        if (options.withGraph)
            result.graph = m_graph;
        if (settings.parameters.quality.doStats)
            result.counters = countersOf(m_summary);
        result.stages = m_reports;
        return result;
    }

private:
    void invalidate(Stage stage) { m_stale = std::min(m_stale.value_or(stage), stage); }

    void adopt(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options) {
        const bool sameDetector = m_event && m_event->detector == event->detector;
        if (!sameDetector || settings != m_settings || options.minQuality != m_minQuality) {
            CutTables tables = resolveCuts(*event->detector, settings);
            tables.cuts.minOutputQuality = options.minQuality;
            m_storage.setCuts(std::move(tables), settings.field);
            invalidate(firstAffectedStage(m_settings, settings).value_or(afterLastStage));
            m_settings = settings;
            m_minQuality = options.minQuality;
        }
        if (std::exchange(m_withSeeds, options.withSeeds) != options.withSeeds)
            invalidate(afterLastStage);
        if (event != m_event || !options.useCache)
            invalidate(Stage::Hits);
        m_event = event;
    }

    /// Leaves m_stale at the stage to run again if its output did not fit, and as it was if anything throws.
    void runFrom(Stage first, const std::stop_token& stop) {
        const Parameters& parameters = m_settings.parameters;
        Workspace& workspace = m_storage.workspace();
        if (first < Stage::Fit)
            m_graph.reset();
        if (first == Stage::Hits) {
            m_storage.prepare(*m_event, parameters.ntuplets.maxFishboneHits);
            m_executor->setInput(workspace, m_event->hits);
        }
        workspace.maxCells = parameters.cells.maxNumberOfDoublets > 0 ? parameters.cells.maxNumberOfDoublets : noIndex;
        const Plan plan{first,
                        parameters.ntuplets.lateFishbone,
                        parameters.quality.doStats,
                        parameters.fit.useRiemannFit,
                        parameters.quality.doSharedHitCut,
                        parameters.quality.tripletsNeedVertex,
                        m_withSeeds,
                        vertexPlanOf(parameters.vertex),
                        dependsOnPath(parameters.ntuplets),
                        parameters.ntuplets.earlyDuplicatesByCurvature,
                        parameters.selector.use};
        const std::vector<double> times = m_executor->run(workspace, plan, stop);
        m_summary = readSummary(m_executor->memory(), workspace);
        for (std::size_t stage = static_cast<std::size_t>(first), k = 0; stage < stageCount; ++stage, ++k)
            m_reports[stage] = {countOf(m_summary, allStages[stage]), times[k + 1] - times[k], false};
        // tripletsNeedVertex changes this count even where Quality is cached.
        m_reports[static_cast<std::size_t>(Stage::Quality)].count = countOf(m_summary, Stage::Quality);
        m_stale = m_storage.growAfter(m_summary);
    }

    std::unique_ptr<Executor> m_executor;
    Storage m_storage;
    std::shared_ptr<const Event> m_event;
    Settings m_settings;
    Quality m_minQuality = Quality::Bad;
    bool m_withSeeds = false;
    std::optional<Stage> m_stale; ///< the first stage whose output does not match the members above
    Summary m_summary{};
    std::array<StageReport, stageCount> m_reports;
    std::shared_ptr<const CellGraph> m_graph;
};

class Pipeline::Implementation {
public:
    explicit Implementation(const EngineOptions& options)
        : m_options(options), m_triesCuda(options.backend != BackendChoice::Cpu) {
        try {
            start();
        } catch (const DeviceFailure& failure) {
            fallBack(failure);
        }
    }

    Result run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options) {
        try {
            return runWithinBudget(event, settings, options);
        } catch (const DeviceFailure& failure) {
            fallBack(failure);
        }
        return runWithinBudget(event, settings, options);
    }

    const BackendInfo& info() const { return m_info; }
    std::size_t budget() const { return m_account->limit(); }
    std::size_t peakBytes() const { return std::max(m_peakOnGpu, m_account->peak()); }

private:
    std::unique_ptr<Executor> makeExecutor() {
        return m_triesCuda ? makeCudaExecutor() : makeCpuExecutor(m_options.threads, &*m_account);
    }

    void start() {
        const auto release = [this] { m_runner.reset(); };
        if (m_triesCuda) {
            m_firstExecutor = makeExecutor();
            const auto measure = [&] { return FreeMemory{m_firstExecutor->memory().freeBytes(), "on the GPU"}; };
            m_account.emplace(MemoryAccount::Place::Device, measure, m_options.memoryBudget, release);
        } else {
            m_account.emplace(
                MemoryAccount::Place::Host, [] { return freeHostMemory(); }, m_options.memoryBudget, release);
            m_firstExecutor = makeExecutor();
        }
        m_info.name = m_triesCuda ? "cuda" : "cpu";
        m_info.device = m_firstExecutor->device();
    }

    /// Under Auto, a GPU that fails is replaced by the CPU.
    void fallBack(const DeviceFailure& failure) {
        throwIfCudaIsDemanded(m_options.backend, failure);
        m_triesCuda = false;
        m_info.note = failure.what();
        m_peakOnGpu = m_account ? m_account->peak() : 0;
        start();
    }

    /// If memory runs out, the event runs again alone, with nothing kept from earlier runs of any pipeline. So whether
    /// it fits does not depend on what else the process does.
    Result runWithinBudget(const std::shared_ptr<const Event>& event, const Settings& settings,
                           const RunOptions& options) {
        for (bool alone = false;; alone = true) {
            const MemoryAccount::Turn turn(*m_account, alone, options.stop);
            try {
                if (!m_runner)
                    m_runner.emplace(m_firstExecutor ? std::move(m_firstExecutor) : makeExecutor(), *m_account);
                return m_runner->run(event, settings, options);
            } catch (const DeviceFailure&) {
                m_runner.reset();
                throw;
            } catch (const std::bad_alloc& failure) {
                m_runner.reset();
                if (alone)
                    refuse(failure);
            }
        }
    }

    [[noreturn]] void refuse(const std::bad_alloc& failure) const {
        // Before the first stage, the tables of the detector and the field are set up.
        const auto* known = dynamic_cast<const OutOfMemory*>(&failure);
        const Stage stage = known ? known->stage : Stage::Hits;
        const std::string cause = dynamic_cast<const OverBudget*>(&failure) || (known && known->overBudget)
                                      ? m_account->describeLimit() + " is used up"
                                      : std::format("there is no more memory {}", freeHostMemory().place);
        throw BudgetExceeded(
            stage, std::format("{}: {}. {}, or raise that limit.", stageName(stage), cause, adviceFor(stage)));
    }

    EngineOptions m_options;
    bool m_triesCuda;
    BackendInfo m_info;
    std::size_t m_peakOnGpu = 0;               ///< before it failed
    std::unique_ptr<Executor> m_firstExecutor; ///< until the first run
    std::optional<CachedRunner> m_runner;      ///< between turns, another pipeline may release it
    std::optional<MemoryAccount> m_account;    ///< the last member, since its destructor releases the runner
};

Pipeline::Pipeline(const EngineOptions& options) : m_implementation(std::make_unique<Implementation>(options)) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

Result Pipeline::run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options) {
    if (!event || !event->detector)
        throw Error("there is no event with a detector to reconstruct");
    const auto start = std::chrono::steady_clock::now();
    Result result = m_implementation->run(event, settings, options);
    result.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return result;
}

const BackendInfo& Pipeline::backend() const {
    return m_implementation->info();
}

std::pmr::memory_resource* Pipeline::hitMemory() const {
    return backend().name == "cuda" ? pinnedMemory() : std::pmr::get_default_resource();
}

std::size_t Pipeline::memoryBudget() const {
    return m_implementation->budget();
}

std::size_t Pipeline::peakMemory() const {
    return m_implementation->peakBytes();
}

} // namespace tracklens
