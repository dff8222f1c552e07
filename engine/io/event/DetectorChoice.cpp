#include "engine/io/event/DetectorChoice.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/event/ImporterProcess.h"
#include "engine/io/event/Recognition.h"

#include <algorithm>

namespace tracklens {

namespace {

/// A folder's events are pooled until they have this many hits, which show every layer to its ends.
constexpr std::size_t pooledHits = 20'000;
/// Fewer hits with bare layer numbers may fit a bundled detector by chance.
constexpr std::size_t convincingHits = 200;

} // namespace

DetectorChoice::DetectorChoice(const ReadOptions& options, EventFiles& files)
    : m_files(files), m_mustDerive(options.detector == "derive"), m_fieldTesla(options.fieldTesla) {
    if (!options.detector.empty() && !m_mustDerive)
        m_chosen = loadDetector(options.detector);
}

std::shared_ptr<const Detector> DetectorChoice::of(const EventSource& source, EventTables& tables) {
    HitTable& hits = tables.hits;
    if (m_chosen) {
        if (!fitsDetector(hits, *m_chosen) && renumberByPosition(hits, *m_chosen))
            tables.notes.push_back(concat("The layer numbers of the hits are not those of the detector ",
                                          m_chosen->name, ", so their layers are told by position"));
        checkAgainstDetector(hits, *m_chosen, tables.notes);
        return m_chosen;
    }
    if (auto own = m_mustDerive ? nullptr : beside(source.hits, tables))
        return own;
    if (hits.hits.empty())
        return withoutHits(source, tables);

    auto known = recogniseDetector(hits);
    const bool isSure = hits.hits.size() >= convincingHits || std::ranges::any_of(hits.layerIds, &LayerId::volume);
    if (known && isSure && !m_mustDerive)
        return known;
    std::shared_ptr<const DerivedDetector> derived = derivedForFolder(source, tables);
    if (!derived && known && !m_mustDerive)
        return known;
    if (!derived) {
        if (!known)
            checkUnitAgainstBundled(hits);
        derived = m_derived.get(source.hits, nullptr, source.key, [&] {
            const EventTables whole = readWhole(source);
            return deriveDetector(source.name, whole.hits, whole.truth, fieldFor(whole));
        });
    }
    tables.notes.insert(tables.notes.end(), derived->assumptions.begin(), derived->assumptions.end());
    tables.provenance.detectorIsDerived = true;
    return {derived, &derived->detector};
}

std::shared_ptr<const Detector> DetectorChoice::beside(const InputFile& hitsFile, EventTables& tables) {
    const InputFile file{hitsFile.path.parent_path() / detectorFileName};
    if (std::error_code ignored; hitsFile.text || !std::filesystem::is_regular_file(file.path, ignored))
        return nullptr;
    try {
        auto detector = m_beside.get(
            file, nullptr, "", [&] { return parseDetector(readText(file, limits::tomlBytes), file.displayName()); });
        if (tables.hits.hits.empty() || fitsDetector(tables.hits, *detector))
            return detector;
        tables.notes.push_back(file.displayName() + " is not used: the hits do not lie on its layers");
    } catch (const Error& error) {
        tables.notes.push_back(concat("The detector beside the hits is not used: ", error.what()));
    }
    return nullptr;
}

std::shared_ptr<const Detector> DetectorChoice::withoutHits(const EventSource& source, EventTables& tables) {
    try {
        if (source.largestSibling) {
            EventSource sibling = *source.largestSibling;
            sibling.siblings = source.siblings;
            EventTables other = m_files.readHits(sibling, false);
            auto detector = of(sibling, other);
            tables.provenance.detectorIsDerived = other.provenance.detectorIsDerived;
            return detector;
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): that event reports its own fault
    }
    return bundledDetectors().front();
}

std::shared_ptr<const DerivedDetector> DetectorChoice::derivedForFolder(const EventSource& source,
                                                                        EventTables& tables) {
    if (!source.siblings && !source.largestSibling)
        return nullptr;
    const EventSource& largest = source.largestSibling ? *source.largestSibling : source;
    const auto folder = m_folders.get(largest.hits, source.siblings, largest.key, [&] {
        Folder made = surveyFolder(largest, source.siblings ? *source.siblings : std::vector<EventSource>());
        ImportStop::check(); // a survey that was cut short must not be kept
        return made;
    });
    if (!folder->derived)
        return nullptr;
    const DerivedDetector& derived = *folder->derived;
    if (!fitsDetector(tables.hits, derived.detector) && !folder->pool.suits(tables.hits))
        return nullptr;
    return {folder, &derived};
}

DetectorChoice::Folder DetectorChoice::surveyFolder(const EventSource& largest, const std::vector<EventSource>& all) {
    Folder folder;
    try {
        const EventTables first = readWhole(largest);
        HitPool& pool = folder.pool;
        pool.add(first.hits, first.truth);
        std::vector<HitTable> others;
        for (const EventSource& source : all) {
            if (pool.hits().hits.size() >= pooledHits)
                break;
            if (source.hits == largest.hits && source.key == largest.key)
                continue;
            try {
                if (EventTables tables = readWhole(source); !tables.hits.hits.empty() && pool.suits(tables.hits)) {
                    pool.add(tables.hits, tables.truth);
                    others.push_back(std::move(tables.hits));
                }
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): that event reports its own fault
            }
        }
        if (!recogniseDetector(pool.hits()))
            checkUnitAgainstBundled(pool.hits());
        else if (!m_mustDerive)
            return folder;
        // The largest event is enough if it shows all that the others do.
        try {
            folder.derived = deriveDetector(largest.name, first.hits, first.truth, fieldFor(first));
            const auto fits = [&](const HitTable& hits) { return coversHits(folder.derived->detector, hits); };
            if (std::ranges::all_of(others, fits))
                return folder;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): more hits may tell more
        }
        folder.derived.reset();
        HitTable pooled = pool.hits();
        pooled.origin += concat(" and ", others.size(), others.size() == 1 ? " more event" : " more events");
        folder.derived = deriveDetector(largest.name, pooled, pool.truth(), fieldFor(first));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): each event reports its own fault
    }
    return folder;
}

/// Truth is used whether or not the caller wants it, so that all commands derive the same detector.
EventTables DetectorChoice::readWhole(const EventSource& source) {
    EventTables tables = m_files.readHits(source, true);
    m_files.readTruth(source, tables);
    return tables;
}

std::optional<double> DetectorChoice::fieldFor(const EventTables& tables) const {
    const std::optional<Field>& stated = tables.provenance.stated.field;
    if (!m_fieldTesla && tables.provenance.stated.fieldFollowsTruth)
        return assumedFieldTesla; // notesOn() tells if the truth does not settle it
    if (m_fieldTesla || !stated || !bendsTracks(*stated))
        return m_fieldTesla;
    return stated->at({}).z;
}

} // namespace tracklens
