#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Detector.h"

#include <filesystem>

namespace tracklens {

/// The presets of resources/presets, which are compiled in.
std::vector<std::string> bundledPresetNames();

/// Those that were made for this detector or for any, its default first.
std::vector<std::string> bundledPresetNames(const Detector& detector);

/// A bundled preset by its name, or a TOML file; empty for the detector's default. Keys that the preset lacks keep
/// their defaults. Throws Error.
Parameters loadPreset(const std::string& nameOrFile, const Detector& detector);

/// `origin` names the text in messages.
Parameters parsePreset(const std::string& text, const std::string& origin, const Detector& detector);

/// What a preset says of itself.
struct PresetPurpose {
    std::string detector;   ///< empty if it is for any
    double typicalHits = 0; ///< in an event that it was tuned on; 0 if it does not say
};

/// Of a bundled preset or a TOML file. Throws Error.
PresetPurpose purposeOfPreset(const std::string& nameOrFile);

/// Every parameter, with its unit and help as a comment. For a derived detector, the lists by layer and pair are
/// left out where they are its own.
std::string formatPreset(const Parameters& parameters, const Detector& detector);
void savePreset(const std::filesystem::path& file, const Parameters& parameters, const Detector& detector);

} // namespace tracklens
