#pragma once

#include "engine/model/Event.h"

#include <filesystem>

namespace tracklens {

/// A detector file of this name is used for the events beside it.
inline constexpr std::string_view detectorFileName = "detector.toml";

/// NAME-hits.csv and, if the event has truth, NAME-truth.csv and NAME-particles.csv. Hits that are on no layer of the
/// detector are left out. Throws Error.
void writeEvent(const std::filesystem::path& folder, const Event& event);

/// What the events of a folder share: detectors.csv if there are modules, and the detector unless it is a bundled one.
/// Throws Error.
void writeGeometry(const std::filesystem::path& folder, const Event& event);

} // namespace tracklens
