#include "engine/cli/Command.h"
#include "engine/cli/OutputFolder.h"
#include "engine/cli/Progress.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/text/FileError.h"
#include "engine/io/text/Numbers.h"
#include "engine/simulation/Generator.h"

#include <CLI/CLI.hpp>

#include <future>

namespace tracklens::simulate_command {
namespace {

struct Arguments {
    CommonOptions common;
    std::string out;
    std::string settingsFile;
    std::uint32_t events = 1;
    std::uint32_t firstEvent = 1;
    std::vector<std::pair<const GeneratorSetting*, SettingValue>> changes;
};

/// An option of one process chooses that process, so that none is silently without effect.
GeneratorSettings settingsOf(const Arguments& arguments) {
    GeneratorSettings settings;
    if (!arguments.settingsFile.empty())
        settings = loadGeneratorSettings(arguments.settingsFile);
    std::string_view chooser;
    for (const auto& [setting, value] : arguments.changes) {
        setting->set(settings, value);
        if (setting->key == "process")
            chooser = setting->key;
    }
    for (const auto& [setting, value] : arguments.changes) {
        if (!setting->onlyFor)
            continue;
        if (!chooser.empty() && settings.process != *setting->onlyFor)
            throw Error(concat("--", setting->key, " belongs to another process than --", chooser, " asks for"));
        settings.process = *setting->onlyFor;
        chooser = setting->key;
    }
    return settings;
}

int simulate(const Arguments& arguments) {
    const CommonOptions& common = arguments.common;
    for (const std::string& note : common.notes)
        printNote(note);
    const GeneratorSettings settings = settingsOf(arguments);
    const auto detector = loadDetector(common.reading.detector.empty() ? "cms-phase1" : common.reading.detector);
    const Field field = common.field.value_or(Field::alongZ(detector->nominalField));
    const Generator generator(detector, settings, field, common.beamSpot);
    checkWritable(std::filesystem::path(arguments.out) / generatorFileName);
    const auto isReplaced = [&](const std::string& name) {
        const std::optional<WholeNumber> number =
            name.starts_with("event") ? parseWholeNumber(name.substr(5)) : std::nullopt;
        return number && number->magnitude - arguments.firstEvent < arguments.events;
    };

    std::size_t hits = 0;
    std::size_t particles = 0;
    double making = 0;
    {
        Progress progress(arguments.events, "events");
        std::future<void> writing; // of one event, while the next is made
        for (std::uint32_t i = 0; i < arguments.events; ++i) {
            const double before = progress.seconds();
            const auto event = generator.generate(std::uint64_t{arguments.firstEvent} + i);
            making += progress.seconds() - before;
            if (i == 0)
                prepareGeneratedFolder(arguments.out, *event, settings, {field, common.beamSpot}, isReplaced);
            else
                writing.get();
            writing = std::async(std::launch::async, [&arguments, event] { writeEvent(arguments.out, *event); });
            hits += event->hits.size();
            particles += event->truth.particles.size();
            progress.advance();
        }
        writing.get();
        std::printf("%u %s: %zu particles, %zu hits (%.1f ms an event to make, %.1f ms with writing)\n",
                    arguments.events, arguments.events == 1 ? "event" : "events", particles, hits,
                    1000 * making / arguments.events, 1000 * progress.seconds() / arguments.events);
    }
    if (const std::size_t all = findEvents({arguments.out}).size(); all > arguments.events)
        printNote(concat(arguments.out, " also holds events of an earlier run: ", all - arguments.events));
    if (hits == 0)
        printNote("No particle met a module. In the barrel of cms-phase1, eta = 0 from z = 0 runs through a gap");
    return 0;
}

void addSettingOption(CLI::App& app, const GeneratorSetting& setting, Arguments& arguments) {
    using enum GeneratorSetting::Kind;
    const std::string name = concat("--", setting.key);
    const SettingValue byDefault = setting.get({});
    std::string form = setting.kind == Whole ? "N" : setting.kind == Range ? "X|LOW:HIGH" : "X";
    if (setting.kind == Switch || setting.kind == Choice)
        form = setting.kind == Switch ? "on|off" : joined({setting.choices.begin(), setting.choices.end()}, "|");
    const auto take = [&arguments, &setting, name](const std::string& text) {
        const std::optional<SettingValue> value = parseSetting(setting, text);
        if (!value)
            throw CLI::ValidationError(name, excerpt(text) + " is not " + allowedValuesText(setting));
        arguments.changes.emplace_back(&setting, *value);
    };
    const std::string defaultText =
        setting.kind == Range ? concat(byDefault.low, ':', byDefault.high) : settingText(setting, byDefault);
    app.add_option_function<std::string>(
           name, take, concat(setting.help, " [", defaultText, setting.unit.empty() ? "" : " ", setting.unit, ']'))
        ->type_name(form)
        ->group(std::string(setting.group));
}

Command::Action declare(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("-o,--out", arguments->out, "The folder for the events, their truth and their modules")
        ->required()
        ->check([](const std::string& text) { return text.empty() ? "the name is empty" : ""; })
        ->type_name("DIR");
    app.add_option("--detector", arguments->common.reading.detector, "A bundled detector or a TOML file [cms-phase1]")
        ->type_name("NAME|FILE");
    app.add_option("--events", arguments->events, "How many to make [1]")
        ->check(CLI::Range(1U, 1'000'000U))
        ->option_text("N");
    app.add_option("--first-event", arguments->firstEvent, "The number of the first, to share a sample among jobs [1]")
        ->check(CLI::Range(0U, 999'000'000U))
        ->option_text("N");
    app.add_option("--settings", arguments->settingsFile, "A generator.toml to start from")->type_name("FILE");
    for (const GeneratorSetting& setting : generatorSettingTable())
        addSettingOption(app, setting, *arguments);
    addFieldAndBeamOptions(app, arguments->common);
    return [arguments] { return simulate(*arguments); };
}

const Command command("simulate", "Generate events with truth, in any detector",
                      "  tracklens-cli simulate --detector cms-phase1 --pileup 50 --events 10 --seed 1 --out events/\n"
                      "  tracklens-cli simulate --process zmumu --pileup 20 --noise 500 --out z/\n"
                      "  tracklens-cli simulate --detector odd --count 100 --pt 1:10 --eta -2:2 --out muons/\n",
                      declare);

} // namespace
} // namespace tracklens::simulate_command
