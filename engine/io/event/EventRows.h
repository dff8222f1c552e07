#pragma once

#include "engine/io/text/Table.h"

#include <map>

namespace tracklens {

/// The columns that tell the events of one file apart.
class EventColumns {
public:
    static inline const Names names{"event_id",  "event",       "event_number", "event_no", "event_nr",
                                    "event_num", "event_index", "ievent",       "evt",      "evt_id",
                                    "evt_no",    "evt_nr",      "evt_num",      "ievt"};

    /// Nothing if the table has no event column.
    static std::optional<EventColumns> find(const Table& table);

    /// Such as "7", or with columns for the run and the luminosity block "1-20-7". It is fit for a file's name.
    std::string key(const Table& table) const;
    bool filled(const Table& table) const { return table.filled(m_columns.back()); }

private:
    std::vector<Column> m_columns;
};

/// Guards a table that is read whole, as one event.
class OneEvent {
public:
    OneEvent(const Table& table, const TableOptions& options)
        : m_columns(options.rows ? std::nullopt : EventColumns::find(table)) {}

    /// Throws Error if this row is of another event than the first.
    void check(Table& table);
    /// Empty if the table has no event column, or an empty one.
    const std::string& key() const { return m_key; }

private:
    std::optional<EventColumns> m_columns;
    std::string m_key;
    std::size_t m_emptyLine = 0; ///< the last that names no event
};

/// Whether a file that starts so may have an event column. This is quick, and errs on the side of yes.
bool mayNameEvents(std::string_view start, const std::vector<Renaming>& renamings);

/// The rows of each event, by its key. They point into `text`. Empty if the table has no event column.
using EventRows = std::map<std::string, std::vector<RowSpan>>;
EventRows splitIntoEvents(std::string_view text, const std::string& origin, const std::vector<Renaming>& renamings);

} // namespace tracklens
