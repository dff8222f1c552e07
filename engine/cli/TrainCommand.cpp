#include "engine/cli/OutputFolder.h"
#include "engine/cli/Progress.h"
#include "engine/cli/TuningArguments.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/training/Training.h"

#include <CLI/CLI.hpp>

namespace tracklens::train_command {
namespace {

struct Arguments : TuningArguments {
    TrainingPlan plan;
    std::string out;
};

int train(const Arguments& arguments) {
    checkWritable(arguments.out);
    const Testbed testbed = arguments.loadTestbed();
    const Interruption interruption;
    Training training;
    try {
        Progress progress(100, "% trained");
        int shown = 0;
        const auto show = [&](double done, std::string_view) {
            for (; shown < static_cast<int>(100 * done); ++shown)
                progress.advance();
        };
        training = trainSelector(testbed, arguments.plan, show, interruption.token());
    } catch (const Cancelled&) {
        printNote("stopped; nothing was written");
        return Interruption::exitStatus;
    } catch (const SelectorRefused& refusal) {
        std::fputs(refusal.figures.c_str(), stdout);
        throw;
    }
    savePreset(arguments.out, training.parameters, *testbed.events.front()->detector);
    std::printf("%sThe preset is %s\n", trainingText(training).c_str(), printable(arguments.out).c_str());
    return 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    TrainingPlan& plan = arguments->plan;
    app.add_option("-o,--out", arguments->out, "The preset to write")->required()->type_name("FILE");
    app.add_option("--hold-out", plan.holdOut, "The share of the events that judge the selector but are not trained on")
        ->type_name("SHARE")
        ->capture_default_str();
    app.add_option("--seed", plan.seed, "The same seed gives the same selector")->type_name("N")->capture_default_str();
    app.add_option("--min-score", plan.minScore,
                   "The preset's minScore; by default the best on the events that are trained on")
        ->type_name("SCORE");
    app.add_flag("--keep-cuts", plan.keepCuts, "Do not open the cuts on links, χ² and TIP for the selector");
    arguments->addWithTruthTo(app);
    return [arguments] { return train(*arguments); };
}

const Command command("train", "Learn from events with truth which tracks to keep, and write that as a preset",
                      "  tracklens-cli train events/ --out mine.toml\n"
                      "  tracklens-cli train events/ --detector derive --field 2 --out mine.toml\n",
                      declare);

} // namespace
} // namespace tracklens::train_command
