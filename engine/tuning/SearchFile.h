#pragma once

#include "engine/tuning/Search.h"

#include <filesystem>

namespace tracklens {

/// Versioned TOML, from which a Tuner goes on exactly as if it had never stopped.
std::string formatSearch(const Search& search, const Detector& detector);
void saveSearch(const std::filesystem::path& file, const Search& search, const Detector& detector);

/// Both throw Error, naming the line and the cause. `origin` names the text in messages.
Search parseSearch(const std::string& text, const std::string& origin, const Detector& detector);
Search loadSearch(const std::filesystem::path& file, const Detector& detector);

} // namespace tracklens
