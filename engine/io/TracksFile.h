#pragma once

#include "engine/io/EventSource.h"
#include "engine/io/text/Table.h"
#include "engine/model/Track.h"
#include "engine/model/Vertex.h"

#include <map>

namespace tracklens {

struct ListedTrack {
    std::vector<std::int64_t> hitIds;
    TrackFit fit = {}; ///< not valid if the file has no parameters; it has either q/pT or the curvature
    Quality quality = Quality::HighPurity;
    Index vertex = noIndex;
};

/// The tracks of one event, as a file lists them.
struct ListedTracks {
    std::string origin;
    std::vector<ListedTrack> tracks = {};
    std::optional<std::vector<Vertex>> vertices = {};
    bool idsAreMeasurements = false; ///< as ACTS counts them, from 0
    std::vector<std::string> notes = {};
    bool isAboutOrigin = false; ///< TIP and ZIP are measured from there, not from the beam spot
    std::string tracker = {};   ///< the name of the collection, if the file gives one
};

/// Reads our own tracks file, a TrackML submission (hit_id, track_id) or ACTS's CSV of tracks. Throws Error.
ListedTracks parseTracks(std::string_view text, const std::string& origin, const TableOptions& options = {});
/// In the order of their numbers. What the file leaves out is NaN, or noIndex for ndof. Throws Error.
std::vector<Vertex> parseVertices(std::string_view text, const std::string& origin);
/// Gives `listed` those vertices, and its tracks their indices in place of their numbers. Throws Error.
void addVertices(ListedTracks& listed, std::string_view text, const std::string& origin);

/// Another tracker's output for some events. Any number of threads may read at once.
class TrackFiles {
public:
    /// `path` is a folder of NAME-tracks.csv, one such file, which stands for those beside it too, or a file with an
    /// event column. Any other file is taken as that of `sources[shown]`. For events from ROOT or Parquet, one of
    /// their files or their folder stands for the tracks that came with them, on the hits of `collections`. Throws
    /// Error.
    TrackFiles(const std::filesystem::path& path, const std::vector<EventSource>& sources, std::size_t shown = 0,
               std::vector<std::string> collections = {});

    const std::filesystem::path& path() const { return m_path; }
    /// For a legend: that of the folder, or of the file if that names no event.
    const std::string& name() const { return m_name; }
    /// The event that a file was taken for which names none; else empty.
    std::string assumedEvent() const { return m_rowsByEvent.empty() ? m_onlyEvent : std::string(); }
    /// Throws Error, also if there are none for this event.
    ListedTracks read(const EventSource& source) const;

private:
    std::filesystem::path fileOf(const EventSource& source) const;

    std::filesystem::path m_path;
    std::string m_name;
    std::filesystem::path m_folder;   ///< empty if `m_path` is the only file
    std::vector<std::string> m_files; ///< in that folder
    std::string m_ending;             ///< of their names, after the event's; empty if any that speaks of tracks will do
    std::string m_text;               ///< of the only file
    std::map<std::string, std::vector<RowSpan>> m_rowsByEvent;
    std::string m_onlyEvent; ///< if that has no event column
    bool m_isImported = false;
    bool m_isOwn = false; ///< each event has the tracks of its own file
    std::vector<std::string> m_collections;
};

} // namespace tracklens
