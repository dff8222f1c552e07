#include "engine/io/event/FileRole.h"

#include "engine/io/ConditionsFile.h"
#include "engine/io/text/Strings.h"

namespace tracklens {
namespace {

constexpr struct {
    std::string_view ending;
    FileRole role;
} endings[] = {
    {"hits", FileRole::Hits},
    {"simhits", FileRole::Hits},
    {"spacepoint", FileRole::SpacePoints},
    {"spacepoints", FileRole::SpacePoints},
    {"truth", FileRole::Truth},
    {"particles", FileRole::Particles},
    {"particles_initial", FileRole::Particles},
    {"particles_simulated", FileRole::Particles},
    {"cells", FileRole::Pixels},
    {"measurement-simhit-map", FileRole::MeasurementMap},
    {"particles_final", FileRole::Unused},
    {"measurements", FileRole::Measurements},
    {"tracks", FileRole::Unused},
    {"vertices", FileRole::Unused},
    {"seeds", FileRole::Unused},
};

} // namespace

FileName parseFileName(std::string_view name, bool withRole) {
    using enum FileRole;
    std::string stem = lowerCased(name);
    const auto strip = [&stem](std::string_view ending) {
        const bool present = stem.size() > ending.size() && stem.ends_with(ending);
        if (present)
            stem.resize(stem.size() - ending.size());
        return present;
    };
    if (stem.ends_with(".toml") || stem == fieldMapFileName)
        return {Settings, stem, 0};
    const bool zipped = strip(".zip");
    const bool gzipped = strip(".gz");
    const bool text = strip(".txt") || strip(".dat");
    const bool csv = strip(".csv") || strip(".tsv");
    int rank = 4 * zipped + 2 * gzipped + text;
    if (stem == "detectors" && (csv || text || zipped))
        return {Modules, "", rank};
    for (const auto& [ending, role] : endings) {
        rank += 8;
        if (!withRole || !stem.ends_with(ending) || !(csv || text))
            continue;
        const std::size_t start = stem.size() - ending.size();
        if (start == 0)
            return {role, "event", rank};
        if (std::string_view("-_. ").find(stem[start - 1]) != std::string_view::npos)
            return {role, start == 1 ? "event" : std::string(name.substr(0, start - 1)), rank};
    }
    return {csv ? Unnamed : Other, std::string(name.substr(0, stem.size())), rank};
}

} // namespace tracklens
