#include "engine/io/EventSource.h"

#include "engine/io/ZipArchive.h"
#include "engine/io/event/FileRole.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace tracklens {
namespace {

namespace fs = std::filesystem;

struct Entry {
    InputFile file;
    FileName name;
    std::size_t size = 0;
};

/// Orders "event2" before "event10".
std::string naturalKey(std::string_view name) {
    std::string key;
    while (!name.empty()) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
        if (digits > 0)
            key.append(20 - std::min<std::size_t>(digits, 20), '0');
        key += name.substr(0, digits + 1);
        name.remove_prefix(std::min(digits + 1, name.size()));
    }
    return key;
}

/// The files of one folder, on disk or in an archive.
class Folder {
public:
    void add(const Entry& entry) {
        const auto [place, isNew] = m_entries.try_emplace({entry.name.role, entry.name.event}, entry);
        const auto order = [](const Entry& e) { return std::pair(e.name.rank, e.file.displayName()); };
        if (!isNew && order(entry) < order(place->second))
            place->second = entry;
    }

    InputFile file(FileRole role, const std::string& event) const {
        const auto found = m_entries.find({role, event});
        return found == m_entries.end() ? InputFile{} : found->second.file;
    }

    /// Space points win over `hits`, which may then be empty.
    EventSource event(const std::string& name, const InputFile& hits, const InputFile& modulesAbove) const {
        EventSource source;
        source.name = name;
        source.hits = hits;
        if (const InputFile spacePoints = file(FileRole::SpacePoints, name))
            source.simulatedHits = std::exchange(source.hits, spacePoints);
        source.truth = file(FileRole::Truth, name);
        source.particles = file(FileRole::Particles, name);
        source.pixels = file(FileRole::Pixels, name);
        source.measurementMap = file(FileRole::MeasurementMap, name);
        source.modules = modules(modulesAbove);
        return source;
    }

    InputFile modules(const InputFile& otherwise = {}) const {
        const InputFile own = file(FileRole::Modules, "");
        return own ? own : otherwise;
    }

    /// Where no file is named as hits, every CSV file that has no other role is taken for some.
    std::vector<EventSource> events(const InputFile& modulesAbove) const {
        std::map<std::pair<std::string, std::string>, const Entry*> byName;
        for (const FileRole role : {FileRole::Hits, FileRole::SpacePoints, FileRole::Unnamed}) {
            if (role == FileRole::Unnamed && !byName.empty())
                break;
            for (const auto& [key, entry] : m_entries) {
                if (key.first == role)
                    byName.try_emplace({naturalKey(key.second), key.second}, &entry);
            }
        }
        std::vector<EventSource> sources;
        std::shared_ptr<const EventSource> largest;
        std::size_t largestSize = 0;
        for (const auto& [key, entry] : byName) {
            const bool onlySpacePoints = entry->name.role == FileRole::SpacePoints;
            sources.push_back(event(key.second, onlySpacePoints ? InputFile{} : entry->file, modulesAbove));
            if (entry->size > largestSize) {
                largestSize = entry->size;
                largest = std::make_shared<EventSource>(sources.back());
            }
        }
        for (EventSource& source : sources)
            source.largestSibling = largest && largest->hits != source.hits ? largest : nullptr;
        return sources;
    }

private:
    std::map<std::pair<FileRole, std::string>, Entry> m_entries;
};

class Finder {
public:
    std::vector<EventSource> eventsOf(const fs::path& input) {
        std::error_code problem;
        const fs::file_status status = fs::status(input, problem);
        if (problem)
            failIn(input.string(), problem.message());
        if (fs::is_directory(status))
            return inFolder(input);
        const bool namedAsTable = parseFileName(input.filename().string()).role <= FileRole::MeasurementMap;
        if (!namedAsTable && fs::is_regular_file(status) && ZipArchive::isArchive(input))
            return inArchive(input);
        return ofFile(input);
    }

private:
    /// A folder that cannot be listed is empty.
    const Folder& listing(const fs::path& path) {
        const auto [place, isNew] = m_listings.try_emplace(path);
        std::error_code problem;
        for (fs::directory_iterator entry(path.empty() ? "." : path, problem), end; isNew && !problem && entry != end;
             entry.increment(problem)) {
            const std::string leaf = entry->path().filename().string();
            std::error_code unreadable; // reported when the event is read
            if (leaf.starts_with('.') || entry->is_directory(unreadable))
                continue;
            const std::size_t size = entry->file_size(unreadable);
            place->second.add({{path / leaf}, parseFileName(leaf), unreadable ? 0 : size});
        }
        return place->second;
    }

    InputFile modulesAbove(const fs::path& folder) {
        std::error_code ignored;
        return listing(fs::weakly_canonical(folder.empty() ? "." : folder, ignored).parent_path()).modules();
    }

    std::vector<EventSource> inFolder(const fs::path& path) {
        std::error_code problem;
        if (const fs::directory_iterator probe(path, problem); problem)
            failIn(path.string(), problem.message());
        return listing(path).events(modulesAbove(path));
    }

    std::vector<EventSource> inArchive(const fs::path& path) {
        std::map<fs::path, Folder> folders;
        for (const ZipArchive::Member& member : ZipArchive(path).members()) {
            const fs::path inside = member.name;
            folders[inside.parent_path()].add(
                {{path, member.name}, parseFileName(inside.filename().string()), member.size});
        }
        const InputFile outside = listing(path.parent_path()).modules(modulesAbove(path.parent_path()));
        std::vector<EventSource> sources;
        for (const auto& [inside, folder] : folders) {
            const auto parent = folders.find(inside.parent_path());
            const auto found = folder.events(parent == folders.end() ? outside : parent->second.modules(outside));
            sources.insert(sources.end(), found.begin(), found.end());
        }
        return sources;
    }

    /// Any file of an event stands for that event, so that a shell's `*` works.
    std::vector<EventSource> ofFile(const fs::path& path) {
        const Folder& folder = listing(path.parent_path());
        const FileName name = parseFileName(path.filename().string());
        if (name.role == FileRole::Modules)
            return {};
        const InputFile modules = modulesAbove(path.parent_path());
        const bool holdsHits = name.role == FileRole::Hits || name.role >= FileRole::Unnamed;
        EventSource source =
            folder.event(name.event, holdsHits ? InputFile{path} : folder.file(FileRole::Hits, name.event), modules);
        if (name.role == FileRole::SpacePoints)
            source.hits = {path};
        if (!source.hits) // such as "my-tracks.csv", which has no event to belong to
            source = folder.event(parseFileName(path.filename().string(), false).event, {path}, modules);
        return {source};
    }

    std::map<fs::path, Folder> m_listings;
};

} // namespace

std::vector<EventSource> findEvents(const std::vector<fs::path>& inputs) {
    Finder finder;
    std::vector<EventSource> sources;
    std::set<std::string> seen;
    for (const fs::path& input : inputs) {
        std::vector<EventSource> found = finder.eventsOf(input);
        const bool mayBeEmpty = !fs::is_directory(input) && (!sources.empty() || &input != &inputs.back());
        if (found.empty() && !mayBeEmpty)
            failIn(input.string(), "no hits file, such as NAME-hits.csv or NAME-hits.csv.gz, was found here");
        for (EventSource& source : found) {
            if (seen.insert(source.hits.displayName()).second)
                sources.push_back(std::move(source));
        }
    }
    return sources;
}

} // namespace tracklens
