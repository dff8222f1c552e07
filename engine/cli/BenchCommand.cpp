#include "engine/backend/PinnedMemory.h"
#include "engine/cli/Benchmark.h"
#include "engine/cli/Command.h"
#include "engine/cli/SettledSamples.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <numeric>

namespace tracklens::bench_command {
namespace {

struct Arguments : EventArguments {
    BenchmarkOptions benchmark;
    std::size_t overlay = 1;
    bool json = false;
    bool pageable = false;
};

std::shared_ptr<const Event> overlaid(const Event& a, const Event& b) {
    if (a.detector != b.detector || a.modules != b.modules)
        throw Error(a.name + " and " + b.name + " are of different detectors, and cannot be overlaid");
    const auto sum =
        std::make_shared<Event>(Event{a.name, a.detector, a.modules, {a.hits, a.hits.get_allocator()}, {}, {}, {}});
    sum->hits.insert(sum->hits.end(), b.hits.begin(), b.hits.end());
    sum->hitIds.resize(sum->hits.size());
    std::iota(sum->hitIds.begin(), sum->hitIds.end(), 1);
    return sum;
}

std::vector<BenchmarkCase> readCases(const Arguments& arguments) {
    const std::vector<EventSource> sources = arguments.findEvents();
    if (sources.size() < arguments.overlay)
        throw Error("--overlay needs more events than the " + std::to_string(sources.size()) + " given");
    ReadOptions reading = arguments.common.reading;
    reading.withTruth = false;
    if (!arguments.pageable && usesCuda(arguments.common.engine.backend))
        reading.hitMemory = pinnedMemory();
    const EventReader reader(reading);
    Progress progress(sources.size(), "events read");
    SettledSamples samples(sources, reader, arguments.common, progress);
    const auto read = [&](std::size_t index) {
        std::shared_ptr<const Event> event = reader.read(sources[index]);
        for (const std::string& note : event->notes)
            progress.note(note);
        progress.advance();
        return event;
    };
    if (const std::size_t spare = sources.size() % arguments.overlay; spare > 0)
        progress.note("--overlay leaves out the last " + std::to_string(spare) + " of the events");
    std::vector<BenchmarkCase> cases;
    for (std::size_t first = 0; first + arguments.overlay <= sources.size(); first += arguments.overlay) {
        std::shared_ptr<const Event> event = read(first);
        const Settings settings = samples.of(first, event)->settings;
        for (std::size_t k = 1; k < arguments.overlay; ++k)
            event = overlaid(*event, *read(first + k));
        cases.push_back({event, settings});
    }
    return cases;
}

double megabytes(std::size_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

void printJson(const BenchmarkReport& report, std::size_t eventCount) {
    nlohmann::ordered_json json{{"backend", report.backend.name},
                                {"device", report.backend.device},
                                {"events", eventCount},
                                {"latency_ms", report.latency},
                                {"mean_latency_ms", report.meanLatency},
                                {"events_per_second", report.eventsPerSecond},
                                {"workers", report.workers},
                                {"quality_rerun_ms", report.qualityRerun},
                                {"vertex_rerun_ms", report.vertexRerun},
                                {"peak_memory_mb", megabytes(report.peakMemory)}};
    for (std::size_t k = 0; k < stageCount; ++k)
        json["stages"].push_back(
            {{"name", stageName(allStages[k])}, {"ms", report.stageTimes[k]}, {"count", report.stageCounts[k]}});
    std::puts(json.dump(2).c_str());
}

void printTable(const BenchmarkReport& report, std::size_t eventCount) {
    std::printf("%s (%s), events: %zu\n\n%-12s %10s %12s\n", report.backend.name.c_str(), report.backend.device.c_str(),
                eventCount, "stage", "ms", "found");
    for (std::size_t k = 0; k < stageCount; ++k)
        std::printf("%-12s %10.4f %12.0f\n", std::string(stageName(allStages[k])).c_str(), report.stageTimes[k],
                    report.stageCounts[k]);
    std::printf("\nlatency      %10.4f ms (median; mean %.4f)\n", report.latency, report.meanLatency);
    std::printf("re-run       %10.4f ms after a quality cut, %.4f after a vertex cut\n", report.qualityRerun,
                report.vertexRerun);
    std::printf("throughput   %10.1f events/s (workers: %d)\n", report.eventsPerSecond, report.workers);
    std::printf("peak memory  %10.1f MB for each pipeline\n", megabytes(report.peakMemory));
}

int bench(Arguments& arguments) {
    const std::vector<BenchmarkCase> cases = readCases(arguments);
    arguments.benchmark.engine = arguments.common.engine;
    const BenchmarkReport report = runBenchmark(cases, arguments.benchmark);
    if (!report.backend.note.empty())
        printNote("using the CPU: " + report.backend.note);
    (arguments.json ? printJson : printTable)(report, cases.size());
    return 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_flag("--json", arguments->json, "Print one JSON object in place of the table");
    app.add_option("--seconds", arguments->benchmark.seconds, "How long to measure the latency, and the throughput")
        ->check(CLI::Range(0.0, 3600.0))
        ->capture_default_str();
    app.add_option("--workers", arguments->benchmark.workers, "Events in flight for the throughput")
        ->check(CLI::Range(1, 1024));
    app.add_option("--overlay", arguments->overlay, "Merge this many events into one, to see how the cost grows")
        ->check(CLI::Range(1, 1000));
    app.add_flag("--pageable", arguments->pageable,
                 "Keep the hits in ordinary memory, not where the GPU reads fastest");
    arguments->addTo(app);
    return [arguments] { return bench(*arguments); };
}

const Command command("bench", "Time the reconstruction: stages, latency, throughput and memory",
                      "  tracklens-cli bench events/\n"
                      "  tracklens-cli bench events/ --backend cpu --threads 1 --json\n",
                      declare);

} // namespace
} // namespace tracklens::bench_command
