#pragma once

#include "engine/cli/options/CommonOptions.h"

namespace tracklens::gui {

/// The command line of the window's program.
struct LaunchOptions {
    CommonOptions common;
    std::vector<std::filesystem::path> inputs;
    std::string event; ///< the name of the one to show; else the first
    std::filesystem::path screenshot;
    std::vector<std::filesystem::path> exports;
    std::filesystem::path report;
    std::string baseline; ///< a preset
    std::filesystem::path tracks;
    std::vector<std::string> views; ///< of viewNames; the first is the one exported
    std::string size;               ///< WIDTHxHEIGHT
    std::string table = "tracks";
    std::optional<std::string> filter;
    std::optional<double> minPt; ///< these three narrow the views, in place of what would suit the event
    std::string only;
    bool showAll = false;
    bool layerNames = false;
    bool etaGuides = false;
    bool noCaption = false;
    std::string colour;
    std::string theme;
    std::string lesson; ///< a bundled one's number, or a file
    bool presentation = false;

    /// Else it writes files, and nobody is there to answer a question.
    bool isInteractive() const { return screenshot.empty() && exports.empty() && report.empty(); }
};

/// Runs the window, or writes the files that were asked for without one. Returns the exit status. Throws Error.
int launch(char* program, const char* version, const LaunchOptions& options);

} // namespace tracklens::gui
