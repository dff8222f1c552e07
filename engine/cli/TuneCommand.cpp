#include "engine/cli/OutputFolder.h"
#include "engine/cli/Progress.h"
#include "engine/cli/TuningArguments.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/FileError.h"
#include "engine/tuning/Review.h"
#include "engine/tuning/SearchFile.h"
#include "engine/tuning/Tuner.h"

#include <CLI/CLI.hpp>

#include <format>

namespace tracklens::tune_command {
namespace {

namespace fs = std::filesystem;

constexpr double secondsBetweenSaves = 5;
constexpr std::size_t rowsShown = 20;

struct Arguments : TuningArguments {
    SearchPlan plan;
    std::vector<std::string> objectives = {"efficiency", "fakes"};
    std::uint32_t generations = 40;
    std::string out;
    std::optional<std::string> cmssw;
    bool resume = false;
    bool overwrite = false;

    fs::path stateFile() const { return fs::path(out) / "search.toml"; }
    fs::path frontFile() const { return fs::path(out) / "front.csv"; }
    fs::path changesFile() const { return fs::path(out) / "changes.csv"; }
    fs::path presetFolder() const { return fs::path(out) / "presets"; }
};

SearchPlan planOf(const Arguments& arguments, const Testbed& testbed) {
    SearchPlan plan = arguments.plan;
    plan.start = testbed.settings.parameters;
    plan.cuts = arguments.variedCuts(testbed);
    plan.selection = testbed.selection;
    plan.objectives.clear();
    for (const std::string& name : arguments.objectives)
        plan.objectives.push_back(parseObjective(name));
    return plan;
}

/// Without the cuts that would do nothing, here or in CMSSW.
SearchPlan narrowed(SearchPlan plan, const Arguments& arguments, const Detector& detector) {
    if (arguments.cmssw) {
        const CmsswRelease release = findCmsswRelease(*arguments.cmssw);
        plan.start = asInCmssw(plan.start, detector, release);
        const auto lacking = std::erase_if(
            plan.cuts, [&](const VariedCut& cut) { return !hasCmsswCounterpart(*cut.spec, detector, release); });
        printNote(concat("the search starts from the cuts that CMSSW ", cmsswReleaseText(release),
                         " takes, and leaves alone ", lacking, " that it lacks"));
    }
    std::ranges::for_each(dropSwitchedOffCuts(plan), printNote);
    return plan;
}

/// A resumed search takes its plan from the file. The command line may repeat that plan in full, or say nothing of it.
Search searchOf(const Arguments& arguments, const Testbed& testbed) {
    const Detector& detector = *testbed.events.front()->detector;
    if (!arguments.resume)
        return {narrowed(planOf(arguments, testbed), arguments, detector)};
    Search search = loadSearch(arguments.stateFile(), detector);
    const Arguments none;
    const bool silent = arguments.plan == none.plan && arguments.objectives == none.objectives &&
                        arguments.selection == none.selection && arguments.common.preset.empty() &&
                        arguments.common.assignments.empty() && !arguments.cmssw;
    const auto isRepeated = [&](const SearchPlan& plan) {
        return (plan == search.plan && !arguments.cmssw) || narrowed(plan, arguments, detector) == search.plan;
    };
    if (arguments.varied.empty() ? !silent : !isRepeated(planOf(arguments, testbed)))
        failIn(arguments.stateFile().string(),
               "the search was begun with other options; repeat them all, or give only the events, --out, --resume "
               "and --generations");
    return search;
}

void removeOldFront(const Arguments& arguments) {
    fs::remove(arguments.frontFile());
    fs::remove(arguments.changesFile());
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(arguments.presetFolder(), absent)) {
        if (entry.path().filename().string().starts_with("trial-") && entry.path().extension() == ".toml")
            fs::remove(entry.path());
    }
}

std::string shareText(const Share& share) {
    return share.whole == 0 ? "none" : std::format("{:.4f}", share.value());
}

void printRow(const std::string& label, const Trial& trial) {
    std::printf("%8s", label.c_str());
    for (const Measurement* measurement : {&trial.tuned, &trial.heldOut}) {
        if (measurement->score.events > 0)
            std::printf("   %10s %7s %8.2f", shareText(measurement->score.efficiency()).c_str(),
                        shareText(measurement->badTrackRate()).c_str(), measurement->milliseconds);
    }
    std::puts(trial.heldOut.failed() ? "   over the memory budget" : "");
}

void printFront(const Search& search) {
    const std::size_t held = heldOutCount(search.plan, search.eventNames.size());
    std::printf("%8s   %-27s   %s\n", "", concat("tuned on ", search.eventNames.size() - held).c_str(),
                held > 0 ? concat("held out ", held).c_str() : "none held out");
    const char* titles = "   efficiency   fakes  ms/event";
    std::printf("%8s%s%s\n", "trial", titles, held > 0 ? titles : "");
    printRow("start", search.start);
    const std::size_t size = search.front.size();
    const std::size_t rows = std::min(size, rowsShown);
    for (std::size_t row = 0; row < rows; ++row) {
        const Trial& trial = search.front[rows == size ? row : row * (size - 1) / (rows - 1)];
        printRow(std::to_string(trial.number), trial);
    }
    if (size == 0)
        printNote("every trial passed the memory budget; narrow the ranges, or raise --memory");
    else if (search.violationOf(search.front.front().tuned) > 0)
        printNote("no trial is within --min-efficiency and --max-fakes yet; the nearest is shown");
}

std::string formatChangesCsv(const Search& search, std::span<const Review> reviews) {
    std::string text = "trial,cut,from,to,efficiency_change,fakes_change,soft_efficiency_at_start,soft_efficiency\n";
    for (std::size_t k = 0; k < reviews.size(); ++k) {
        for (const auto& [index, efficiency, fakes] : reviews[k].contributions) {
            const VariedCut& cut = search.plan.cuts[index];
            text += csvLine(
                {{std::to_string(search.front[k].number), cut.name(), cut.formatted(cut.valueIn(search.plan.start)),
                  cut.formatted(reviews[k].values[index]), roundedText(efficiency), roundedText(fakes),
                  shareText(reviews[k].softAtStart), shareText(reviews[k].soft)}});
        }
    }
    return text;
}

void printReviews(const Search& search, std::span<const Review> reviews) {
    const auto best = std::ranges::max_element(search.front, {}, [](const Trial& trial) {
        return trial.tuned.score.efficiency().value() - trial.tuned.badTrackRate().value();
    });
    const Review& review = reviews[best - search.front.begin()];
    std::puts(concat("What each change adds to trial ", best->number, ", which has the largest efficiency less fakes:")
                  .c_str());
    for (const std::string& line : contributionLines(search.plan, review))
        std::printf("  %s\n", line.c_str());
    std::vector<std::string> losing;
    std::string first;
    for (std::size_t k = 0; k < reviews.size(); ++k) {
        if (const std::string warning = reviews[k].warning(search.plan); !warning.empty()) {
            losing.push_back(std::to_string(search.front[k].number));
            first = first.empty() || &reviews[k] == &review ? concat("In trial ", losing.back(), ": ", warning) : first;
        }
    }
    if (!losing.empty())
        printNote(concat("these trials lose soft particles: ", joined(losing), ". ", first));
}

/// Without reviews, the trials keep the changes that do nothing.
void writeFront(const Arguments& arguments, Search search, std::span<const Review> reviews, const Detector& detector) {
    for (std::size_t k = 0; k < reviews.size(); ++k)
        search.front[k].values = reviews[k].values;
    writeFileAtomically(arguments.changesFile(), formatChangesCsv(search, reviews));
    writeFileAtomically(arguments.frontFile(), formatFrontCsv(search));
    for (const Trial& trial : search.front)
        savePreset(arguments.presetFolder() / concat("trial-", trial.number, ".toml"), search.parametersOf(trial),
                   detector);
    printFront(search);
    if (!reviews.empty())
        printReviews(search, reviews);
    std::printf("The %zu trials of the front are in %s/front.csv, and each is a preset in %s\n", search.front.size(),
                printable(arguments.out).c_str(), printable(arguments.presetFolder().string()).c_str());
}

int tune(const Arguments& arguments) {
    const OutputFolder folder(arguments.out);
    if (std::error_code ignored;
        fs::exists(arguments.stateFile(), ignored) && !arguments.resume && !arguments.overwrite)
        failIn(arguments.out, "the folder holds a search; go on with it by --resume, or replace it by --overwrite");
    const Testbed testbed = arguments.loadTestbed();
    const Detector& detector = *testbed.events.front()->detector;
    Tuner tuner(testbed, searchOf(arguments, testbed));
    const Search& search = tuner.search();
    const Interruption interruption;
    // Now, since the run that writes the new front may be a resumed one.
    if (arguments.overwrite)
        removeOldFront(arguments);
    saveSearch(arguments.stateFile(), search, detector);

    const std::uint64_t trialsBefore = search.trialCount();
    std::vector<Review> reviews;
    try {
        Progress progress(arguments.generations - std::min(search.generations, arguments.generations), "generations");
        for (double saved = 0; search.generations < arguments.generations; progress.advance()) {
            tuner.advance(interruption.token());
            if (progress.seconds() > saved + secondsBetweenSaves) {
                saveSearch(arguments.stateFile(), search, detector);
                saved = progress.seconds();
            }
        }
        saveSearch(arguments.stateFile(), search, detector);
        reviews = reviewTrials(testbed, search.plan, search.front, interruption.token());
    } catch (const Cancelled&) {
        printNote(concat("stopped after ", search.generations, " generations; go on with --resume"));
    }
    saveSearch(arguments.stateFile(), search, detector);
    if (search.generations > 0)
        writeFront(arguments, search, reviews, detector);
    if (const std::uint64_t trials = search.trialCount() - trialsBefore; trials > 0)
        std::puts(speedText(trials, search.start.tuned.score.events, trials / tuner.trialsPerSecond(), tuner.backend())
                      .c_str());
    else if (search.generations >= arguments.generations)
        printNote(concat("the search has ", search.generations, " generations already; raise --generations to go on"));
    return search.generations < arguments.generations ? Interruption::exitStatus : 0;
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    SearchPlan& plan = arguments->plan;
    const auto number = [&](const char* name, auto& value, const char* kind, const char* help) {
        return app.add_option(name, value, help)->type_name(kind)->capture_default_str();
    };
    app.add_option("-o,--out", arguments->out,
                   "The folder for front.csv, changes.csv, presets/ and the state, search.toml")
        ->required()
        ->type_name("DIR");
    app.add_option("--objectives", arguments->objectives,
                   "Some of efficiency, fakes (with duplicates), time, vertex-efficiency and vertex-fakes; by default "
                   "the first two")
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false);
    number("--min-efficiency", plan.minEfficiency, "SHARE", "Search only where the efficiency is at least this");
    number("--max-fakes", plan.maxFakes, "SHARE", "Search only where fakes and duplicates are at most this");
    number("--generations", arguments->generations, "N", "Stop after so many, counting those before a resume")
        ->check(CLI::Range(1, 10'000'000).description(""));
    number("--population", plan.population, "N", "Trials in each generation");
    number("--hold-out", plan.holdOut, "SHARE", "The share of the events that judge the front but are not tuned on");
    number("--seed", plan.seed, "N", "The same seed gives the same search");
    app.add_option("--cmssw", arguments->cmssw, "Keep to the cuts that this CMSSW release has, such as 15_0 or latest")
        ->type_name("RELEASE");
    CLI::Option* resume = app.add_flag("--resume", arguments->resume, "Go on with the search in DIR");
    app.add_flag("--overwrite", arguments->overwrite, "Replace the search in DIR")->excludes(resume);
    arguments->addWithCutsTo(app);
    return [arguments] { return tune(*arguments); };
}

const Command
    command("tune", "Search for the cuts that trade efficiency against fakes best",
            "  tracklens-cli tune events/ --vary quality --out tuned/\n"
            "  tracklens-cli tune events/ --vary 'phiCuts[1,2]=400:1200' --vary links --max-fakes 0.1 -o tuned/\n"
            "  tracklens-cli tune events/ --out tuned/ --resume --generations 100\n",
            declare);

} // namespace
} // namespace tracklens::tune_command
