#include "engine/io/event/EventFiles.h"

#include "engine/io/event/CsvFormat.h"
#include "engine/io/event/ImportedFiles.h"

#include <algorithm>

namespace tracklens {

EventFiles::EventFiles(const ReadOptions& options) : m_options(options) {
    m_formats.push_back(std::make_unique<CsvFormat>(options.columns)); // the last, since it accepts any file
}

EventFormat& EventFiles::formatOf(const InputFile& hits) const {
    return **std::ranges::find_if(m_formats, [&](const auto& format) { return format->accepts(hits); });
}

void EventFiles::readConditions(const EventSource& source, EventTables& tables) {
    Provenance& provenance = tables.provenance;
    StatedConditions& stated = provenance.stated;
    for (const InputFile& file : {source.ownConditions, source.conditions}) { // the later wins
        if (!file)
            continue;
        const auto read = m_conditions.get(file, nullptr, "", [&] {
            Stated made;
            made.conditions = loadConditions(file, made.notes);
            return made;
        });
        const StatedConditions& next = read->conditions;
        if (next.field || next.fieldFollowsTruth)
            std::tie(stated.field, stated.fieldFollowsTruth) = std::tie(next.field, next.fieldFollowsTruth);
        stated.beamSpot = next.beamSpot ? next.beamSpot : stated.beamSpot;
        stated.cmPerUnit = next.cmPerUnit;
        tables.notes = read->notes;
    }
    if (source.ownConditions)
        provenance.statingFiles = concat(source.conditions ? concat(conditionsFileName, " or ") : "",
                                         source.ownConditions.path.filename().string());
}

/// ACTS writes up to three kinds of hits. The simulated ones are the truth of the others.
void EventFiles::readOneCollection(const EventSource& source, bool withTruth, EventTables& tables) const {
    const bool hasSpacePoints =
        source.simulatedHits ||
        parseFileName(std::filesystem::path(source.hits.displayName()).filename().string()).role ==
            FileRole::SpacePoints;
    const InputFile simulated =
        hasSpacePoints || source.hits == source.measurements ? source.simulatedHits : source.hits;
    std::vector<std::pair<std::string, InputFile>> offered{
        {"spacepoints", hasSpacePoints ? source.hits : InputFile{}},
        {"measurements", source.modules && source.key.empty() ? source.measurements : InputFile{}},
        {"hits", simulated}};
    std::erase_if(offered, [](const auto& entry) { return !entry.second; });
    std::vector<std::string> names(offered.size());
    std::ranges::transform(offered, names.begin(), [](const auto& entry) { return entry.first; });
    const std::vector<std::string>& wanted = m_options.collections;
    std::size_t chosen = wanted.empty() ? 0 : std::ranges::find(names, wanted[0]) - names.begin();
    if (chosen == names.size() || wanted.size() > 1)
        failIn(source.hits.displayName(), "--collections can name one of these here: ", joined(names));

    for (;; ++chosen) {
        tables.files = source;
        tables.files.hits = offered[chosen].second;
        tables.files.simulatedHits = names[chosen] == "hits" ? InputFile{} : simulated;
        try {
            formatOf(tables.files.hits).readHits(tables.files, withTruth, tables);
            break;
        } catch (const Error& error) {
            if (!wanted.empty() || names[chosen] != "measurements" || !simulated)
                throw;
            tables.notes.push_back(concat("The simulated hits are read in place of the measurements: ", error.what()));
        }
    }
    for (std::size_t i = 0; i < names.size() && names.size() > 1; ++i)
        tables.provenance.collections.push_back({names[i], i == chosen});
}

EventTables EventFiles::readHits(const EventSource& source, bool withTruth) {
    EventTables tables;
    Provenance& provenance = tables.provenance;
    readConditions(source, tables);
    tables.cmPerUnit = m_options.cmPerUnit ? m_options.cmPerUnit : provenance.stated.cmPerUnit;
    if (source.isImported) {
        tables.files = importTables(source, m_options, withTruth, tables);
        formatOf(tables.files.hits).readHits(tables.files, withTruth, tables);
    } else {
        readOneCollection(source, withTruth, tables);
    }
    std::vector<std::string> names[2];
    for (const HitCollection& collection : provenance.collections)
        names[collection.isUsed].push_back(collection.name);
    if (!names[false].empty())
        tables.notes.push_back(concat("The hits are those of ", joined(names[true]),
                                      "; --collections can also choose from ", joined(names[false])));
    const HitTable& hits = tables.hits;
    provenance.cmPerUnit = hits.cmPerUnit;
    provenance.cmPerErrorUnit = hits.cmPerErrorUnit;
    provenance.unitSource = m_options.cmPerUnit == hits.cmPerUnit ? Source::Given
                            : hits.unitStated                     ? Source::File
                                                                  : Source::Assumed;
    return tables;
}

void EventFiles::readTruth(const EventSource& /*source*/, EventTables& tables) const {
    formatOf(tables.files.hits).readTruth(tables.files, tables);
}

} // namespace tracklens
