#pragma once

#include <filesystem>

namespace tracklens {

/// The folder that holds bin, lib and share: by default the one above that of the running program. The build tree has
/// the same layout.
std::filesystem::path installPrefix();
/// For a program that lies elsewhere. Call it before any event is read.
void setInstallPrefix(const std::filesystem::path& prefix);

/// A file or folder of resources/, such as "samples", below installPrefix().
/// Throws Error if it is not there.
std::filesystem::path findResource(const std::filesystem::path& relative);

/// The folder of the bundled events, to be passed to findEvents(). The first has pile-up 50, the second none.
std::filesystem::path sampleFolder();

/// The folder of one bundled event of cms-phase2, without pile-up.
std::filesystem::path phase2SampleFolder();

} // namespace tracklens
