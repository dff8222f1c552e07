#include "engine/io/cmssw/Counterparts.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/PairGraph.h"
#include "engine/io/text/Strings.h"

#include <algorithm>
#include <numeric>

namespace tracklens::cmssw {
namespace {

using enum CmsswRelease;

/// The logarithm that meets the cubic at 1 GeV and at chi2MaxPt. The cubic is stated for three degrees of freedom.
ParameterValue logarithmicChi2(const QualityParameters& quality) {
    const std::vector<double>& c = quality.chi2Coeff;
    const auto cubic = [&](double pt) {
        return std::round(std::clamp((c[0] + pt * (c[1] + pt * (c[2] + pt * c[3]))) / 3, 0.0, 1000.0) * 1e6) / 1e6;
    };
    return {cubic(1), cubic(quality.chi2MaxPt)};
}

/// The geometry style would take these values for "off".
bool allowsNoSizeDifference(const CellParameters& cells) {
    return cells.doClusterCut && cells.maxDYsize12 == 0 && cells.maxDYsize == 0 && cells.maxDYPred == 0;
}

class EntryList {
public:
    EntryList(const Parameters& parameters, const Detector& detector, const Producer& producer)
        : m_p(parameters), m_detector(detector), m_producer(producer), m_release(producer.release) {}

    std::vector<Entry> entries;

    void addTracks() {
        const bool flat = styleOf(m_release) == CmsswStyle::Flat;
        m_section = Section::Tracks;
        addAll("uint32", {"minHitsPerNtuplet", "minHitsForSharingCut"});
        addAll("double", {"ptmin", "hardCurvCut"});
        addAll("bool", {"earlyFishbone", "lateFishbone", "useRiemannFit", "fitNas4", "doSharedHitCut", "dupPassThrough",
                        "useSimpleTripletCleaner", "fillStatistics"});
        const int capacity = m_p.cells.maxNumberOfDoublets;
        // CMSSW needs a capacity. Its default stands for our "no limit".
        addUnless(capacity == 0 || capacity == m_producer.doubletCapacity(), {m_producer.doubletCapacity()},
                  flat ? "uint32" : "string", "maxNumberOfDoublets");
        if (flat)
            addFlatCuts();
        else
            addCellCuts();
        if (m_release >= From20p1) {
            addAll("bool", {"onlySameLayersFishbone"});
            entries.back().isLeftOut = !m_producer.isPhase2() && !m_p.links.onlySameLayersFishbone;
        }
    }

    void addQualityCuts() {
        m_section = Section::QualityCuts;
        if (m_producer.isPhase2() && isPhase2Detector(m_detector)) {
            addPhase2QualityCuts();
            return;
        }
        addAll("double", {"chi2MaxPt", "chi2Scale", "tripletMinPt", "tripletMaxTip", "tripletMaxZip", "quadrupletMinPt",
                          "quadrupletMaxTip", "quadrupletMaxZip"});
        const bool cubic = m_p.quality.chi2Coeff.size() == 4;
        addUnless(cubic, cubic ? logarithmicChi2(m_p.quality) : ParameterValue{}, "vdouble", "chi2Coeff");
    }

    void addGeometry() {
        m_section = Section::Geometry;
        const CellParameters& cells = m_p.cells;
        const std::size_t count = m_detector.pairs.size();
        addPerPair("vint32", "phiCuts", cells.phiCuts, "phiCuts");
        if (m_release == From15p1) {
            addPerPair("vdouble", "minZ", cells.minZ, "minZ");
            addPerPair("vdouble", "maxZ", cells.maxZ, "maxZ");
            addPerPair("vdouble", "maxR", cells.maxR, "maxR");
        } else {
            addPerPair("vdouble", "ptCuts", cells.doPtCut ? resolved("ptCuts") : ParameterValue(count));
            addWindows();
        }
        if (m_release >= From20p1)
            addNewestRules();
        for (const char* name : {"caThetaCuts", "caDCACuts"})
            addPerLayer(name, resolved(name));
    }

    void addVertices() {
        m_section = Section::Vertices;
        // With oneKernel, the GPU clusters by density whatever the switches say.
        entries.push_back({m_section, "oneKernel", "bool", findParameter("vertex.useDensity").get(m_p)});
        addAll("bool", {"useDensity", "useDBSCAN", "useIterative"});
        if (m_release >= From13p2)
            addAll("bool", {"doSplitting"});
        addAll("int32", {"minT"});
        addAll("double", {"eps", "errmax", "chi2max", "PtMin", "PtMax"});
    }

private:
    void addPhase2QualityCuts() {
        const RegionParameters& region = m_p.quality.quadruplet;
        const std::array<double, 3> chi2 = chi2LimitsByLength(m_p.quality);
        if (m_release >= From16p0) {
            entries.push_back({m_section, "maxChi2TripletsOrQuadruplets", "double", {chi2[0]}});
            entries.push_back({m_section, "maxChi2Quintuplets", "double", {chi2[1]}});
        }
        entries.push_back({m_section, "maxChi2", "double", {chi2[m_release >= From16p0 ? 2 : 0]}});
        entries.push_back({m_section, "minPt", "double", {region.minPt}});
        entries.push_back({m_section, "maxTip", "double", {region.maxTip}});
        entries.push_back({m_section, "maxZip", "double", {region.maxZip}});
    }

    void addFlatPhase2Pairs() {
        const std::size_t built = flatPhase2PairCount(m_p, m_detector, m_producer);
        entries.push_back({m_section, "includeFarForwards", "bool", {built > flatPhase2Starts ? 1.0 : 0.0}});
        entries.push_back(
            {m_section, "includeJumpingForwardDoublets", "bool", {built > flatPhase2FarForwards ? 1.0 : 0.0}});
        if (m_release >= From13p2)
            entries.push_back({m_section, "phiCuts", "vint32", m_p.cells.phiCuts, nullptr, ParameterShape::PerPair});
    }

    void addNewestRules() {
        const NtupletParameters& p = m_p.ntuplets;
        // The default list has a fixed length, whatever the graph.
        addPerPair("vuint32", "skipsLayers", p.skipsLayers, "skipsLayers");
        const ParameterValue fishbone = resolved("fishboneCuts");
        const double usual = findParameter("fishboneCut").defaultValue(m_detector)[0];
        addPerLayer("fishboneCuts", fishbone, fishbone == ParameterValue(fishbone.size(), usual));
        const ParameterValue open(m_detector.layers.size(), openPerLayer);
        addPerLayer("maxDCurv", p.doDCurvCut ? p.maxDCurv : open, !p.doDCurvCut);
        addPerLayer("floorDCurv", p.doDCurvCut ? p.floorDCurv : open, !p.doDCurvCut);
    }

    void addFlatCuts() {
        if (m_release >= From14p0)
            addAll("double", {"cellZ0Cut", "cellPtCut"});
        else if (m_release >= From13p2)
            addAll("double", {"z0Cut", "ptCut"});
        if (m_release >= From15p0)
            addAll("int32", {"minYsizeB1", "minYsizeB2"});
        addAll("double", {"CAThetaCutBarrel", "CAThetaCutForward", "dcaCutInnerTriplet", "dcaCutOuterTriplet"});
        addAll("bool", {"doClusterCut", "doZ0Cut", "doPtCut", "idealConditions"});
        if (m_producer.isPhase2() && isPhase2Detector(m_detector)) {
            addFlatPhase2Pairs();
            return;
        }
        addAll("bool", {"includeJumpingForwardDoublets"});
        if (m_release >= From13p2)
            addAll("vint32", {"phiCuts"});
    }

    /// The geometry style has no switches: 0 turns a cut off.
    void addCellCuts() {
        const CellParameters& cells = m_p.cells;
        addUnless(!cells.doZ0Cut || cells.z0Cut == 0, {cells.doZ0Cut ? nearlyZero : 0}, "double", "cellZ0Cut");
        if (m_release == From15p1)
            addUnless(!cells.doPtCut, {0}, "double", "cellPtCut");
        for (const char* name : {"minYsizeB1", "minYsizeB2"})
            addUnless(!cells.doClusterCut, {0}, "int32", name);
        for (const char* name : {"maxDYsize12", "maxDYsize", "maxDYPred"})
            addUnless(!cells.doClusterCut || allowsNoSizeDifference(cells), {cells.doClusterCut ? 1.0 : 0.0}, "int32",
                      name);
        addAll("double", {"dzdrFact"});
    }

    /// A window as CMSSW writes it, with an open end far away.
    ParameterValue window(std::string_view key, bool isApplied) const {
        const ParameterSpec& spec = findParameter(key);
        ParameterValue values = spec.get(m_p);
        for (double& value : values) {
            if (key.starts_with("min") && (!isApplied || value <= spec.range.min))
                value = -wideOpen;
            else if (key.starts_with("max") && (!isApplied || value >= spec.range.max))
                value = wideOpen;
        }
        return values;
    }

    void addWindows() {
        const bool isApplied = m_p.cells.doWindowCuts;
        for (const char* end : {"min", "max"}) {
            ParameterValue values = window(concat(end, "Z"), true);
            const ParameterValue radii = window(concat(end, "InnerR"), isApplied);
            for (Index pair = 0; pair < values.size(); ++pair) {
                if (startsOnDisk(m_detector, pair))
                    values[pair] = radii[pair];
            }
            addPerPair("vdouble", concat(end, "Inner"), values);
        }
        addPerPair("vdouble", "maxDR", window("maxR", true), "maxR");
        for (const char* name : {"minOuter", "maxOuter", "minDZ", "maxDZ"})
            addPerPair("vdouble", name, window(name, isApplied));
    }

    void addAll(std::string_view type, std::initializer_list<const char*> names) {
        for (const char* name : names)
            addUnless(false, {}, type, name);
    }

    void addUnless(bool replaced, const ParameterValue& replacement, std::string_view type, const char* name) {
        const ParameterSpec& spec = findParameter(concat(m_section == Section::Vertices ? "vertex." : "", name));
        entries.push_back({m_section, name, type, replaced ? replacement : spec.get(m_p), replaced ? nullptr : &spec});
    }

    void addPerPair(std::string_view type, std::string name, const ParameterValue& value, std::string_view key = "") {
        const bool allWritten = exportedPairs(m_p, m_detector, m_producer).size() == m_detector.pairs.size();
        const ParameterSpec* spec = parameterNamed(key);
        const bool same = spec && allWritten && spec->get(m_p) == value;
        entries.push_back({m_section, std::move(name), type, value, same ? spec : nullptr, ParameterShape::PerPair});
    }

    void addPerLayer(std::string name, const ParameterValue& value, bool isPhase1Default = false) {
        entries.push_back({m_section, std::move(name), "vdouble", value, nullptr, ParameterShape::PerLayer,
                           isPhase1Default && !m_producer.isPhase2()});
    }

    ParameterValue resolved(std::string_view listKey) const {
        ParameterValue list = findParameter(listKey).get(m_p);
        for (Index element = 0; element < list.size(); ++element) {
            if (list[element] == 0)
                list[element] = generalCut(listKey, m_detector, element)->get(m_p)[0];
        }
        return list;
    }

    const Parameters& m_p;
    const Detector& m_detector;
    Producer m_producer;
    CmsswRelease m_release;
    Section m_section = Section::Tracks;
};

} // namespace

Parameters defaults(const Detector& detector) {
    return Producer{}.defaults(detector);
}

std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, const Producer& producer) {
    EntryList list(parameters, detector, producer);
    list.addTracks();
    list.addQualityCuts();
    if (styleOf(producer.release) == CmsswStyle::Geometry)
        list.addGeometry();
    list.addVertices();
    return std::move(list.entries);
}

std::vector<Entry> entriesOfFile(const Parameters& parameters, const Detector& detector, const Producer& producer) {
    std::vector<Entry> entries = entriesOf(parameters, detector, producer);
    const bool flat = styleOf(producer.release) == CmsswStyle::Flat;
    const std::vector<Index> pairs =
        flat ? matchPairs(compiledPhase2Graph(producer), detector) : exportedPairs(parameters, detector, producer);
    for (Entry& entry : entries) {
        if (entry.shape == ParameterShape::PerLayer)
            entry.value.resize(producer.layerCount(detector));
        if (entry.shape != ParameterShape::PerPair)
            continue;
        ParameterValue listed;
        for (const Index id : pairs) // a compiled pair that the detector lacks is like the one before it
            listed.push_back(id != noIndex ? entry.value[id] : listed.empty() ? 0 : listed.back());
        entry.value = listed;
    }
    if (flat)
        return entries;
    Entry graph{Section::Geometry, "pairGraph", "vuint32", {}};
    Entry starts{Section::Geometry, "startingPairs", "vuint32", {}};
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        const LayerPair& pair = detector.pairs[pairs[k]];
        graph.value.insert(graph.value.end(), {1.0 * pair.inner, 1.0 * pair.outer});
        if (startsTracks(detector, pairs[k], parameters))
            starts.value.push_back(k);
    }
    entries.insert(entries.begin(), {graph, starts});
    return entries;
}

std::array<double, 3> chi2LimitsByLength(const QualityParameters& quality) {
    const auto orGeneral = [&](double limit) { return limit > 0 ? limit : quality.quadruplet.maxChi2; };
    return {quality.quadruplet.maxChi2, orGeneral(quality.quintupletMaxChi2), orGeneral(quality.sextupletMaxChi2)};
}

std::size_t flatPhase2PairCount(const Parameters& parameters, const Detector& detector, const Producer& producer) {
    const std::vector<Index> pairs = matchPairs(compiledPhase2Graph(producer), detector);
    std::size_t count = flatPhase2Starts;
    for (std::size_t k = flatPhase2Starts; k < pairs.size(); ++k) {
        if (pairs[k] != noIndex && isBuilt(detector, pairs[k], parameters))
            count = k < flatPhase2FarForwards ? flatPhase2FarForwards : pairs.size();
    }
    return count;
}

void buildFlatPhase2Pairs(Parameters& parameters, const Detector& detector, const Producer& producer,
                          std::size_t count) {
    std::vector<Index> pairs = matchPairs(compiledPhase2Graph(producer), detector);
    pairs.resize(count);
    for (Index id = 0; id < detector.pairs.size(); ++id)
        parameters.cells.pairBuilt[id] = std::ranges::count(pairs, id);
}

bool isForHeavyIons(const Parameters& parameters) {
    const std::string preset = "cms-heavy-ion";
    static const std::vector<double> selector = std::ranges::count(bundledPresetNames(), preset) > 0
                                                    ? loadPreset(preset, *loadDetector("cms-phase1")).selector.weights
                                                    : std::vector<double>();
    return !selector.empty() && parameters.selector.weights == selector;
}

bool isOfSelector(const ParameterSpec& spec) {
    return spec.key == "useSelector" || std::ranges::count(spec.switches, "useSelector") > 0;
}

std::vector<Index> allOf(std::size_t count) {
    std::vector<Index> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool startsOnDisk(const Detector& detector, Index pair) {
    return detector.layers[detector.pairs[pair].inner].kind == LayerKind::Disk;
}

const ParameterSpec* generalCut(std::string_view listKey, const Detector& detector, Index element) {
    if (listKey == "caThetaCuts")
        return &findParameter(barrelRank(detector, element) != noIndex ? "CAThetaCutBarrel" : "CAThetaCutForward");
    if (listKey == "caDCACuts")
        return &findParameter(barrelRank(detector, element) == 0 ? "dcaCutInnerTriplet" : "dcaCutOuterTriplet");
    if (listKey == "fishboneCuts")
        return &findParameter("fishboneCut");
    return listKey == "ptCuts" ? &findParameter("ptCut") : nullptr;
}

const ParameterSpec* parameterNamed(std::string_view key) {
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.key == key || std::ranges::count(spec.aliases, key) > 0)
            return &spec;
    }
    return nullptr;
}

} // namespace tracklens::cmssw
