#include "engine/cli/OutputFolder.h"
#include "engine/cli/RunFile.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/ResultFiles.h"
#include "engine/io/text/FileError.h"

#include <CLI/CLI.hpp>

#include <chrono>
#include <mutex>

namespace tracklens::reconstruct_command {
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

/// A file of that name with other content has been edited, or is of other events, and stays.
std::string saveDerived(const std::filesystem::path& out, const Detector& detector) {
    const std::string text = formatDetector(detector);
    const std::filesystem::path first = out / (detector.name + ".toml");
    std::filesystem::path file = first;
    std::error_code ignored;
    const auto holdsOther = [&] {
        return std::filesystem::exists(file, ignored) &&
               (std::filesystem::file_size(file, ignored) != text.size() || readText({file}) != text);
    };
    for (int copy = 2; holdsOther(); ++copy)
        file = out / concat(detector.name, '-', copy, ".toml");
    writeFileAtomically(file, text);
    return concat("The derived detector is saved as ", file.string(), "; edit it and pass it with --detector",
                  file == first ? "" : concat(". ", first.string(), " differs from it, and is kept but not used"));
}

/// All of them go before the first new file comes, so that none looks current if this run fails or is cut short.
void removeEarlierResults(const OutputFolder& folder, const std::vector<EventSource>& sources) {
    folder.remove(std::string(runFileName));
    folder.remove("counters.json");
    for (const EventSource& source : sources) {
        for (const char* ending : {"-tracks.csv", "-vertices.csv", "-seeds.csv"}) {
            if (source.hits.path.filename() != source.name + ending)
                folder.remove(source.name + ending);
        }
    }
}

int reconstruct(const Arguments& arguments) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<EventSource> sources = arguments.findEvents();
    checkNamesDiffer(sources);
    const std::filesystem::path out = arguments.out;
    const OutputFolder folder(out);

    CommonOptions options = arguments.common;
    options.reading.withTruth = false;
    std::mutex mutex;
    bool cleared = false; // not at once, so that a mistyped option costs no results
    const auto clear = [&] {
        const std::lock_guard lock(mutex);
        if (!cleared)
            removeEarlierResults(folder, sources);
        cleared = true;
    };
    Counters counters;
    std::size_t tracks = 0;
    std::size_t vertices = 0;
    std::set<std::string> savedDetectors;
    const auto write = [&](const ProcessedEvent& done) {
        clear();
        try {
            writeResult(out, *done.event, done.result);
            if (arguments.seeds)
                writeFileAtomically(out / (done.event->name + "-seeds.csv"), formatSeedsCsv(*done.event, done.result));
        } catch (const WriteError& error) {
            folder.remove(done.event->name + "-tracks.csv");
            folder.remove(done.event->name + "-vertices.csv");
            if (error.code() == std::errc::is_a_directory || error.code() == std::errc::filename_too_long)
                throw;
            throw FatalError(error.what());
        }
        const std::lock_guard lock(mutex);
        counters += done.result.counters;
        tracks += done.result.tracks.size();
        vertices += done.result.vertices.size();
        const Detector& detector = *done.event->detector;
        if (done.event->provenance.detectorIsDerived && savedDetectors.insert(detector.name).second)
            done.progress.note(saveDerived(out, detector));
    };
    const LoopReport report = processEvents(
        sources, options, {.minQuality = *parseQuality(arguments.minQuality), .withSeeds = arguments.seeds}, write);
    if (report.optionsFailed)
        return 1;

    clear();
    writeFileAtomically(out / runFileName, formatRunJson(sources, options, report, arguments.minQuality));
    if (report.done > 0) {
        writeFileAtomically(out / "counters.json", formatCountersJson(counters));
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        std::printf("%zu %s: %zu tracks, %zu vertices in %.2f s (%.1f events/s from disk, %s)\n", report.done,
                    report.done == 1 ? "event" : "events", tracks, vertices, seconds,
                    static_cast<double>(report.done) / seconds, report.backend.c_str());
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
    app.add_option("-o,--out", arguments->out,
                   "The folder for NAME-tracks.csv, NAME-vertices.csv, counters.json and run.json")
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
} // namespace tracklens::reconstruct_command
