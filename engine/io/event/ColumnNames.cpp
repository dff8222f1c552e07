#include "engine/io/event/ColumnNames.h"

#include "engine/io/text/FileError.h"

#include <algorithm>
#include <ranges>

namespace tracklens {

namespace {

struct FileColumns {
    FileRole role;
    std::string_view prefix;
    std::vector<std::string> names;
};

const std::array<FileColumns, 3> columnsByFile{{
    {FileRole::Hits,
     "hits:",
     {"x", "y", "z", "layer", "layer_id", "volume", "volume_id", "module", "module_id", "geometry_id", "hit_id",
      "sigma_u", "sigma_v", "size_v", "size_v_eighths", "particle_id", "event", "event_id", "none"}},
    {FileRole::Truth, "truth:", {"hit_id", "particle_id", "weight", "event", "event_id", "none"}},
    {FileRole::Particles,
     "particles:",
     {"particle_id", "vx", "vy", "vz", "px", "py", "pz", "q", "charge", "particle_type", "collision", "event",
      "event_id", "none"}},
}};

[[noreturn]] void failUnknown(std::string_view text) {
    std::vector<std::string> lists;
    lists.reserve(columnsByFile.size());
    for (const FileColumns& file : columnsByFile)
        lists.push_back(concat(file.prefix, ' ', joined(file.names)));
    throw Error(concat("the column ", excerpt(text), " is not given as NAME=TITLE; the names are, for ",
                       joined(lists, "; for ")));
}

} // namespace

ColumnNames::ColumnNames(const std::vector<std::string>& texts) {
    for (const std::string& list : texts) {
        for (const auto part : std::views::split(list, ',')) {
            const std::string_view text(part.begin(), part.end());
            const std::size_t equals = text.find('=');
            if (equals == std::string_view::npos || withoutPadding(text.substr(equals + 1)).empty())
                failUnknown(text);
            const std::size_t before = m_renamings.size();
            for (const FileColumns& file : columnsByFile) {
                std::string_view name = withoutPadding(text.substr(0, equals));
                if (name.starts_with(file.prefix))
                    name.remove_prefix(file.prefix.size());
                const ColumnTitle title(name);
                if (std::ranges::any_of(file.names, [&](const std::string& known) { return title.isWithUnit(known); }))
                    m_renamings.push_back(
                        {file.role, {std::string(name), std::string(withoutPadding(text.substr(equals + 1)))}});
            }
            if (m_renamings.size() == before)
                failUnknown(text);
        }
    }
}

std::vector<Renaming> ColumnNames::of(FileRole role) const {
    std::vector<Renaming> renamings;
    for (const auto& [file, renaming] : m_renamings) {
        if (file == role)
            renamings.push_back(renaming);
    }
    return renamings;
}

} // namespace tracklens
