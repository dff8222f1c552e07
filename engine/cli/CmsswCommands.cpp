#include "engine/cli/Command.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

namespace tracklens {
namespace {

struct Arguments {
    std::string detector = "cms-phase1";
    std::string out;
    CommonOptions cuts;
    std::string style = "flat";
    std::string file;
    std::string module;

    void addTo(CLI::App& app, const std::string& outHelp) {
        app.add_option("-o,--out", out, outHelp + "; by default standard output")->type_name("FILE");
        app.add_option("--detector", detector, "A bundled detector or a TOML file")
            ->type_name("NAME|FILE")
            ->capture_default_str();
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

Command::Action declareExport(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    app.add_option("--style", arguments->style, "flat for releases until mid 2025, geometry for later ones")
        ->check(CLI::IsMember({"flat", "geometry"}).description(""))
        ->type_name("flat|geometry")
        ->capture_default_str();
    app.add_option("--preset", arguments->cuts.preset, "The cuts to export; by default the detector's")
        ->type_name("NAME|FILE");
    app.add_option("--set", arguments->cuts.assignments, "Change one parameter first; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    arguments->addTo(app, "The _cfi.py file to write");
    return [arguments] {
        const auto detector = loadDetector(arguments->detector);
        const CmsswExport exported = exportCmssw(makeSettings(arguments->cuts, *detector).parameters, *detector,
                                                 arguments->style == "flat" ? CmsswStyle::Flat : CmsswStyle::Geometry);
        arguments->write(exported.text, exported.unmatched);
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
    arguments->addTo(app, "The preset to write");
    return [arguments] {
        const auto detector = loadDetector(arguments->detector);
        const CmsswImport imported = loadCmssw(arguments->file, *detector, arguments->module);
        printNote("read " + joined(imported.modules, " and "));
        arguments->write(formatPreset(imported.parameters, *detector), imported.unmatched);
        return 0;
    };
}

const Command exportCommand("export-cmssw", "Write cuts as a CMSSW configuration fragment",
                            "  tracklens-cli export-cmssw --preset tuned.toml --out pixelTracks_cfi.py\n"
                            "  tracklens-cli export-cmssw --preset cms-run3-trigger --style geometry\n",
                            declareExport);

const Command importCommand("import-cmssw", "Turn the cuts of a CMSSW configuration into a preset",
                            "  tracklens-cli import-cmssw pixelTracks_cfi.py --out my-cuts.toml\n"
                            "  tracklens-cli import-cmssw hlt.py --module hltPixelTracksSoA --out hlt.toml\n",
                            declareImport);

} // namespace
} // namespace tracklens
