#include "engine/cli/TuningArguments.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/Samples.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/CmsswFigures.h"

#include <CLI/CLI.hpp>

namespace tracklens::cmssw_commands {
namespace {

/// In the order of CmsswProducer.
const std::vector<std::string> producerNames{"phase1", "heavy-ion", "phase2", "phase2-ot"};

struct Arguments {
    std::string detector;
    std::string producer;
    std::string out;
    CommonOptions cuts;
    std::optional<std::string> release;
    std::string style;
    std::string file;
    std::string module;
    std::vector<std::string> events;
    std::optional<std::string> base;

    void addTo(CLI::App& app, const std::string& outHelp, const std::string& usualDetector) {
        app.add_option("-o,--out", out, outHelp + "; by default standard output")->type_name("FILE");
        app.add_option("--detector", detector, "A bundled detector or a TOML file; by default " + usualDetector)
            ->type_name("NAME|FILE");
    }

    /// Of an export.
    std::string chosenDetector() const {
        if (!detector.empty())
            return detector;
        std::string name = cuts.preset.empty() ? "" : purposeOfPreset(cuts.preset).detector;
        if (name.empty() && !events.empty())
            name = readEvent(events.front(), {.withTruth = false})->detector->name;
        const auto isNamed = [&](const auto& bundled) { return bundled->name == name; };
        return std::ranges::any_of(bundledDetectors(), isNamed) ? name : "cms-phase1";
    }

    std::optional<CmsswProducer> chosenProducer() const {
        if (producer.empty())
            return std::nullopt;
        return static_cast<CmsswProducer>(std::ranges::find(producerNames, producer) - producerNames.begin());
    }

    CmsswRelease chosenRelease(const Detector& of) const {
        if (!release && style.empty())
            return usualCmsswRelease(of);
        const CmsswStyle chosenStyle = style == "geometry" ? CmsswStyle::Geometry : CmsswStyle::Flat;
        const CmsswRelease chosen = release ? findCmsswRelease(*release) : releaseOf(chosenStyle);
        if (!style.empty() && styleOf(chosen) != chosenStyle)
            throw Error(
                concat("CMSSW ", cmsswReleaseText(chosen), " does not have the ", style, " style; leave out --style"));
        return chosen;
    }

    void write(const std::string& text, const std::vector<std::string>& unmatched) const {
        if (out.empty())
            std::fputs(text.c_str(), stdout);
        else
            writeFileAtomically(out, text);
        for (const std::string& line : unmatched)
            printNote(line);
    }
};

/// On the events that are named. Without any, on the bundled ones, if CMSSW will not do the same.
std::vector<std::string> figureLines(const Arguments& arguments, const Detector& detector, bool differs) {
    TuningArguments sample;
    sample.inputs = arguments.events;
    sample.common = arguments.cuts;
    sample.common.reading.detector = arguments.detector;
    const auto measure = [&] {
        return cmsswFigureLines(sample.loadTestbed(), arguments.chosenRelease(detector), {},
                                arguments.chosenProducer());
    };
    if (!sample.inputs.empty())
        return measure();
    if (!differs || (detector.name != "cms-phase1" && detector.name != "cms-phase2"))
        return {};
    try {
        sample.inputs = {(detector.name == "cms-phase1" ? sampleFolder() : phase2SampleFolder()).string()};
        std::vector<std::string> lines = measure();
        lines.back() += " They are the bundled ones; name your own as INPUT.";
        return lines;
    } catch (const Error& error) { // nobody asked for these events, so they must not stop the export
        return {concat("The figures that CMSSW will get are not known: ", error.what())};
    }
}

Command::Action declareExport(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("INPUT", arguments->events, "Events with truth, on which to tell the figures that CMSSW will get")
        ->type_name("");
    app.add_option("--changes-from", arguments->base,
                   "Write a customise(process) of only the cuts that differ from this preset")
        ->type_name("NAME|FILE");
    app.add_option("--release", arguments->release,
                   "The CMSSW release, from 12_4 on: such as 14, 15_1, CMSSW_16_0_2 or latest; by default 15_0, and "
                   "latest for Phase-2")
        ->type_name("NAME");
    app.add_option("--style", arguments->style, "Without --release, flat means 15_0 and geometry means 16_0")
        ->check(CLI::IsMember({"flat", "geometry"}).description(""))
        ->type_name("flat|geometry");
    app.add_option("--producer", arguments->producer, "The kind of producer; by default the one that suits the cuts")
        ->check(CLI::IsMember(producerNames).description(""))
        ->type_name(joined(producerNames, "|"));
    app.add_option("--preset", arguments->cuts.preset, "The cuts to export; by default the detector's")
        ->type_name("NAME|FILE");
    app.add_option("--set", arguments->cuts.assignments, "Change one parameter first; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    arguments->addTo(app, "The _cfi.py file to write", "that of the preset or the events, or cms-phase1");
    return [arguments] {
        arguments->detector = arguments->chosenDetector();
        const auto detector = loadDetector(arguments->detector);
        const CmsswRelease release = arguments->chosenRelease(*detector);
        const std::optional<CmsswProducer> producer = arguments->chosenProducer();
        const Parameters parameters = makeSettings(arguments->cuts, *detector).parameters;
        CommonOptions base;
        base.preset = arguments->base.value_or("");
        CmsswExport exported = arguments->base ? exportCmsswChanges(makeSettings(base, *detector).parameters,
                                                                    parameters, *detector, release, producer)
                                               : exportCmssw(parameters, *detector, release, producer);
        const std::vector<std::string> figures = figureLines(*arguments, *detector, !exported.unmatched.empty());
        exported.unmatched.insert(exported.unmatched.end(), figures.begin(), figures.end());
        arguments->write(asComments(figures) + exported.text, exported.unmatched);
        printNote(concat("written for CMSSW ", cmsswReleaseText(release), "; --release chooses another"));
        return 0;
    };
}

Command::Action declareImport(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("FILE", arguments->file, "A _cfi.py file, or a whole configuration; it is not run")
        ->required()
        ->type_name("");
    app.add_option("--module", arguments->module, "The track producer to read; by default the first")
        ->type_name("NAME");
    arguments->addTo(app, "The preset to write", "that of the producer");
    return [arguments] {
        const auto given = arguments->detector.empty() ? nullptr : loadDetector(arguments->detector);
        const CmsswImport imported = given ? loadCmssw(arguments->file, *given, arguments->module)
                                           : loadCmssw(arguments->file, arguments->module);
        const auto detector = given ? given : imported.detector;
        printNote(concat("read ", joined(imported.modules, " and "), " for ", detector->name,
                         "; cuts that the file leaves out are those of ", imported.producer));
        arguments->write(formatPreset(imported.parameters, *detector), imported.unmatched);
        return 0;
    };
}

const Command exportCommand(
    "export-cmssw", "Write cuts as a CMSSW configuration fragment",
    "  tracklens-cli export-cmssw --preset tuned.toml --release 14_0 --out pixelTracks_cfi.py\n"
    "  tracklens-cli export-cmssw --preset cms-run3-trigger --release latest\n"
    "  tracklens-cli export-cmssw --preset cms-phase2-trigger --out phase2Tracks_cfi.py\n"
    "  tracklens-cli export-cmssw events/ --preset tuned.toml --changes-from cms-triplets -o customise.py\n",
    declareExport);

const Command importCommand("import-cmssw", "Turn the cuts of a CMSSW configuration into a preset",
                            "  tracklens-cli import-cmssw pixelTracks_cfi.py --out my-cuts.toml\n"
                            "  tracklens-cli import-cmssw hlt.py --module hltPixelTracksSoA --out hlt.toml\n",
                            declareImport);

} // namespace
} // namespace tracklens::cmssw_commands
