#pragma once

#include "engine/conditions/Conditions.h"
#include "engine/conditions/Finding.h"
#include "engine/config/Parameters.h"

namespace tracklens {

/// Holds a sample against the conditions and cuts in use. It is quick, so it can follow every change of them.
/// `preset` is the NAME or FILE that the cuts started from; empty for the detector's default.
std::vector<Finding> findingsOf(const Survey& survey, const Conditions& conditions, const Parameters& parameters,
                                const std::string& preset);

/// The field along z, in T, that truth and hits imply together; nothing if they do not tell it.
std::optional<double> fieldFromTruth(const Survey& survey);

/// The same, rounded, to take the place of the assumed field. Nothing if it agrees with that of a known detector.
std::optional<double> fieldToFollow(const Survey& survey, const Conditions& assumed);

} // namespace tracklens
