#include "engine/io/EventSource.h"

#include "engine/io/ConditionsFile.h"
#include "engine/io/ZipArchive.h"
#include "engine/io/event/EventFiles.h"
#include "engine/io/event/FileRole.h"
#include "engine/io/event/ImportedFiles.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace tracklens {
namespace {

namespace fs = std::filesystem;

struct FolderEntry {
    InputFile file;
    FileName name;
    std::size_t size = 0;
};

struct Found {
    EventSource source;
    std::size_t size = 0; ///< of its hits, in bytes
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

/// A name after its naturalKey().
using SortKey = std::pair<std::string, std::string>;

/// The files of one folder, on disk or in an archive.
class Folder {
public:
    void add(const FolderEntry& entry) {
        const auto [place, isNew] = m_entries.try_emplace({entry.name.role, entry.name.event}, entry);
        m_hasImported |= isNamedAsImported(entry.file.path);
        const auto order = [](const FolderEntry& e) { return std::pair(e.name.rank, e.file.displayName()); };
        if (!isNew && order(entry) < order(place->second))
            place->second = entry;
    }

    InputFile file(FileRole role, const std::string& event) const {
        const auto found = m_entries.find({role, event});
        return found == m_entries.end() ? InputFile{} : found->second.file;
    }

    bool has(FileRole role) const {
        const auto next = m_entries.lower_bound({role, ""});
        return next != m_entries.end() && next->first.first == role;
    }

    /// ROOT or Parquet files, or a folder that is named after hits, as ColliderML's are.
    bool mayHoldImported() const { return m_hasImported; }
    void addFolder(const std::string& name) { m_hasImported |= name.ends_with("tracker_hits"); }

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
        source.measurements = file(FileRole::Measurements, name);
        if (!source.hits && source.modules)
            source.hits = source.measurements;
        source.conditions = file(FileRole::Settings, std::string(conditionsFileName));
        return source;
    }

    InputFile modules(const InputFile& otherwise = {}) const {
        const InputFile own = file(FileRole::Modules, "");
        return own ? own : otherwise;
    }

    /// Where no file is named as hits, every CSV file that has no other role is taken for some.
    std::vector<Found> events(const InputFile& modulesAbove) const {
        std::map<SortKey, const FolderEntry*> byName;
        for (const FileRole role : {FileRole::Hits, FileRole::SpacePoints, FileRole::Measurements, FileRole::Unnamed}) {
            if ((role == FileRole::Unnamed && !byName.empty()) ||
                (role == FileRole::Measurements && !modules(modulesAbove)))
                continue;
            for (const auto& [key, entry] : m_entries) {
                if (key.first == role)
                    byName.try_emplace({naturalKey(key.second), key.second}, &entry);
            }
        }
        std::vector<Found> sources;
        for (const auto& [key, entry] : byName) {
            const bool holdsHits = entry->name.role == FileRole::Hits || entry->name.role == FileRole::Unnamed;
            sources.push_back({event(key.second, holdsHits ? entry->file : InputFile{}, modulesAbove), entry->size});
        }
        return sources;
    }

private:
    std::map<std::pair<FileRole, std::string>, FolderEntry> m_entries;
    bool m_hasImported = false;
};

class Finder {
public:
    explicit Finder(const std::vector<std::string>& columns) : m_columns(columns), m_files({.columns = columns}) {}

    std::vector<Found> eventsOf(const fs::path& input, bool isAlone) {
        std::error_code problem;
        const fs::file_status status = fs::status(input, problem);
        if (problem)
            failIn(input.string(), problem.message());
        if (fs::is_directory(status))
            return inFolder(input);
        if (needsImporter(input))
            return ofImportedFile(input, isAlone);
        const bool namedAsTable = parseFileName(input.filename().string()).role <= FileRole::MeasurementMap;
        if (!namedAsTable && fs::is_regular_file(status) && ZipArchive::isArchive(input))
            return inArchive(input);
        return split(ofFile(input), nullptr);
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
            if (leaf.starts_with('.'))
                continue;
            if (entry->is_directory(unreadable)) {
                place->second.addFolder(leaf);
                continue;
            }
            const std::size_t size = entry->file_size(unreadable);
            place->second.add({{path / leaf}, parseFileName(leaf), unreadable ? 0 : size});
        }
        return place->second;
    }

    InputFile modulesAbove(const fs::path& folder) {
        std::error_code ignored;
        return listing(fs::weakly_canonical(folder.empty() ? "." : folder, ignored).parent_path()).modules();
    }

    std::vector<Found> inFolder(const fs::path& path) {
        std::error_code problem;
        if (const fs::directory_iterator probe(path, problem); problem)
            failIn(path.string(), problem.message());
        const Folder& folder = listing(path);
        const std::vector<Found> texts = folder.events(modulesAbove(path));
        if (folder.mayHoldImported() && !folder.has(FileRole::Hits) && !folder.has(FileRole::SpacePoints)) {
            try {
                return imported(listImported(path, m_columns));
            } catch (const Error&) {
                if (texts.empty())
                    throw;
            }
        }
        return split(texts, nullptr);
    }

    /// Among other inputs, a file that cannot be read stands for one event, which fails in its turn.
    std::vector<Found> ofImportedFile(const fs::path& path, bool isAlone) {
        try {
            return imported(listImported(path, m_columns));
        } catch (const Error&) {
            if (isAlone)
                throw;
        }
        Found found;
        found.source.name = path.stem().string();
        found.source.hits = {path};
        found.source.isImported = true;
        return {found};
    }

    std::vector<Found> imported(const std::vector<ImportedEvent>& events) {
        std::vector<Found> sources;
        EventSource shared;
        for (const auto& [listed, size] : events) {
            if (const fs::path folder = listed.hits.path.parent_path(); listed.hits != shared.hits)
                shared = listing(folder).event("", listed.hits, modulesAbove(folder));
            EventSource& source = sources.emplace_back(listed, size).source;
            source.modules = shared.modules;
            source.conditions = shared.conditions;
        }
        return sources;
    }

    std::vector<Found> inArchive(const fs::path& path) {
        const ZipArchive archive(path);
        std::map<fs::path, Folder> folders;
        for (const ZipArchive::Member& member : archive.members()) {
            const fs::path inside = member.name;
            folders[inside.parent_path()].add(
                {{path, member.name}, parseFileName(inside.filename().string()), member.size});
        }
        const InputFile outside = listing(path.parent_path()).modules(modulesAbove(path.parent_path()));
        std::vector<Found> sources;
        for (const auto& [inside, folder] : folders) {
            const auto parent = folders.find(inside.parent_path());
            const auto found = folder.events(parent == folders.end() ? outside : parent->second.modules(outside));
            sources.insert(sources.end(), found.begin(), found.end());
        }
        return split(sources, &archive);
    }

    /// Any file of an event stands for that event, so that a shell's `*` works.
    std::vector<Found> ofFile(const fs::path& path) {
        const Folder& folder = listing(path.parent_path());
        const FileName name = parseFileName(path.filename().string());
        if (name.role == FileRole::Modules || name.role == FileRole::Settings)
            return {};
        const InputFile modules = modulesAbove(path.parent_path());
        const bool holdsHits = name.role == FileRole::Hits || name.role >= FileRole::Unnamed;
        EventSource source =
            folder.event(name.event, holdsHits ? InputFile{path} : folder.file(FileRole::Hits, name.event), modules);
        if (name.role == FileRole::SpacePoints)
            source.hits = {path};
        if (!source.hits) // such as "my-tracks.csv", which has no event to belong to
            source = folder.event(parseFileName(path.filename().string(), false).event, {path}, modules);
        std::error_code unreadable;
        const std::size_t size = fs::file_size(source.hits.path, unreadable);
        return {{source, unreadable ? 0 : size}};
    }

    /// A file that holds several events stands for all of them, each named NAME-KEY.
    std::vector<Found> split(const std::vector<Found>& files, const ZipArchive* archive) const {
        std::vector<Found> events;
        for (const Found& file : files) {
            const std::map<SortKey, std::size_t> sizes =
                file.size > 0 ? eventsIn(file.source.hits, archive) : std::map<SortKey, std::size_t>();
            if (sizes.size() < 2) {
                events.push_back(file);
                continue;
            }
            for (const auto& [key, size] : sizes) {
                EventSource& source = events.emplace_back(file.source, size).source;
                source.key = key.second;
                source.name += '-' + key.second;
            }
        }
        return events;
    }

    std::map<SortKey, std::size_t> eventsIn(const InputFile& hits, const ZipArchive* archive) const {
        std::map<SortKey, std::size_t> sizes;
        try {
            for (const ListedEvent& event : m_files.formatOf(hits).listEvents(hits, archive))
                sizes[{naturalKey(event.key), event.key}] = event.size;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): reported when the event is read
        }
        return sizes;
    }

    std::vector<std::string> m_columns;
    EventFiles m_files;
    std::map<fs::path, Folder> m_listings;
};

/// Every job of a production may count its events from the same number. They are then named after their files too.
void nameApart(std::vector<Found>& events) {
    std::set<std::string> names;
    const auto isTaken = [&](const Found& e) { return e.source.isImported && !names.insert(e.source.name).second; };
    if (std::ranges::none_of(events, isTaken))
        return;
    for (Found& event : events) {
        EventSource& source = event.source;
        if (const std::string stem = source.hits.path.stem(); source.isImported && !source.name.starts_with(stem))
            source.name = concat(stem, '-', source.name);
    }
}

std::vector<EventSource> withSiblings(const std::vector<Found>& events) {
    struct Family {
        std::shared_ptr<std::vector<EventSource>> members = std::make_shared<std::vector<EventSource>>();
        const Found* largest = nullptr;
        std::shared_ptr<const EventSource> largestSource;
    };
    std::map<fs::path, Family> families;
    for (const Found& event : events) {
        Family& family = families[folderOf(event.source)];
        family.members->push_back(event.source);
        if (event.size > (family.largest ? family.largest->size : 0)) {
            family.largest = &event;
            family.largestSource = std::make_shared<EventSource>(event.source);
        }
    }
    std::vector<EventSource> sources;
    for (const Found& event : events) {
        const Family& family = families[folderOf(event.source)];
        EventSource& source = sources.emplace_back(event.source);
        source.largestSibling = family.largest == &event ? nullptr : family.largestSource;
        source.siblings = family.members->size() > 1 ? family.members : nullptr;
    }
    return sources;
}

} // namespace

fs::path folderOf(const EventSource& source) {
    return fs::path(source.hits.displayName()).parent_path().lexically_normal();
}

std::vector<EventSource> findEvents(const std::vector<fs::path>& inputs, const std::vector<std::string>& columns) {
    Finder finder(columns);
    std::vector<Found> events;
    std::set<std::pair<std::string, std::string>> seen;
    for (const fs::path& input : inputs) {
        std::vector<Found> found = finder.eventsOf(input, inputs.size() == 1);
        const bool mayBeEmpty = !fs::is_directory(input) && (!events.empty() || &input != &inputs.back());
        if (found.empty() && !mayBeEmpty)
            failIn(input.string(), "no hits file, such as NAME-hits.csv or NAME-hits.csv.gz, was found here");
        for (Found& event : found) {
            if (seen.emplace(event.source.hits.displayName(), event.source.key).second)
                events.push_back(std::move(event));
        }
    }
    nameApart(events);
    return withSiblings(events);
}

std::vector<EventSource> findEvents(const std::vector<fs::path>& inputs) {
    return findEvents(inputs, {});
}

} // namespace tracklens
