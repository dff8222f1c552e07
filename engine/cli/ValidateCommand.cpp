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
};

void printJson(const Validation& validation) {
    nlohmann::ordered_json figures;
    for (const Figure& figure : figuresOf(validation))
        figures[std::string(figure.key)] = figure.value;
    std::puts(figures.dump().c_str());
}

void printTable(const Validation& validation, const TruthSelection& selection) {
    for (const Figure& figure : figuresOf(validation)) {
        if (std::isnan(figure.value))
            std::printf("%-22s%10s\n", std::string(figure.key).c_str(), "none");
        else
            std::printf("%-22s%10.4f ± %.4f\n", std::string(figure.key).c_str(), figure.value, figure.error);
    }
    const Score& score = validation.score;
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
    if (arguments.json)
        printJson(total);
    else
        printTable(total, arguments.selection);
    if (report.failed > 0)
        printError("the figures leave out " + std::to_string(report.failed) + " of the events");
    return report.failed > 0 ? 1 : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_flag("--json", arguments->json, "Print the figures as one JSON object");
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
