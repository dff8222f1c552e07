#pragma once

// The events of ROOT and Parquet files. An importer hands over each as CSV tables in memory, so that it gets the same
// checks as any other.

#include "engine/io/EventReader.h"
#include "engine/io/event/EventFormat.h"

namespace tracklens {

/// By its extension: .root, .parquet, .parq or .pq.
bool isNamedAsImported(const std::filesystem::path& file);
/// By that, or by its first bytes.
bool needsImporter(const std::filesystem::path& file);

struct ImportedEvent {
    EventSource source;   ///< without modules, conditions.toml and siblings
    std::size_t size = 0; ///< above 0, and larger for an event that is known to have more hits
};

/// Of a file, of the hits file whose companion it is, or of the files of a folder. All functions throw Error.
std::vector<ImportedEvent> listImported(const std::filesystem::path& input, const std::vector<std::string>& columns);

/// `source` with its tables in memory. Adds to the notes and the provenance.
EventSource importTables(const EventSource& source, const ReadOptions& options, bool withTruth, EventTables& tables);

struct TrackTables {
    std::string name;
    InputFile tracks;
    InputFile vertices; ///< may be empty
    std::vector<std::string> notes;
};

/// The tracks that came with the hits, if `path` is one of their files or folders; else those of the table at `path`.
TrackTables importTracksOf(const EventSource& source, const std::vector<std::string>& collections,
                           const std::filesystem::path& path);

} // namespace tracklens
