#include "engine/analysis/debug/BackendComparison.h"
#include "engine/cli/EventLoop.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

#include <atomic>

namespace tracklens::compare_backends_command {
namespace {

std::string lineOf(const std::string& event, const BackendComparison& comparison) {
    std::vector<std::string> stages;
    for (const Stage stage : allStages) {
        if (comparison.difference && stage >= comparison.difference->stage)
            break;
        stages.push_back(concat(stageName(stage), ' ', comparison.reference[static_cast<std::size_t>(stage)].count));
    }
    const std::string agreed = stages.empty() ? "" : concat("identical in ", joined(stages));
    if (!comparison.difference)
        return concat(event, ": ", agreed, '\n');
    return concat(event, ": ", agreed, agreed.empty() ? "" : "; ", "DIFFERENT in ", comparison.verdict, '\n');
}

int compareBackends(const EventArguments& arguments) {
    const std::vector<EventSource> sources = arguments.findEvents();
    CommonOptions options = arguments.common;
    options.reading.withTruth = false;
    // Going on with the CPU would compare it with itself.
    if (options.engine.backend == BackendChoice::Auto)
        options.engine.backend = BackendChoice::Cuda;
    const BackendInfo backend = Pipeline(options.engine).backend();

    std::vector<std::string> lines(sources.size());
    std::atomic<std::size_t> different = 0;
    const auto compare = [&](const ProcessedEvent& done) {
        const BackendComparison comparison =
            compareWithCpu(done.event, done.settings, done.result, backend.name, options.engine.memoryBudget);
        lines[done.index] = printable(lineOf(done.event->name, comparison));
        different += comparison.difference.has_value();
    };
    const LoopReport report = processEvents(sources, options, everyStage(), compare);
    std::fputs(joined(lines, "").c_str(), stdout);
    std::printf("%zu of %zu events are identical on one CPU thread and on %s (%s)\n", report.done - different,
                sources.size(), backend.name.c_str(), backend.device.c_str());
    return report.done - different == sources.size() ? 0 : 1;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<EventArguments>();
    arguments->addTo(app);
    return [arguments] { return compareBackends(*arguments); };
}

const Command command("compare-backends", "Compare the CPU and the GPU stage by stage, and name the first difference",
                      "  tracklens-cli compare-backends events/\n"
                      "  tracklens-cli compare-backends events/ --preset cms-quadruplets --set useRiemannFit=true\n"
                      "  tracklens-cli compare-backends events/event1-hits.csv --backend cpu  # one thread and all\n",
                      declare);

} // namespace
} // namespace tracklens::compare_backends_command
