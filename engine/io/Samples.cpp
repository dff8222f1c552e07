#include "engine/io/Samples.h"

#include "engine/io/text/FileError.h"

namespace tracklens {

namespace {

std::filesystem::path& prefixInUse() {
    static std::filesystem::path prefix = [] {
        std::error_code ignored;
        return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    }();
    return prefix;
}

} // namespace

std::filesystem::path installPrefix() {
    return prefixInUse();
}

void setInstallPrefix(const std::filesystem::path& prefix) {
    prefixInUse() = prefix;
}

std::filesystem::path findResource(const std::filesystem::path& relative) {
    std::error_code ignored;
    const std::filesystem::path installed = installPrefix() / "share/tracklens";
    // The build links build/share/tracklens to resources/, so both trees look alike.
    if (!std::filesystem::exists(installed / relative, ignored))
        failIn((installed / relative).string(), "this bundled file is missing from the installation");
    return installed / relative;
}

std::filesystem::path sampleFolder() {
    return findResource("samples");
}

std::filesystem::path phase2SampleFolder() {
    return findResource("samples/cms-phase2");
}

} // namespace tracklens
