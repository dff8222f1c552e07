#include "engine/backend/Process.h"
#include "gui/shell/Launch.h"
#include "render/OpenGlReport.h"
#include "render/Scene.h"

#include <CLI/CLI.hpp>

#include <cstdio>

int main(int argc, char** argv) {
    using namespace tracklens;
    using namespace tracklens::gui;
    prepareProcess();
    LaunchOptions options;
    CLI::App app("An event display with its own track reconstruction.", "tracklens");
    app.set_version_flag("--version", "TrackLens " TRACKLENS_VERSION);
    app.add_option("INPUT", options.inputs,
                   "Hits files (CSV, ROOT or Parquet), folders of them, or a session; by default the bundled events")
        ->type_name("");
    app.add_option("--event", options.event, "The event to show or export; by default the first")->type_name("NAME");
    app.add_option("--screenshot", options.screenshot, "Reconstruct, save the whole window, and exit")
        ->type_name("FILE.png");
    app.add_option(
           "--export", options.exports,
           "Reconstruct, write a .png, .svg, .pdf, .gltf, .vtp, .csv or Phoenix .json, and exit; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    app.add_option("--report", options.report, "Reconstruct all events, write slides about them, and exit")
        ->type_name("FILE.pdf");
    CLI::Option* baseline =
        app.add_option("--baseline", options.baseline, "Compare with the cuts of this preset")->type_name("NAME|FILE");
    app.add_option("--tracks", options.tracks,
                   "Compare with another tracker's tracks: a file, or a folder of NAME-tracks.csv")
        ->type_name("PATH")
        ->excludes(baseline);
    app.add_option("--view", options.views, "The views to show; the first is exported")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(std::vector<std::string>(viewNames.begin(), viewNames.end())))
        ->option_text("3d,rphi,rz,beam");
    app.add_option("--size", options.size, "Of the window, and of an exported picture")->type_name("WIDTHxHEIGHT");
    app.add_option("--table", options.table,
                   "The table to export: tracks (the default), vertices, particles, hits, crossings, collisions, "
                   "events or counters")
        ->type_name("NAME");
    app.add_option("--filter", options.filter, "That table's filter, such as 'pt > 2 quality >= tight'")
        ->type_name("TEXT");
    CLI::Option* minPt = app.add_option("--min-pt", options.minPt, "Draw only the tracks above this pT, and their hits")
                             ->check(CLI::Range(0.0, 1e4))
                             ->type_name("GEV");
    CLI::Option* only =
        app.add_option("--only", options.only, "Draw only these tracks, such as 'vertex = 0'")->type_name("TEXT");
    app.add_flag("--all", options.showAll, "Draw every track, hit and linked cell; by default a busy event is thinned")
        ->excludes(minPt, only);
    app.add_flag("--layer-names", options.layerNames, "Name the layers in the views");
    app.add_flag("--eta-guides", options.etaGuides, "Draw lines of equal η in the r–z view");
    app.add_flag("--no-caption", options.noCaption, "Leave the caption out of exported pictures");
    app.add_option("--colour", options.colour,
                   "Colour by vertex (the default), pt, charge, quality, chi2, layer or truth")
        ->type_name("NAME");
    app.add_option("--theme", options.theme, "The colours of the window and of exported pictures")
        ->check(CLI::IsMember({"dark", "light"}))
        ->option_text("dark|light");
    const CLI::Option* openGl = app.add_flag("--opengl", "Tell which OpenGL is found, or why none is usable, and exit");
    app.add_option("--lesson", options.lesson, "Start one of the bundled lessons, or your own")->type_name("1-6|FILE");
    app.add_flag("--presentation", options.presentation, "The views alone on the full screen, for a projector");
    addCommonOptions(app, options.common);
    app.get_formatter()->enable_footer_formatting(false);
    app.footer("Examples:\n"
               "  tracklens\n"
               "  tracklens events/ --preset cms-quadruplets --set z0Cut=15\n"
               "  tracklens work.tracklens --screenshot window.png --size 1920x1080\n"
               "  tracklens events/ --preset tuned.toml --baseline cms-triplets --report tuned.pdf\n"
               "  tracklens my-hits.csv --export rz.pdf --view rz --theme light\n");
    try {
        app.parse(argc, argv);
        if (*openGl) {
            const OpenGlReport report = examineOpenGl();
            std::puts(report.verdict.c_str());
            return report.usable ? 0 : 1;
        }
        return launch(argv[0], TRACKLENS_VERSION, options);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "tracklens: %s\n", error.what());
        return 1;
    }
}
