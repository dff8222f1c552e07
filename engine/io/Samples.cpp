#include "engine/io/Samples.h"

#include "engine/io/text/FileError.h"

namespace tracklens {

std::filesystem::path findResource(const std::filesystem::path& relative) {
    std::error_code ignored;
    const std::filesystem::path prefix =
        std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    const std::filesystem::path installed = prefix / "share/tracklens";
    // The build links build/share/tracklens to resources/, so both trees look alike.
    if (!std::filesystem::exists(installed / relative, ignored))
        failIn((installed / relative).string(), "this bundled file is missing from the installation");
    return installed / relative;
}

std::filesystem::path sampleFolder() {
    return findResource("samples");
}

} // namespace tracklens
