#pragma once

#include "engine/io/EventSource.h"
#include "engine/io/event/HitsFile.h"
#include "engine/model/Event.h"

namespace tracklens {

class ZipArchive;

/// What one event's files hold, before its detector is known.
struct EventTables {
    std::optional<double> cmPerUnit; ///< of lengths whose file states none: from the options, or conditions.toml
    HitTable hits;
    Truth truth;
    Provenance provenance;
    std::vector<std::string> notes;
    EventSource files = {}; ///< those that were read: the chosen hit collection, or an importer's tables
};

/// One of the events of a file.
struct ListedEvent {
    std::string key;      ///< becomes EventSource::key, and part of the names of result files
    std::size_t size = 0; ///< of its hits, in bytes
};

/// The reader of one kind of event file. Any number of threads may use it at once. All functions throw Error.
class EventFormat {
public:
    virtual ~EventFormat() = default;

    virtual bool accepts(const InputFile& hits) const = 0;

    /// With fewer than two, the file is one event and its key is empty. `archive` is null for a file on disk.
    virtual std::vector<ListedEvent> listEvents(const InputFile& hits, const ZipArchive* archive) const = 0;

    /// Fills tables.hits, in cm. `withTruth` tells that readTruth() will follow.
    virtual void readHits(const EventSource& source, bool withTruth, EventTables& tables) = 0;

    /// Fills tables.truth, if the format has any.
    virtual void readTruth(const EventSource& /*source*/, EventTables& /*tables*/) {}

    /// Sets Hit::sizeY, if the format keeps the pixels apart from the hits. `modules` may be null.
    virtual void readClusterSizes(const EventSource& /*source*/, const std::vector<Module>* /*modules*/,
                                  EventTables& /*tables*/) {}
};

} // namespace tracklens
