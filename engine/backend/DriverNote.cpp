#include "engine/backend/DriverNote.h"

#include <map>

namespace tracklens {
namespace {

std::string describe(const std::string& release, int version) {
    return (release.empty() ? "one " : release + ", ") + "for CUDA " + std::to_string(version / 1000) + "." +
           std::to_string(version % 1000 / 10);
}

} // namespace

std::string driverNote(int found, const std::string& release, int needed) {
    const std::map<int, std::string> firstReleases{
        {12000, "525 or later"}, {12090, "575 or later"}, {13000, "580 or later"}};
    const auto first = firstReleases.find(needed);
    return (found > 0 ? "the NVIDIA driver is " + describe(release, found) : "there is no NVIDIA driver") +
           "; this program needs " + describe(first == firstReleases.end() ? "" : first->second, needed);
}

} // namespace tracklens
