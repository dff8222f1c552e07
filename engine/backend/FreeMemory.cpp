#include "engine/backend/FreeMemory.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>

#include <sys/resource.h>
#include <unistd.h>

namespace tracklens {
namespace {

using std::filesystem::path;

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number after `key` in a file of lines "KEY NUMBER"; with no key, the file's first.
std::optional<std::size_t> numberIn(const path& file, std::string_view key = {}) {
    std::ifstream text(file);
    for (std::string word; !key.empty() && text >> word && word != key;)
        text.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    std::size_t number = 0;
    return text >> number ? std::optional(number) : std::nullopt;
}

std::size_t less(std::size_t whole, std::size_t part) {
    return whole - std::min(whole, part);
}

bool listsMemory(const std::string& commaSeparated) {
    return ("," + commaSeparated + ",").find(",memory,") != std::string::npos;
}

/// The names of one version of the control groups.
struct GroupVersion {
    std::string_view fileSystem;
    std::string_view limit;
    std::string_view usage;
    std::string_view cachePrefix; ///< of the rows of memory.stat that include the groups below
    bool isUnified;
};

constexpr GroupVersion version1{"cgroup", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_", false};
constexpr GroupVersion version2{"cgroup2", "memory.max", "memory.current", "", true};

/// The file cache counts as free, since the kernel gives it up before it ends a process.
std::size_t freeInGroup(const path& folder, const GroupVersion& version) {
    const std::optional<std::size_t> limit = numberIn(folder / version.limit);
    if (!limit)
        return unlimited;
    std::size_t used = numberIn(folder / version.usage).value_or(0);
    for (const char* cache : {"active_file", "inactive_file"})
        used = less(used, numberIn(folder / "memory.stat", std::string(version.cachePrefix) + cache).value_or(0));
    return less(*limit, used);
}

/// From lines "NUMBER:CONTROLLERS:GROUP", where version 2 names no controller.
path ownGroup(const path& root, const GroupVersion& version) {
    std::ifstream table(root / "proc/self/cgroup");
    for (std::string number, controllers, group;
         std::getline(table, number, ':') && std::getline(table, controllers, ':') && std::getline(table, group);) {
        if (version.isUnified ? controllers.empty() : listsMemory(controllers))
            return group;
    }
    return "/";
}

/// The least over the process's own group and those above it, as far up as they are mounted.
std::size_t freeInGroups(const path& root, const GroupVersion& version) {
    const path own = ownGroup(root, version);
    std::size_t bytes = unlimited;
    std::ifstream mounts(root / "proc/self/mountinfo");
    // A line is "ID PARENT DEVICE TOP-GROUP FOLDER ... - FILE-SYSTEM SOURCE OPTIONS".
    for (std::string line; std::getline(mounts, line);) {
        std::istringstream words(line);
        std::string word, top, mountPoint, fileSystem, options;
        words >> word >> word >> word >> top >> mountPoint;
        while (words >> word && word != "-") {
        }
        words >> fileSystem >> word >> options;
        if (fileSystem != version.fileSystem || !(version.isUnified || listsMemory(options)))
            continue;
        path folder = root / path(mountPoint).relative_path();
        bytes = std::min(bytes, freeInGroup(folder, version));
        for (const path& name : own.lexically_relative(top)) {
            if (name == "..")
                break;
            bytes = std::min(bytes, freeInGroup(folder /= name, version));
        }
    }
    return bytes;
}

} // namespace

FreeMemory freeHostMemory(const path& root) {
    // MemAvailable also counts the file cache that the kernel would give up.
    const std::optional<std::size_t> kilobytes = numberIn(root / "proc/meminfo", "MemAvailable:");
    const std::size_t machine = kilobytes ? *kilobytes * 1024 : sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const auto freeUnder = [&](auto resource, std::string_view usageKey) {
        rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
        getrlimit(resource, &limit);
        return less(limit.rlim_cur, 1024 * numberIn(root / "proc/self/status", usageKey).value_or(0));
    };
    return std::ranges::min(
        {FreeMemory{machine, "on this machine"},
         FreeMemory{std::min(freeInGroups(root, version1), freeInGroups(root, version2)), "in this container"},
         FreeMemory{freeUnder(RLIMIT_AS, "VmSize:"), "under ulimit -v"},
         FreeMemory{freeUnder(RLIMIT_DATA, "VmData:"), "under ulimit -d"}},
        {}, &FreeMemory::bytes);
}

} // namespace tracklens
