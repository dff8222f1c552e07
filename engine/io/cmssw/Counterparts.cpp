#include "engine/io/cmssw/Counterparts.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Producer.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens::cmssw {
namespace {

using enum CmsswRelease;

/// CMSSW needs a capacity. Its default stands for our "no limit".
constexpr double defaultDoubletCapacity = 524288;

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
    EntryList(const Parameters& parameters, const Detector& detector, CmsswRelease release)
        : m_p(parameters), m_detector(detector), m_release(release) {}

    std::vector<Entry> entries;

    void addTracks() {
        const bool flat = styleOf(m_release) == CmsswStyle::Flat;
        m_section = Section::Tracks;
        addAll("uint32", {"minHitsPerNtuplet", "minHitsForSharingCut"});
        addAll("double", {"ptmin", "hardCurvCut"});
        addAll("bool", {"earlyFishbone", "lateFishbone", "useRiemannFit", "fitNas4", "doSharedHitCut", "dupPassThrough",
                        "useSimpleTripletCleaner", "fillStatistics"});
        const int capacity = m_p.cells.maxNumberOfDoublets;
        addUnless(capacity == 0 || capacity == defaultDoubletCapacity, {defaultDoubletCapacity},
                  flat ? "uint32" : "string", "maxNumberOfDoublets");
        if (flat)
            addFlatCuts();
        else
            addCellCuts();
    }

    void addQualityCuts() {
        m_section = Section::QualityCuts;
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
        if (m_release >= From20p1) {
            // Our search prefers no pair to another. The default list has 13 entries, whatever the graph.
            addPerPair("vuint32", "skipsLayers", ParameterValue(count));
            const ParameterSpec& fishbone = findParameter("fishboneCut");
            if (fishbone.get(m_p) != fishbone.defaultValue(m_detector))
                entries.push_back({m_section, "fishboneCuts", "vdouble",
                                   ParameterValue(m_detector.layers.size(), m_p.links.fishboneCut), &fishbone,
                                   ParameterShape::PerLayer});
        }
        for (const char* name : {"caThetaCuts", "caDCACuts"})
            entries.push_back({m_section, name, "vdouble", resolved(name), nullptr, ParameterShape::PerLayer});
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
    void addFlatCuts() {
        if (m_release >= From14p0)
            addAll("double", {"cellZ0Cut", "cellPtCut"});
        else if (m_release >= From13p2)
            addAll("double", {"z0Cut", "ptCut"});
        if (m_release >= From15p0)
            addAll("int32", {"minYsizeB1", "minYsizeB2"});
        addAll("double", {"CAThetaCutBarrel", "CAThetaCutForward", "dcaCutInnerTriplet", "dcaCutOuterTriplet"});
        addAll("bool", {"doClusterCut", "doZ0Cut", "doPtCut", "idealConditions", "includeJumpingForwardDoublets"});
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

    void addWindows() {
        const std::size_t count = m_detector.pairs.size();
        ParameterValue low = m_p.cells.minZ;
        ParameterValue high = m_p.cells.maxZ;
        for (Index pair = 0; pair < count; ++pair) {
            if (startsOnDisk(m_detector, pair))
                low[pair] = -(high[pair] = wideOpen);
        }
        addPerPair("vdouble", "minInner", low);
        addPerPair("vdouble", "maxInner", high);
        addPerPair("vdouble", "maxDR", m_p.cells.maxR, "maxR");
        for (const char* window : {"Outer", "DZ"}) {
            addPerPair("vdouble", concat("min", window), ParameterValue(count, -wideOpen));
            addPerPair("vdouble", concat("max", window), ParameterValue(count, wideOpen));
        }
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
        const bool allWritten =
            std::ranges::all_of(m_detector.pairs, [&](const LayerPair& pair) { return inUse(pair.built, m_p); });
        const ParameterSpec* spec = parameterNamed(key);
        const bool same = spec && allWritten && spec->get(m_p) == value;
        entries.push_back({m_section, std::move(name), type, value, same ? spec : nullptr, ParameterShape::PerPair});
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
    CmsswRelease m_release;
    Section m_section = Section::Tracks;
};

} // namespace

Parameters defaults(const Detector& detector) {
    return Producer{}.defaults(detector);
}

std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswRelease release) {
    EntryList list(parameters, detector, release);
    list.addTracks();
    list.addQualityCuts();
    if (styleOf(release) == CmsswStyle::Geometry)
        list.addGeometry();
    list.addVertices();
    return std::move(list.entries);
}

bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
               CmsswRelease release) {
    const std::string_view key = spec.key;
    const CellParameters& cells = parameters.cells;
    const bool ofClusters =
        key.starts_with("minYsize") || key.starts_with("maxDY") || isOneOf(key, {"dzdrFact", "idealConditions"});
    const bool turnedOff = (ofClusters && !cells.doClusterCut) || (isOneOf(key, {"z0Cut", "maxR"}) && !cells.doZ0Cut) ||
                           (isOneOf(key, {"ptCut", "ptCuts"}) && !cells.doPtCut);
    if (turnedOff || key == "maxNumberOfDoublets")
        return true;
    if (styleOf(release) == CmsswStyle::Flat)
        return false;
    if (key == "minZ" || key == "maxZ") {
        const ParameterValue value = spec.get(parameters);
        const ParameterValue byDefault = spec.defaultValue(detector);
        for (Index pair = 0; pair < value.size() && release >= From16p0; ++pair) {
            if (startsOnDisk(detector, pair) && value[pair] != byDefault[pair])
                return false;
        }
        return true;
    }
    if (key == "ptCuts")
        return release >= From16p0;
    return isOneOf(key, {"doZ0Cut", "z0Cut", "doPtCut", "ptCut", "phiCuts", "maxR", "includeJumpingForwardDoublets",
                         "doClusterCut", "CAThetaCutBarrel", "CAThetaCutForward", "caThetaCuts", "dcaCutInnerTriplet",
                         "dcaCutOuterTriplet", "caDCACuts"});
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
