#pragma once

#include "engine/config/ParameterTable.h"

#include <optional>
#include <string>

namespace tracklens {

Parameters defaultParameters(const Detector& detector);

/// Default parameters, the nominal field, and the beam spot at the origin.
Settings defaultSettings(const Detector& detector);

/// By key or alias. Throws Error, naming the nearest valid key, if there is none.
const ParameterSpec& findParameter(std::string_view key);

/// Throws Error, and changes nothing, if the value has the wrong type, length or range.
void setParameter(Parameters& parameters, const ParameterSpec& spec, const ParameterValue& value);

/// Sets "KEY" or one element "KEY[3]" from text: true, 0.5, "[1, 2]" or "1,2". A single number fills a whole
/// per-layer or per-pair list. Throws as the two functions above.
void setParameter(Parameters& parameters, std::string_view key, std::string_view text);

/// The same for "KEY=VALUE".
void applyAssignment(Parameters& parameters, std::string_view assignment);

/// The shortest text that reads back as the same value, both here and as TOML.
std::string formatValue(const ParameterSpec& spec, const ParameterValue& value);

/// Throws Error unless every value is in range and every list suits the detector.
void validate(const Parameters& parameters, const Detector& detector);

/// The switch that keeps a parameter from having any effect; null if there is none.
const ParameterSpec* switchAgainst(const ParameterSpec& spec, const Parameters& parameters);

std::vector<const ParameterSpec*> differingParameters(const Parameters& a, const Parameters& b);

/// Where a run must start after this change; nothing if the two are equal.
std::optional<Stage> firstAffectedStage(const Settings& before, const Settings& after);

} // namespace tracklens
