#pragma once

#include "engine/io/ConditionsFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/event/EventFormat.h"
#include "engine/io/event/FileCache.h"

namespace tracklens {

/// Reads the files of events, each by its format. Any number of threads may use it at once. All functions throw Error.
class EventFiles {
public:
    explicit EventFiles(const ReadOptions& options);

    /// The first that accepts the file.
    EventFormat& formatOf(const InputFile& hits) const;

    /// Also reads conditions.toml. Leaves the truth for readTruth(), which needs `withTruth` here.
    EventTables readHits(const EventSource& source, bool withTruth);
    void readTruth(const EventSource& source, EventTables& tables) const;

private:
    struct Stated {
        StatedConditions conditions;
        std::vector<std::string> notes;
    };

    void readConditions(const EventSource& source, EventTables& tables);
    void readOneCollection(const EventSource& source, bool withTruth, EventTables& tables) const;

    ReadOptions m_options;
    std::vector<std::unique_ptr<EventFormat>> m_formats;
    FileCache<Stated> m_conditions;
};

} // namespace tracklens
