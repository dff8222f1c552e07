#pragma once

#include "engine/io/EventReader.h"
#include "engine/reco/Pipeline.h"

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace tracklens {

/// The options that the window and the command line share.
struct CommonOptions {
    std::string preset;                   ///< NAME or FILE; empty for the detector's default
    std::vector<std::string> assignments; ///< KEY=VALUE, applied after the preset
    std::optional<Field> field;           ///< else the detector's nominal field
    Vector3 beamSpot;                     ///< cm
    EngineOptions engine;                 ///< for Pipeline
    ReadOptions reading;                  ///< for EventReader
    std::vector<std::string> notes;       ///< what was assumed in reading the field map, for the user
    bool beamSpotGiven = false;           ///< tells a given origin from none

    std::optional<Vector3> givenBeamSpot() const {
        return beamSpotGiven || beamSpot != Vector3{} ? std::optional(beamSpot) : std::nullopt;
    }
};

/// Adds --preset, --set, --mask, --shift, --backend, --threads, --memory, --detector, --units, --column,
/// --collections, --field, --field-units and --beam-spot. `options` must outlive the parse, which also reads a field
/// map and so may throw Error.
void addCommonOptions(CLI::App& app, CommonOptions& options);
/// Only the last three of those.
void addFieldAndBeamOptions(CLI::App& app, CommonOptions& options);

/// From the options alone; engine/conditions also heeds the files and the hits.
/// Throws Error if the preset or an assignment does not suit the detector.
Settings makeSettings(const CommonOptions& options, const Detector& detector);

} // namespace tracklens
