#include "engine/reco/Pipeline.h"

#include "engine/backend/PinnedMemory.h"
#include "engine/config/ParameterAccess.h"
#include "engine/reco/Executor.h"
#include "engine/reco/Readout.h"
#include "engine/reco/Storage.h"

#include <chrono>
#include <format>

namespace tracklens {
namespace {

/// One back end with its memory, and what it remembers of the last run.
class CachedRunner {
public:
    CachedRunner(std::unique_ptr<Executor> executor, std::size_t budget)
        : m_executor(std::move(executor)), m_storage(m_executor->memory(), budget) {}

    std::string device() const { return m_executor->device(); }
    std::size_t budget() const { return m_storage.budget(); }
    std::size_t peakBytes() const { return m_storage.peakBytes(); }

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
        readTracksAndVertices(memory, m_storage.workspace(), m_summary, options, result);
        if (options.withGraph && !m_graph)
            m_graph = std::make_shared<CellGraph>(readGraph(memory, m_storage.workspace(), m_summary));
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
            // The last stage also packs the output.
            invalidate(firstAffectedStage(m_settings, settings).value_or(Stage::Vertices));
            m_settings = settings;
            m_minQuality = options.minQuality;
        }
        if (std::exchange(m_withSeeds, options.withSeeds) != options.withSeeds)
            invalidate(Stage::Vertices);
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
            m_storage.prepare(*m_event);
            m_executor->setInput(workspace, m_event->hits);
        }
        workspace.maxCells = parameters.cells.maxNumberOfDoublets > 0 ? parameters.cells.maxNumberOfDoublets : noIndex;
        const Plan plan{first,
                        parameters.ntuplets.lateFishbone,
                        parameters.quality.doStats,
                        parameters.fit.useRiemannFit,
                        parameters.quality.doSharedHitCut,
                        parameters.quality.tripletsNeedVertex,
                        m_withSeeds};
        const std::vector<double> times = m_executor->run(workspace, plan, stop);
        m_summary = readSummary(m_executor->memory(), workspace);
        for (std::size_t k = 1; k < times.size(); ++k) {
            const std::size_t stage = static_cast<std::size_t>(first) + k - 1;
            m_reports[stage] = {countOf(m_summary, allStages[stage]), times[k] - times[k - 1], false};
        }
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

} // namespace

class Pipeline::Implementation {
public:
    explicit Implementation(const EngineOptions& options)
        : m_options(options), m_triesCuda(options.backend != BackendChoice::Cpu) {
        withRunner([](CachedRunner&) {});
    }

    /// A runner whose memory or device failed is replaced; under Auto a GPU is replaced by the CPU at once.
    template <class Work>
    void withRunner(const Work& work) {
        try {
            if (!m_runner)
                start();
            work(*m_runner);
            m_peakBytes = std::max(m_peakBytes, m_runner->peakBytes());
        } catch (const DeviceFailure& failure) {
            m_runner.reset();
            if (m_options.backend == BackendChoice::Cuda)
                throw DeviceFailure(std::format("cannot use the CUDA back end: {}", failure.what()));
            m_triesCuda = false;
            m_info.note = failure.what();
            withRunner(work);
        } catch (const std::bad_alloc&) {
            m_runner.reset();
            throw Error("out of memory; set a smaller memory budget to learn which stage needs it");
        }
    }

    const BackendInfo& info() const { return m_info; }
    std::size_t budget() const { return m_budget; }
    std::size_t peakBytes() const { return m_peakBytes; }

private:
    void start() {
        m_runner.emplace(m_triesCuda ? makeCudaExecutor() : makeCpuExecutor(m_options.threads), m_options.memoryBudget);
        m_info.name = m_triesCuda ? "cuda" : "cpu";
        m_info.device = m_runner->device();
        m_budget = m_runner->budget();
    }

    EngineOptions m_options;
    bool m_triesCuda;
    std::optional<CachedRunner> m_runner;
    BackendInfo m_info;
    std::size_t m_budget = 0;
    std::size_t m_peakBytes = 0;
};

Pipeline::Pipeline(const EngineOptions& options) : m_implementation(std::make_unique<Implementation>(options)) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

Result Pipeline::run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options) {
    if (!event || !event->detector)
        throw Error("there is no event with a detector to reconstruct");
    const auto start = std::chrono::steady_clock::now();
    Result result;
    m_implementation->withRunner([&](CachedRunner& runner) { result = runner.run(event, settings, options); });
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
