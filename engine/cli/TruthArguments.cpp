#include "engine/cli/TruthArguments.h"

#include <CLI/CLI.hpp>

namespace tracklens {

void TruthArguments::addTracksTo(CLI::App& app) {
    app.add_option("--tracks", tracks,
                   "Take another tracker's tracks in place of ours: a file, a folder of NAME-tracks.csv, or a ROOT or "
                   "Parquet INPUT again for its own")
        ->type_name("PATH");
}

std::unique_ptr<TrackFiles> TruthArguments::trackFiles(const std::vector<EventSource>& sources) const {
    return tracks.empty() ? nullptr : std::make_unique<TrackFiles>(tracks, sources, 0, common.reading.collections);
}

void TruthArguments::addWithTruthTo(CLI::App& app) {
    const auto number = [&](const char* name, auto& value, const char* unit, const char* help) {
        app.add_option(name, value, help)->type_name(unit)->capture_default_str()->group("Truth");
    };
    number("--min-pt", selection.minPt, "GEV", "The least pT of a particle that should be found");
    number("--min-layers", selection.minLayers, "N", "The fewest reconstructed layers on which it has hits");
    app.add_flag("--all-layers", selection.countsAllLayers,
                 "Also count the layers of detectors.csv that are not reconstructed")
        ->group("Truth");
    number("--max-radius", selection.maxProductionRadius, "CM", "It is made nearer than this to the beam");
    number("--match-fraction", selection.match.fraction, "SHARE",
           "A track matches the particle that made more than this share of its hits");
    number("--vertex-window", selection.vertexWindow, "CM", "A vertex matches a collision that is nearer in z");
    std::vector<std::string> qualities;
    for (const Quality quality : allQualities) {
        if (quality >= Quality::Loose)
            qualities.emplace_back(qualityName(quality));
    }
    app.add_option_function<std::string>(
           "--min-quality", [this](const std::string& name) { selection.match.minQuality = *parseQuality(name); },
           "The lowest quality of a track that counts: loose, strict, tight or, by default, highPurity")
        ->transform(CLI::IsMember(qualities, CLI::ignore_case))
        ->option_text("QUALITY")
        ->group("Truth");
    addTo(app);
}

} // namespace tracklens
