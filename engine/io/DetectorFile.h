#pragma once

#include "engine/model/Detector.h"

#include <filesystem>
#include <memory>

namespace tracklens {

/// The detectors of resources/detectors, which are compiled in.
const std::vector<std::shared_ptr<const Detector>>& bundledDetectors();

/// A bundled detector by its name, or a TOML file. Throws Error.
std::shared_ptr<const Detector> loadDetector(const std::string& nameOrFile);

/// `origin` names the text in messages.
Detector parseDetector(const std::string& text, const std::string& origin);

std::string formatDetector(const Detector& detector);
void saveDetector(const std::filesystem::path& file, const Detector& detector);

} // namespace tracklens
