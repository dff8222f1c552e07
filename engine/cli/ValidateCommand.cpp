#include "engine/analysis/Validation.h"
#include "engine/cli/EventLoop.h"
#include "engine/cli/TruthArguments.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cinttypes>
#include <mutex>

namespace tracklens::validate_command {
namespace {

struct Arguments : TruthArguments {
    bool json = false;
    bool byTracks = false;
};

void printJson(const std::vector<Figure>& figures) {
    nlohmann::ordered_json object;
    for (const Figure& figure : figures)
        object[std::string(figure.key)] = figure.value;
    std::puts(object.dump().c_str());
}

void printTable(const std::vector<Figure>& figures, const Score& score, const TruthSelection& selection) {
    int width = 0;
    for (const Figure& figure : figures)
        width = std::max(width, static_cast<int>(figure.key.size()) + 2);
    for (const Figure& figure : figures) {
        if (std::isnan(figure.value))
            std::printf("%-*s%10s\n", width, std::string(figure.key).c_str(), "none");
        else
            std::printf("%-*s%10.4f ± %.4f\n", width, std::string(figure.key).c_str(), figure.value, figure.error);
    }
    std::printf("\nIn %" PRIu64 " %s, %" PRIu64 " of %" PRIu64 " particles were found. They are the charged ones of "
                "%g GeV or more,\nmade within %g cm of the beam, with hits on at least %d layers.\n",
                score.events, score.events == 1 ? "event" : "events", score.particlesFound, score.particles,
                selection.minPt, selection.maxProductionRadius, selection.minLayers);
}

int validateEvents(const Arguments& arguments) {
    validate(arguments.selection);
    std::mutex mutex;
    Validation total;
    const auto add = [&](const ProcessedEvent& done) {
        const PreparedTruth truth(done.event, done.settings.beamSpot, arguments.selection);
        const Validation validation = validationOf(truth, done.result);
        const std::lock_guard lock(mutex);
        total.addFigures(validation);
    };
    const std::vector<EventSource> sources = arguments.findEvents();
    const LoopReport report =
        processEvents(sources, arguments.common, {.minQuality = arguments.selection.match.minQuality}, add,
                      arguments.trackFiles(sources).get());
    if (report.done == 0)
        return 1;
    if (total.score.particles == 0)
        throw Error("no particle passes the selection; is there a particles file, and is the beam spot right?");
    std::vector<Figure> figures = figuresOf(total);
    if (arguments.byTracks)
        std::ranges::copy(figuresByTracksOf(total.score), std::back_inserter(figures));
    if (arguments.json)
        printJson(figures);
    else
        printTable(figures, total.score, arguments.selection);
    if (report.failed > 0)
        printError("the figures leave out " + std::to_string(sources.size() - report.done) + " of the events");
    return report.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_flag("--json", arguments->json, "Print the figures as one JSON object");
    app.add_flag("--by-tracks", arguments->byTracks,
                 "Also match each vertex with the collision that made more than half of its tracks");
    arguments->addTracksTo(app);
    arguments->addWithTruthTo(app);
    return [arguments] { return validateEvents(*arguments); };
}

const Command command("validate", "Measure efficiency, fake rate, resolutions and pulls against truth",
                      "  tracklens-cli validate events/\n"
                      "  tracklens-cli validate events/ --preset cms-quadruplets --min-pt 0.5 --json\n"
                      "  tracklens-cli validate events/ --tracks other-tracker/\n",
                      declare);

} // namespace
} // namespace tracklens::validate_command
