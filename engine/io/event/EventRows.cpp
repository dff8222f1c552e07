#include "engine/io/event/EventRows.h"

#include "engine/io/text/Numbers.h"

#include <algorithm>

namespace tracklens {

std::optional<EventColumns> EventColumns::find(const Table& table) {
    const std::optional<Column> event = table.find(names);
    if (!event)
        return std::nullopt;
    EventColumns columns;
    for (const Names& above : {Names{"run", "run_id", "run_number"}, Names{"lumi", "lumi_block", "luminosity_block"}}) {
        if (const std::optional<Column> column = table.find(above))
            columns.m_columns.push_back(*column);
    }
    columns.m_columns.push_back(*event);
    return columns;
}

std::string EventColumns::key(const Table& table) const {
    std::string key;
    for (const Column& column : m_columns) {
        const std::string_view text = table.text(column);
        if (text.empty() || text.size() > 64)
            table.failValue(column, "is too long to name an event");
        key += key.empty() ? "" : "-";
        if (parseWholeNumber(text)) { // "7", "07" and "7.0" are one event
            key += text.starts_with('-') ? std::to_string(table.integer(column)) : std::to_string(table.bits(column));
            continue;
        }
        for (const char letter : text) { // escaped as in a URL, so that different names stay different
            const auto code = static_cast<unsigned char>(letter);
            const bool isSafe = code >= ' ' && letter != '/' && letter != '\\' && letter != '%';
            key += isSafe ? std::string(1, letter)
                          : concat('%', "0123456789ABCDEF"[code >> 4], "0123456789ABCDEF"[code & 15]);
        }
    }
    return key;
}

void OneEvent::check(Table& table) {
    if (!m_columns)
        return;
    if (m_key.empty() && !m_columns->filled(table)) {
        m_emptyLine = table.line();
        return;
    }
    if (m_emptyLine > 0)
        failAt(table.origin(), m_emptyLine, "this row names no event, and the next one does");
    const std::string key = m_columns->key(table);
    if (!m_key.empty() && key != m_key) {
        const std::size_t line = table.line();
        while (table.next()) // a bad row further on may be why the file was not split
            m_columns->key(table);
        failAt(table.origin(), line, "the event ", key, " follows the event ", m_key,
               ", but the hits are read as one event; --column event_id=TITLE names an event column, and --column "
               "none=TITLE has one ignored");
    }
    m_key = key;
}

bool mayNameEvents(std::string_view start, const std::vector<Renaming>& renamings) {
    std::string letters = lowerCased(start);
    std::erase(letters, '\0'); // UTF-16
    for (const Renaming& renaming : renamings)
        letters += ' ' + lowerCased(renaming.name);
    return letters.find("event") != std::string::npos || letters.find("evt") != std::string::npos;
}

EventRows splitIntoEvents(std::string_view text, const std::string& origin, const std::vector<Renaming>& renamings) {
    // The other names help to find the header below a title that has the word "event".
    const std::optional<Header> header =
        findHeader(text, origin,
                   {EventColumns::names, {"x", "tx", "vx"}, {"z", "tz", "vz"}, {"hit_id"}, {"particle_id"}}, renamings);
    if (!header)
        return {};
    Table table(*header);
    const std::optional<EventColumns> columns = EventColumns::find(table);
    EventRows events;
    auto last = events.end();
    for (RowSpan rest = table.rest(); columns && table.next(); rest = table.rest()) {
        const std::string key = columns->key(table);
        if (last == events.end() || last->first != key) {
            last = events.try_emplace(key).first;
            last->second.push_back(rest);
        }
        std::string_view& rows = last->second.back().text;
        rows = {rows.begin(), table.rest().text.begin()};
    }
    return events;
}

} // namespace tracklens
