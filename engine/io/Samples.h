#pragma once

#include <filesystem>

namespace tracklens {

/// A file or folder of resources/, such as "samples", in the running program's build or install tree.
/// Throws Error if it is not there.
std::filesystem::path findResource(const std::filesystem::path& relative);

/// The folder of the bundled events, to be passed to findEvents(). The first has pile-up 50, the second none.
std::filesystem::path sampleFolder();

} // namespace tracklens
