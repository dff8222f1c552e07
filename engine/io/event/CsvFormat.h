#pragma once

#include "engine/io/event/ColumnNames.h"
#include "engine/io/event/EventFormat.h"
#include "engine/io/event/EventRows.h"
#include "engine/io/event/FileCache.h"

#include <set>

namespace tracklens {

/// Delimited text: TrackML, ACTS and plain tables. An event column tells the events of one file apart.
class CsvFormat : public EventFormat {
public:
    /// `columns` are those of ReadOptions.
    explicit CsvFormat(const std::vector<std::string>& columns) : m_columns(columns) {}

    /// Any file, so that one of an unknown kind gets this reader's message.
    bool accepts(const InputFile&) const override { return true; }
    std::vector<ListedEvent> listEvents(const InputFile& hits, const ZipArchive* archive) const override;
    void readHits(const EventSource& source, bool withTruth, EventTables& tables) override;
    void readTruth(const EventSource& source, EventTables& tables) override;
    void readClusterSizes(const EventSource& source, const std::vector<Module>* modules, EventTables& tables) override;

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

    /// The rows of a file that are about this event. `role` chooses the names of the columns.
    Part open(const InputFile& file, FileRole role, const std::string& key);
    HitTable parseHitsOf(const InputFile& file, const EventSource& source, bool withTruth, EventTables& tables);
    void noteUnusedColumns(const EventSource& source, const std::set<std::string>& used, bool withTruth,
                           EventTables& tables) const;

    ColumnNames m_columns;
    FileCache<Text> m_sharedTexts{5}; ///< of files that hold several events; as many as one event has
    FileCache<std::vector<Module>> m_modules;
};

} // namespace tracklens
