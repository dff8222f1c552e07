#include "engine/io/event/CsvFormat.h"

#include "engine/io/ZipArchive.h"
#include "engine/io/event/MeasurementsFile.h"
#include "engine/io/event/ModulesFile.h"
#include "engine/io/event/PixelsFile.h"
#include "engine/io/event/TruthChecks.h"
#include "engine/io/event/TruthFiles.h"

#include <algorithm>

namespace tracklens {

namespace {

void noteSharedHits(const HitOwners& owners, std::vector<std::string>& notes) {
    if (owners.sharedHits > 0)
        notes.emplace_back(
            "A hit that the truth gives to several particles goes to that of the largest weight, or else "
            "of the lowest particle_id");
}

} // namespace

std::vector<ListedEvent> CsvFormat::listEvents(const InputFile& hits, const ZipArchive* archive) const {
    const std::vector<Renaming> renamings = m_columns.of(FileRole::Hits);
    if (!mayNameEvents(archive ? decodeStart(archive->open(hits.member)) : readStart(hits.path), renamings))
        return {};
    const std::string text = archive ? archive->readText(hits.member, limits::fileBytes) : readText(hits);
    std::vector<ListedEvent> events;
    for (const auto& [key, spans] : splitIntoEvents(text, hits.displayName(), renamings)) {
        ListedEvent& event = events.emplace_back(key);
        for (const RowSpan& span : spans)
            event.size += span.text.size();
    }
    return events;
}

CsvFormat::Part CsvFormat::open(const InputFile& file, FileRole role, const std::string& key) {
    Part part{nullptr, file.displayName(), {m_columns.of(role)}};
    if (key.empty()) {
        part.text =
            std::make_shared<Text>(Text{file.text ? file.text : std::make_shared<std::string>(readText(file)), {}});
        return part;
    }
    part.text = m_sharedTexts.get(file, nullptr, "", [&] {
        const auto whole = std::make_shared<std::string>(readText(file));
        return Text{whole, splitIntoEvents(*whole, part.origin, part.options.renamings)};
    });
    const EventRows& events = part.text->events;
    if (events.empty())
        failIn(part.origin, "the hits file holds several events, and this file has no column event_id to tell them "
                            "apart; --column event_id=TITLE names it");
    const auto found = events.find(key);
    if (found == events.end() && role != FileRole::Pixels)
        failIn(part.origin, "no row is of the event ", key, "; the first event here is ", events.begin()->first);
    part.options.rows = found == events.end() ? std::span<const RowSpan>() : found->second;
    return part;
}

HitTable CsvFormat::parseHitsOf(const InputFile& file, const EventSource& source, bool withTruth, EventTables& tables) {
    const Part part = open(file, FileRole::Hits, source.key);
    HitTable hits = parseHits(part.whole(), part.origin, tables.cmPerUnit, withTruth, part.options);
    if (!part.whole().ends_with('\n') && !part.whole().ends_with('\r'))
        tables.notes.push_back(hits.origin + ": the last line has no line break; check that the file is not cut short");
    if (!source.key.empty())
        tables.notes.push_back(
            concat(hits.origin, " holds ", part.text->events.size(), " events, by its event column"));
    return hits;
}

void CsvFormat::readHits(const EventSource& source, bool withTruth, EventTables& tables) {
    if (source.hits == source.measurements) {
        const auto modules = m_modules.get(source.modules, nullptr, "", [&] {
            return parseModules(readText(source.modules), source.modules.displayName(), cmPerMm);
        });
        tables.hits = parseMeasurements(readText(source.hits), source.hits.displayName(), *modules, tables.notes);
        return;
    }
    tables.hits = parseHitsOf(source.hits, source, withTruth, tables);
    if (!withTruth)
        noteUnusedColumns(source, {tables.hits.renamed.begin(), tables.hits.renamed.end()}, false, tables);
}

void CsvFormat::readTruth(const EventSource& source, EventTables& tables) {
    HitTable& hits = tables.hits;
    std::set<std::string> used(hits.renamed.begin(), hits.renamed.end());
    // Truth that is shared among events may lie beside a hits file that holds just one of them.
    const auto openTruth = [&](const InputFile& file, FileRole role) {
        Part part = open(file, role, source.key);
        if (source.key.empty() && !hits.eventKey.empty() &&
            mayNameEvents(part.whole().substr(0, limits::lineBytes), part.options.renamings) &&
            splitIntoEvents(part.whole(), part.origin, part.options.renamings).size() > 1)
            return open(file, role, hits.eventKey);
        return part;
    };

    HitOwners owners{hits.origin, std::move(hits.particleIds)};
    owners.sharedHits = hits.sharedHits;
    if (source.truth) {
        const Part part = openTruth(source.truth, FileRole::Truth);
        owners = parseTruth(part.whole(), part.origin, hits, part.options);
        used.insert(owners.renamed.begin(), owners.renamed.end());
        if (owners.countsFromZero)
            tables.notes.emplace_back(
                "The hits have no hit_id, and the truth counts their rows from 0; results count them from 1");
    } else if (source.simulatedHits && !hits.measurements.empty()) {
        if (source.measurementMap) {
            const Part part = open(source.measurementMap, FileRole::MeasurementMap, source.key);
            applyMeasurementMap(part.whole(), part.origin, hits, part.options);
        }
        owners = ownersOfSpacePoints(hits, parseHitsOf(source.simulatedHits, source, true, tables));
    }
    noteSharedHits(owners, tables.notes);

    ParticleTable particles;
    if (source.particles) {
        const Part part = openTruth(source.particles, FileRole::Particles);
        particles = parseParticleTable(part.whole(), part.origin, tables.cmPerUnit.value_or(cmPerMm), part.options);
        used.insert(particles.renamed.begin(), particles.renamed.end());
        tables.provenance.cmPerVertexUnit = particles.cmPerUnit;
        tables.provenance.gevPerUnit = particles.gevPerUnit;
        if (!particles.assumption.empty())
            tables.notes.push_back(particles.assumption);
    }
    tables.truth = linkTruth(std::move(particles.particles), owners, &tables.notes);
    checkTruth(tables.truth, hits, owners, source.particles.displayName(), tables.notes);
    noteUnusedColumns(source, used, true, tables);
}

void CsvFormat::readClusterSizes(const EventSource& source, const std::vector<Module>* modules, EventTables& tables) {
    if (!source.pixels || tables.hits.hasSizes || tables.hits.isActs)
        return;
    const Part part = open(source.pixels, FileRole::Pixels, source.key);
    applyPixels(part.whole(), part.origin, tables.hits, modules, part.options);
}

void CsvFormat::noteUnusedColumns(const EventSource& source, const std::set<std::string>& used, bool withTruth,
                                  EventTables& tables) const {
    std::set<std::string> unused;
    for (const FileRole role : {FileRole::Hits, FileRole::Truth, FileRole::Particles}) {
        const bool isUnread = !withTruth && role != FileRole::Hits;
        for (const Renaming& renaming : m_columns.of(role)) {
            if (used.contains(renaming.title) || isUnread)
                unused.erase(renaming.title);
            else
                unused.insert(renaming.title);
        }
    }
    for (const std::string& title : unused)
        tables.notes.push_back(concat("--column names ", excerpt(title), ", but the files of ",
                                      source.key.empty() ? source.name : source.hits.displayName(),
                                      " have no such column"));
}

} // namespace tracklens
