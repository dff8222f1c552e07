#include "engine/io/EventReader.h"

#include "engine/io/OwnModules.h"
#include "engine/io/event/DetectorChoice.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/ModulesFile.h"
#include "engine/io/event/Recognition.h"

namespace tracklens {

namespace {

using Notes = std::vector<std::string>;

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
        : m_options(std::move(options)), m_files(m_options), m_detectors(m_options, m_files) {}

    bool withTruth() const { return m_options.withTruth; }

    std::shared_ptr<Event> read(const EventSource& source, bool withTruth) {
        auto event =
            std::make_shared<Event>(Event{source.name, {}, {}, std::pmr::vector<Hit>(m_options.hitMemory), {}, {}, {}});
        EventTables tables = m_files.readHits(source, withTruth);
        HitTable& hits = tables.hits;
        event->measurementIds = hits.measurements;
        event->detector = m_detectors.of(source, tables);
        if (withTruth)
            m_files.readTruth(source, tables);
        if (source.modules)
            event->modules =
                attachModules(source.modules, event->detector, tables.cmPerUnit.value_or(cmPerMm), hits, tables.notes);
        m_files.formatOf(tables.files.hits).readClusterSizes(tables.files, event->modules.get(), tables);
        placeHits(hits, *event->detector, tables.notes);
        event->hits.assign(hits.hits.begin(), hits.hits.end());
        event->hitIds = std::move(hits.ids);
        event->truth = std::move(tables.truth);
        event->notes = std::move(tables.notes);
        event->provenance = std::move(tables.provenance);
        m_ownModules.attachTo(*event);
        return event;
    }

private:
    std::shared_ptr<const std::vector<Module>> attachModules(const InputFile& file,
                                                             const std::shared_ptr<const Detector>& detector,
                                                             double cmPerUnit, HitTable& hits, Notes& notes) {
        if (!hits.hits.empty() && std::ranges::all_of(hits.hits, [](const Hit& hit) { return hit.module == noIndex; }))
            return nullptr;
        try {
            auto modules = m_modules.get(file, detector, exactText(cmPerUnit),
                                         [&] { return readModules(file, *detector, cmPerUnit); });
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

    static std::vector<Module> readModules(const InputFile& file, const Detector& detector, double cmPerUnit) {
        std::vector<Module> modules = parseModules(readText(file), file.displayName(), cmPerUnit, &detector);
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
    EventFiles m_files;
    DetectorChoice m_detectors;
    FileCache<std::vector<Module>> m_modules;
    OwnModules m_ownModules;
};

EventReader::EventReader(ReadOptions options)
    : m_masks(options.masks), m_implementation(std::make_shared<Implementation>(std::move(options))) {}

EventReader::EventReader(const EventReader& other, std::vector<Mask> masks)
    : m_masks(std::move(masks)), m_implementation(other.m_implementation) {}

EventReader::~EventReader() = default;

std::shared_ptr<const Event> EventReader::read(const EventSource& source) const {
    return read(source, m_implementation->withTruth());
}

std::shared_ptr<const Event> EventReader::read(const EventSource& source, bool withTruth) const {
    try {
        const std::shared_ptr<Event> event = m_implementation->read(source, withTruth);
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
    return EventReader(options).read(findEvents({input}, options.columns).front());
}

} // namespace tracklens
