#pragma once

#include <filesystem>
#include <string_view>

namespace tracklens {

/// Throws Error, naming the format and a way out, if these first bytes are those of a known binary format.
void refuseKnownBinary(std::string_view start, std::string_view origin);

/// Throws Error if it is a ROOT file. Kept for the programs of release 0.1, whose readers took none.
void refuseRootFile(const std::filesystem::path& file);

} // namespace tracklens
