#pragma once

#include <filesystem>
#include <string_view>

namespace tracklens {

/// Throws Error, naming the format and a way out, if these first bytes are those of a known binary format.
void refuseKnownBinary(std::string_view start, std::string_view origin);

/// Throws Error, listing its trees, if this is a ROOT file.
void refuseRootFile(const std::filesystem::path& file);

} // namespace tracklens
