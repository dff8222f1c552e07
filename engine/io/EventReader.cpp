#include "engine/io/EventReader.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/event/Derivation.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/ModulesFile.h"
#include "engine/io/event/PixelsFile.h"
#include "engine/io/event/Recognition.h"
#include "engine/io/event/TruthChecks.h"

#include <deque>
#include <mutex>

namespace tracklens {
namespace {

using Notes = std::vector<std::string>;

/// What was made from the last few files, for as long as they do not change.
template <class Value>
class FileCache {
public:
    /// The value is made anew for another `context`.
    template <class Make>
    std::shared_ptr<const Value> get(const InputFile& file, const std::shared_ptr<const void>& context, Make make) {
        std::error_code ignored;
        const Key key{file, std::filesystem::last_write_time(file.path, ignored), context};
        const std::lock_guard lock(m_mutex);
        for (const auto& [known, value] : m_entries) {
            if (known == key)
                return value;
        }
        m_entries.emplace_back(key, std::make_shared<const Value>(make()));
        if (m_entries.size() > 8)
            m_entries.pop_front();
        return m_entries.back().second;
    }

private:
    using Key = std::tuple<InputFile, std::filesystem::file_time_type, std::shared_ptr<const void>>;
    std::mutex m_mutex;
    std::deque<std::pair<Key, std::shared_ptr<const Value>>> m_entries;
};

/// Turns Hit::layer from the input's numbering into the detector's.
void placeHits(HitTable& table, const Detector& detector, Notes& notes) {
    const LayerLookup lookup(detector, table.layerIds);
    bool anyLeftOut = false;
    for (Hit& hit : table.hits) {
        hit.layer = lookup.layerAt(hit.layer, radiusOf(hit.position), hit.position.z);
        const bool placed = hit.layer != noLayer;
        anyLeftOut |= !placed;
        if (hit.sigmaU == unknownSigma)
            hit.sigmaU = placed ? static_cast<float>(detector.layers[hit.layer].sigmaU) : 0;
        if (hit.sigmaV == unknownSigma)
            hit.sigmaV = placed ? static_cast<float>(detector.layers[hit.layer].sigmaV) : 0;
    }
    if (anyLeftOut)
        notes.push_back(concat("Hits outside the ", detector.layers.size(), " layers of the detector ", detector.name,
                               " are not reconstructed"));
}

} // namespace

class EventReader::Implementation {
public:
    explicit Implementation(ReadOptions options)
        : m_options(std::move(options)), m_cmPerUnit(m_options.cmPerUnit.value_or(cmPerMm)) {
        if (!m_options.detector.empty() && m_options.detector != "derive")
            m_chosen = loadDetector(m_options.detector);
    }

    std::shared_ptr<Event> read(const EventSource& source) {
        auto event =
            std::make_shared<Event>(Event{source.name, {}, {}, std::pmr::vector<Hit>(m_options.hitMemory), {}, {}, {}});
        HitTable hits = readHits(source.hits, m_options.withTruth, event->notes);
        event->detector = detectorFor(source, hits, event->notes);
        if (m_options.withTruth)
            event->truth = readTruth(source, hits, event->notes);
        if (source.modules)
            event->modules = attachModules(source.modules, event->detector, hits, event->notes);
        if (source.pixels && !hits.hasSizes && !hits.isActs)
            applyPixels(readText(source.pixels), source.pixels.displayName(), hits, event->modules.get());
        placeHits(hits, *event->detector, event->notes);
        event->hits.assign(hits.hits.begin(), hits.hits.end());
        event->hitIds = std::move(hits.ids);
        return event;
    }

private:
    HitTable readHits(const InputFile& file, bool withTruth, Notes& notes) const {
        const std::string text = readText(file);
        HitTable hits = parseHits(text, file.displayName(), m_options.cmPerUnit, withTruth);
        if (!text.ends_with('\n') && !text.ends_with('\r'))
            notes.push_back(hits.origin + ": the last line has no line break; check that the file is not cut short");
        return hits;
    }

    Truth readTruth(const EventSource& source, HitTable& hits, Notes& notes) const {
        HitOwners owners{hits.origin, std::move(hits.particleIds)};
        if (source.truth) {
            owners = parseTruth(readText(source.truth), source.truth.displayName(), hits);
        } else if (source.simulatedHits && !hits.measurements.empty()) {
            if (source.measurementMap)
                applyMeasurementMap(readText(source.measurementMap), source.measurementMap.displayName(), hits);
            owners = ownersOfSpacePoints(hits, readHits(source.simulatedHits, true, notes));
        }
        std::vector<Particle> particles;
        if (source.particles)
            particles = parseParticles(readText(source.particles), source.particles.displayName(), m_cmPerUnit);
        Truth truth = linkTruth(std::move(particles), owners);
        checkTruth(truth, hits, owners, source.particles.displayName(), notes);
        return truth;
    }

    std::shared_ptr<const Detector> detectorFor(const EventSource& source, const HitTable& hits, Notes& notes) {
        if (m_chosen) {
            checkAgainstDetector(hits, *m_chosen, notes);
            return m_chosen;
        }
        if (auto own = m_options.detector.empty() ? detectorBeside(source.hits, hits, notes) : nullptr)
            return own;
        if (hits.hits.empty())
            return detectorWithoutHits(source);
        if (auto known = recogniseDetector(hits)) {
            if (m_options.detector.empty())
                return known;
        } else {
            checkUnitAgainstBundled(hits);
        }
        std::shared_ptr<const DerivedDetector> derived;
        try {
            derived = source.largestSibling ? derivedFrom(*source.largestSibling) : nullptr;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): that event reports its own fault
        }
        if (!derived || !fitsDetector(hits, derived->detector))
            derived = derivedFrom(source);
        notes.insert(notes.end(), derived->assumptions.begin(), derived->assumptions.end());
        return {derived, &derived->detector};
    }

    std::shared_ptr<const Detector> detectorBeside(const InputFile& hitsFile, const HitTable& hits, Notes& notes) {
        const InputFile file{hitsFile.path.parent_path() / detectorFileName};
        if (std::error_code ignored; !std::filesystem::is_regular_file(file.path, ignored))
            return nullptr;
        try {
            auto detector = m_beside.get(
                file, nullptr, [&] { return parseDetector(readText(file, limits::tomlBytes), file.displayName()); });
            if (hits.hits.empty() || fitsDetector(hits, *detector))
                return detector;
            notes.push_back(file.displayName() + " is not used: the hits do not lie on its layers");
        } catch (const Error& error) {
            notes.push_back(concat("The detector beside the hits is not used: ", error.what()));
        }
        return nullptr;
    }

    std::shared_ptr<const Detector> detectorWithoutHits(const EventSource& source) {
        try {
            Notes ignored;
            if (const auto& sibling = source.largestSibling)
                return detectorFor(*sibling, readHits(sibling->hits, false, ignored), ignored);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): that event reports its own fault
        }
        return bundledDetectors().front();
    }

    /// Truth is used whether or not the caller wants it, so that all commands derive the same detector.
    std::shared_ptr<const DerivedDetector> derivedFrom(const EventSource& source) {
        return m_derived.get(source.hits, nullptr, [&] {
            Notes ignored;
            HitTable hits = readHits(source.hits, true, ignored);
            const Truth truth = readTruth(source, hits, ignored);
            return deriveDetector(source.name, hits, truth, m_options.fieldTesla);
        });
    }

    std::shared_ptr<const std::vector<Module>> attachModules(const InputFile& file,
                                                             const std::shared_ptr<const Detector>& detector,
                                                             HitTable& hits, Notes& notes) {
        if (!hits.hits.empty() && std::ranges::all_of(hits.hits, [](const Hit& hit) { return hit.module == noIndex; }))
            return nullptr;
        try {
            auto modules = m_modules.get(file, detector, [&] { return readModules(file, *detector); });
            if (attachFrames(hits, *modules, detector.get()))
                return modules;
            notes.push_back(file.displayName() + " is not used: the hits do not lie on its modules");
        } catch (const Error& error) {
            if (!hits.isActs)
                throw;
            // ACTS has written several other layouts under this name.
            notes.push_back(concat("Module frames are not used: ", error.what()));
        }
        return nullptr;
    }

    std::vector<Module> readModules(const InputFile& file, const Detector& detector) const {
        std::vector<Module> modules = parseModules(readText(file), file.displayName(), m_cmPerUnit, &detector);
        std::vector<LayerId> ids;
        std::optional<LayerLookup> lookup;
        for (Module& module : modules) {
            if (const LayerId id{module.volumeId, module.layerId}; ids.empty() || ids[0] != id)
                lookup.emplace(detector, ids = {id});
            module.layer = lookup->layerAt(0, radiusOf(module.centre), module.centre.z);
        }
        return modules;
    }

    ReadOptions m_options;
    double m_cmPerUnit;
    std::shared_ptr<const Detector> m_chosen;
    FileCache<Detector> m_beside;
    FileCache<DerivedDetector> m_derived;
    FileCache<std::vector<Module>> m_modules;
};

EventReader::EventReader(ReadOptions options)
    : m_masks(options.masks), m_implementation(std::make_shared<Implementation>(std::move(options))) {}

EventReader::EventReader(const EventReader& other, std::vector<Mask> masks)
    : m_masks(std::move(masks)), m_implementation(other.m_implementation) {}

EventReader::~EventReader() = default;

std::shared_ptr<const Event> EventReader::read(const EventSource& source) const {
    try {
        const std::shared_ptr<Event> event = m_implementation->read(source);
        for (const Mask& mask : m_masks) {
            const bool isForOther = mask.kind == MaskKind::Hit && !mask.owner.empty() && mask.owner != event->name;
            if (!isForOther && hitsUnder(mask, *event).empty())
                event->notes.push_back(concat("The mask ", maskText(mask), " covers no hit of ", event->name));
        }
        return withMasks(event, m_masks);
    } catch (const std::bad_alloc&) {
        failIn(source.hits.displayName(), "there is not enough memory to read the event");
    }
}

std::shared_ptr<const Event> readEvent(const std::filesystem::path& input, const ReadOptions& options) {
    return EventReader(options).read(findEvents({input}).front());
}

} // namespace tracklens
