#pragma once

#include <filesystem>
#include <string_view>

namespace tracklens {

/// Writes the file whole or not at all, making its folder if need be. Throws Error, and then leaves an older file
/// of that name as it was.
void writeFileAtomically(const std::filesystem::path& file, std::string_view content);

} // namespace tracklens
