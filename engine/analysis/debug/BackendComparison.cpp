#include "engine/analysis/debug/BackendComparison.h"

namespace tracklens {

BackendComparison compareWithCpu(const std::shared_ptr<const Event>& event, const Settings& settings,
                                 const Result& tested, std::string_view backend, std::size_t memoryBudget,
                                 const std::stop_token& stop) {
    const Result reference = Pipeline({BackendChoice::Cpu, 1, memoryBudget}).run(event, settings, everyStage(stop));
    BackendComparison comparison{reference.stages, tested.stages, compareStages(reference, tested), "identical"};
    if (comparison.difference) {
        comparison.verdict = backend == "cuda" ? comparison.difference->text(*event, "on the CPU", "on the GPU")
                                               : comparison.difference->text(*event, "on one thread", "on several");
    }
    return comparison;
}

} // namespace tracklens
