#include "engine/cli/EventLoop.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/ResultFiles.h"
#include "engine/io/event/Derivation.h"
#include "engine/io/text/FileError.h"

#include <CLI/CLI.hpp>

#include <mutex>

namespace tracklens {
namespace {

struct Arguments : EventArguments {
    std::string out;
    bool seeds = false;
    std::string minQuality = "highPurity";
};

void checkNamesDiffer(const std::vector<EventSource>& sources) {
    std::map<std::string_view, const EventSource*> byName;
    for (const EventSource& source : sources) {
        if (const auto [place, isNew] = byName.emplace(source.name, &source); !isNew)
            throw Error(concat(place->second->hits.displayName(), " and ", source.hits.displayName(),
                               " would both be written to ", source.name, "-tracks.csv; run them into two folders"));
    }
}

/// Told by its name from one that is bundled or lies beside the hits.
bool isDerived(const Detector& detector, const EventSource& source, const ReadOptions& options) {
    const auto isFrom = [&](const EventSource& event) { return detector.name == derivedDetectorName(event.name); };
    return (options.detector.empty() || options.detector == "derive") &&
           (isFrom(source) || (source.largestSibling && isFrom(*source.largestSibling)));
}

int reconstruct(const Arguments& arguments) {
    const std::vector<EventSource> sources = arguments.findEvents();
    checkNamesDiffer(sources);
    const std::filesystem::path out = arguments.out;
    if (std::error_code problem; !std::filesystem::create_directories(out, problem) && problem)
        failIn(arguments.out, "cannot make the output folder: ", problem.message());
    CommonOptions options = arguments.common;
    options.reading.withTruth = false;

    std::mutex mutex;
    Counters counters;
    std::size_t tracks = 0;
    std::size_t vertices = 0;
    std::set<std::string> savedDetectors;
    const auto write = [&](const ProcessedEvent& done) {
        writeResult(out, *done.event, done.result);
        if (arguments.seeds)
            writeFileAtomically(out / (done.event->name + "-seeds.csv"), formatSeedsCsv(*done.event, done.result));
        const std::lock_guard lock(mutex);
        counters += done.result.counters;
        tracks += done.result.tracks.size();
        vertices += done.result.vertices.size();
        const Detector& detector = *done.event->detector;
        if (isDerived(detector, sources[done.index], options.reading) && savedDetectors.insert(detector.name).second) {
            const std::filesystem::path file = out / (detector.name + ".toml");
            saveDetector(file, detector);
            done.note("The derived detector is saved as " + file.string() + "; edit it and pass it with --detector");
        }
    };
    const LoopReport report = processEvents(
        sources, options, {.minQuality = *parseQuality(arguments.minQuality), .withSeeds = arguments.seeds}, write);
    if (report.done > 0) {
        writeFileAtomically(out / "counters.json", formatCountersJson(counters));
        std::printf("%zu %s: %zu tracks, %zu vertices in %.2f s (%.1f events/s from disk, %s)\n", report.done,
                    report.done == 1 ? "event" : "events", tracks, vertices, report.seconds,
                    static_cast<double>(report.done) / report.seconds, report.backend.c_str());
    }
    if (report.failed > 0 && sources.size() > 1)
        printError(concat(sources.size() - report.done, " of ", sources.size(), " events were not reconstructed"));
    return report.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    std::vector<std::string> qualities;
    qualities.reserve(allQualities.size());
    for (const Quality quality : allQualities)
        qualities.emplace_back(qualityName(quality));
    app.add_option("-o,--out", arguments->out, "The folder for NAME-tracks.csv, NAME-vertices.csv and counters.json")
        ->required()
        ->type_name("DIR");
    app.add_option("--min-quality", arguments->minQuality,
                   "The lowest quality that is written, of " + joined(qualities) + "; by default the last")
        ->transform(CLI::IsMember(qualities, CLI::ignore_case))
        ->option_text("QUALITY");
    app.add_flag("--seeds", arguments->seeds, "Also write NAME-seeds.csv, from each track's innermost three layers");
    arguments->addTo(app);
    return [arguments] { return reconstruct(*arguments); };
}

const Command command("reconstruct", "Find the tracks and vertices of events, and write them as CSV",
                      "  tracklens-cli reconstruct events/ --out results/\n"
                      "  tracklens-cli reconstruct events/ --out results/ --preset cms-quadruplets --set z0Cut=15\n"
                      "  tracklens-cli reconstruct my-hits.csv --out results/ --detector derive --field 2 --units cm\n",
                      declare);

} // namespace
} // namespace tracklens
