#pragma once

// Settings made from presets and KEY=VALUE changes, and ways to compare them.

#include "engine/config/ParameterAccess.h"

#include <QString>

namespace tracklens::test {

/// The bundled detector cms-phase1.
const Detector& cms();

Parameters withAssignments(Parameters parameters, const std::vector<std::string>& assignments);

/// The CMS defaults with some changes.
Settings cmsSettings(const std::vector<std::string>& assignments = {});

/// A preset with some changes, in the detector's nominal field.
Settings presetSettings(const std::string& preset, const std::vector<std::string>& assignments = {},
                        const Detector& detector = cms());

/// The keys of the parameters that differ; empty if none does.
QString differences(const Parameters& a, const Parameters& b);

/// Throws if there is no such pair.
Index pairNamed(const Detector& detector, const std::string& name);

/// An export without the comments that carry what CMSSW has no parameter for.
std::string withoutComments(const std::string& text);

} // namespace tracklens::test
