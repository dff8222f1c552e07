#pragma once

#include "engine/io/ConditionsFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/event/ColumnNames.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/FileCache.h"
#include "engine/io/event/TruthFiles.h"

#include <set>

namespace tracklens {

/// What one event's files hold, before its detector is known.
struct EventTables {
    HitTable hits;
    Truth truth;
    Provenance provenance;
    std::vector<std::string> notes;
};

/// Reads the tables of events. Any number of threads may use it at once. All functions throw Error.
class EventFiles {
public:
    explicit EventFiles(const ReadOptions& options);

    /// Leaves the truth for readTruth(), which needs `withTruth` here.
    EventTables readHits(const EventSource& source, bool withTruth);
    void readTruth(const EventSource& source, EventTables& tables);
    void readPixels(const EventSource& source, EventTables& tables, const std::vector<Module>* modules);

    /// Of lengths in any of the event's files whose titles state none.
    std::optional<double> unitOf(const EventTables& tables) const {
        return m_cmPerUnit ? m_cmPerUnit : tables.provenance.stated.cmPerUnit;
    }

private:
    struct Text {
        std::shared_ptr<const std::string> whole;
        EventRows events;
    };
    struct Part {
        std::shared_ptr<const Text> text;
        std::string origin;
        TableOptions options;

        std::string_view whole() const { return *text->whole; }
    };
    struct Stated {
        StatedConditions conditions;
        std::vector<std::string> notes;
    };

    /// The rows of a file that are about this event. `role` chooses the names of the columns.
    Part open(const InputFile& file, FileRole role, const std::string& key);
    HitTable parseHitsOf(const InputFile& file, const EventSource& source, bool withTruth, EventTables& tables);
    void noteUnusedColumns(const EventSource& source, const std::set<std::string>& used, bool withTruth,
                           EventTables& tables) const;

    std::optional<double> m_cmPerUnit;
    ColumnNames m_columns;
    FileCache<Stated> m_conditions;
    FileCache<Text> m_sharedTexts{5}; ///< of files that hold several events; as many as one event has
};

} // namespace tracklens
