// TrackFiles: which file, or which rows of one, hold the tracks of an event.
#include "engine/io/TracksFile.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/ImportedFiles.h"
#include "engine/io/text/Numbers.h"

#include <algorithm>

namespace tracklens {
namespace {

/// What follows the event's name in a file's; nothing if the file is not named after it.
std::optional<std::string> endingAfter(const std::string& event, const std::string& file) {
    const bool isNamed = file.size() > event.size() && file.starts_with(event) &&
                         std::string_view("-_. ").find(file[event.size()]) != std::string_view::npos;
    return isNamed ? std::optional(file.substr(event.size())) : std::nullopt;
}

/// As "event000021000" ends in 21000.
bool endsInNumber(const std::string& name, const std::string& number) {
    const auto own = parseWholeNumber(name.substr(name.find_last_not_of("0123456789") + 1));
    return own && std::to_string(own->magnitude) == number;
}

/// Whether the folder holds the event's ROOT or Parquet file, at any depth, and no other file that is named after it.
bool standsForOwnTracks(const std::filesystem::path& folder, const EventSource& source) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path below = fs::absolute(source.hits.path).lexically_normal().lexically_relative(folder);
    return source.isImported && !below.empty() && *below.begin() != ".." &&
           std::ranges::none_of(fs::directory_iterator(folder, ignored), [&](const fs::path& file) {
               return endingAfter(source.name, file.filename()) && !isNamedAsImported(file);
           });
}

} // namespace

TrackFiles::TrackFiles(const std::filesystem::path& path, const std::vector<EventSource>& sources, std::size_t shown,
                       std::vector<std::string> collections)
    : m_path(std::filesystem::absolute(path).lexically_normal()), m_collections(std::move(collections)) {
    std::error_code problem;
    if (std::filesystem::is_directory(m_path, problem))
        m_folder = m_path.has_filename() ? m_path : m_path.parent_path();
    else if (!std::filesystem::exists(m_path, problem))
        failIn(path.string(), "there is no such file or folder");
    if (needsImporter(m_path) || (!m_folder.empty() && standsForOwnTracks(m_folder, sources.at(shown)))) {
        if (!sources.at(shown).isImported)
            failIn(path.string(), "tracks in ROOT or Parquet go only with the hits of such a file");
        m_isImported = true;
        m_name = m_path.stem();
        m_isOwn = !m_folder.empty() || std::ranges::any_of(sources, [&](const EventSource& source) {
            return std::filesystem::absolute(source.hits.path).lexically_normal() == m_path;
        });
        return;
    }
    const std::string file = m_path.filename().string();
    for (const EventSource& source : m_folder.empty() ? std::span(sources) : std::span<const EventSource>()) {
        if (const auto ending = endingAfter(source.name, file); ending && (source.key.empty() || source.isImported)) {
            m_folder = m_path.parent_path();
            m_ending = *ending;
        }
    }
    m_name = m_folder.empty() ? file.substr(0, file.find('.', 1)) : m_folder.filename().string();
    if (m_folder.empty()) {
        m_text = readText({m_path});
        m_rowsByEvent = splitIntoEvents(m_text, m_path.string(), {});
        m_onlyEvent = sources.at(shown).name;
        return;
    }
    for (const auto& entry : std::filesystem::directory_iterator(m_folder, problem))
        m_files.push_back(entry.path().filename().string());
    if (problem)
        failIn(m_folder.string(), problem.message());
    std::ranges::sort(m_files);
}

std::filesystem::path TrackFiles::fileOf(const EventSource& source) const {
    std::vector<std::string> found;
    for (const std::string& file : m_files) {
        const std::string ending = endingAfter(source.name, file).value_or("");
        const std::string lower = lowerCased(ending);
        if (m_ending.empty() ? lower.starts_with("-tracks.") : ending == m_ending)
            return m_folder / file;
        if (m_ending.empty() &&
            (lower.find("tracks") != std::string::npos || lower.find("submission") != std::string::npos))
            found.push_back(file);
    }
    if (found.size() != 1)
        failIn(m_folder.string(), found.empty()
                                      ? "there is no " + source.name + (m_ending.empty() ? "-tracks.csv" : m_ending)
                                      : "name one of these files: " + joined(found));
    return m_folder / found[0];
}

ListedTracks TrackFiles::read(const EventSource& source) const {
    if (m_isImported) {
        if (!source.isImported)
            failIn(m_path.string(), "it has no tracks of ", source.name);
        const TrackTables tables = importTracksOf(source, m_collections, m_isOwn ? source.hits.path : m_path);
        ListedTracks listed = parseTracks(*tables.tracks.text, tables.tracks.displayName());
        if (tables.vertices)
            addVertices(listed, *tables.vertices.text, tables.vertices.displayName());
        listed.notes = tables.notes;
        listed.tracker = tables.name;
        return listed;
    }
    if (m_folder.empty()) {
        if (m_rowsByEvent.empty() && source.name == m_onlyEvent)
            return parseTracks(m_text, m_path.string());
        const auto rows = std::ranges::find_if(m_rowsByEvent, [&](const auto& entry) {
            return entry.first == source.name || entry.first == source.key || endsInNumber(source.name, entry.first);
        });
        if (rows == m_rowsByEvent.end())
            failIn(m_path.string(), "it has no tracks of ", source.name,
                   m_rowsByEvent.empty() ? ": it names no event, and is taken as those of " + m_onlyEvent : "");
        return parseTracks(m_text, m_path.string(), {.rows = rows->second});
    }
    const std::filesystem::path file = fileOf(source);
    ListedTracks listed = parseTracks(readText({file}), file.string());
    for (const std::string& other : m_files) {
        if (other.starts_with(source.name + "-vertices.") &&
            file.filename().string().starts_with(source.name + "-tracks."))
            addVertices(listed, readText({m_folder / other}), (m_folder / other).string());
    }
    return listed;
}

} // namespace tracklens
