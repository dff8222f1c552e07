#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Error.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

#include <stop_token>

namespace tracklens {

enum class BackendChoice : std::uint8_t { Auto, Cpu, Cuda };

struct EngineOptions {
    BackendChoice backend = BackendChoice::Auto;
    int threads = 0;              ///< CPU threads for one event; 0 for all
    std::size_t memoryBudget = 0; ///< the most bytes for this pipeline; 0 for the process's whole budget
};

/// EngineOptions::threads, or for 0 the cores that this process may use.
int threadsOf(const EngineOptions& options);

/// Whether a pipeline would start on the GPU. Throws Error if CUDA is demanded and cannot be used.
bool usesCuda(BackendChoice choice);

struct RunOptions {
    Quality minQuality = Quality::Bad; ///< tracks below it are left out of the result
    bool withGraph = false;            ///< also return the cells and links
    bool useCache = true;              ///< false runs every stage, whatever ran before
    std::stop_token stop = {};
    bool withSeeds = false;    ///< also estimate a seed for each track
    bool withFeatures = false; ///< return the features of the score even without the graph
};

struct BackendInfo {
    std::string name;   ///< "cpu" or "cuda"
    std::string device; ///< such as "NVIDIA H100" or "8 threads"
    std::string note;   ///< why Auto does not use CUDA; else empty
};

/// A stage needs more than the memory budget or maxNumberOfDoublets allows.
class BudgetExceeded : public Error {
public:
    BudgetExceeded(Stage stage, const std::string& message) : Error(message), m_stage(stage) {}
    Stage stage() const { return m_stage; }

private:
    Stage m_stage;
};

/// Turns hits into tracks and vertices. It keeps every stage's output, and runs again from the first stage that a
/// change affects. One thread uses a pipeline at a time; several run side by side, on one memory budget.
class Pipeline {
public:
    /// Throws Error if CUDA was demanded and cannot be used.
    explicit Pipeline(const EngineOptions& options = {});
    Pipeline(Pipeline&&) noexcept;
    Pipeline& operator=(Pipeline&&) noexcept;
    ~Pipeline();

    /// The event is recognised by its address and must not change. Throws Error (settings that cannot be used),
    /// BudgetExceeded or Cancelled; the pipeline stays usable.
    Result run(const std::shared_ptr<const Event>& event, const Settings& settings, const RunOptions& options = {});

    /// May change after a run: Auto goes on with the CPU if the GPU fails.
    const BackendInfo& backend() const;

    /// Where an event's hits should lie to reach the back end soonest. It outlives the pipeline.
    std::pmr::memory_resource* hitMemory() const;

    /// In bytes: EngineOptions::memoryBudget as far as that is free, or the process's budget: half of what is free.
    std::size_t memoryBudget() const;

    /// The most working memory held so far, in bytes, on the back end's side.
    std::size_t peakMemory() const;

private:
    class Implementation;
    std::unique_ptr<Implementation> m_implementation;
};

} // namespace tracklens
