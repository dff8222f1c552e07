#include "engine/io/event/EventFiles.h"

#include "engine/io/event/CsvFormat.h"

#include <algorithm>

namespace tracklens {

EventFiles::EventFiles(const ReadOptions& options) : m_cmPerUnit(options.cmPerUnit) {
    m_formats.push_back(std::make_unique<CsvFormat>(options.columns)); // the last, since it accepts any file
}

EventFormat& EventFiles::formatOf(const InputFile& hits) const {
    return **std::ranges::find_if(m_formats, [&](const auto& format) { return format->accepts(hits); });
}

EventTables EventFiles::readHits(const EventSource& source, bool withTruth) {
    EventTables tables;
    Provenance& provenance = tables.provenance;
    if (source.conditions) {
        const auto stated = m_conditions.get(source.conditions, nullptr, "", [&] {
            Stated read;
            read.conditions = loadConditions(source.conditions, read.notes);
            return read;
        });
        provenance.stated = stated->conditions;
        tables.notes = stated->notes;
    }
    tables.cmPerUnit = m_cmPerUnit ? m_cmPerUnit : provenance.stated.cmPerUnit;
    formatOf(source.hits).readHits(source, withTruth, tables);
    const HitTable& hits = tables.hits;
    provenance.cmPerUnit = hits.cmPerUnit;
    provenance.cmPerErrorUnit = hits.cmPerErrorUnit;
    provenance.unitSource = m_cmPerUnit == hits.cmPerUnit ? Source::Given
                            : hits.unitStated             ? Source::File
                                                          : Source::Assumed;
    return tables;
}

void EventFiles::readTruth(const EventSource& source, EventTables& tables) const {
    formatOf(source.hits).readTruth(source, tables);
}

} // namespace tracklens
