#include "engine/io/cmssw/Counterparts.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens::cmssw {
namespace {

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

class EntryList {
public:
    EntryList(const Parameters& parameters, const Detector& detector) : m_p(parameters), m_detector(detector) {}

    std::vector<Entry> entries;

    void addTracks(bool flat) {
        m_section = Section::Tracks;
        addAll("uint32", {"minHitsPerNtuplet", "minHitsForSharingCut"});
        addAll("double", {"ptmin", "hardCurvCut"});
        addAll("bool", {"earlyFishbone", "lateFishbone", "useRiemannFit", "fitNas4", "doSharedHitCut", "dupPassThrough",
                        "useSimpleTripletCleaner", "fillStatistics"});
        const int capacity = m_p.cells.maxNumberOfDoublets;
        addUnless(capacity == 0 || capacity == defaultDoubletCapacity, {defaultDoubletCapacity},
                  flat ? "uint32" : "string", "maxNumberOfDoublets");
        // The geometry style has no switches: a cut that is off is written wide open.
        addUnless(!flat && !m_p.cells.doZ0Cut, {wideOpen}, "double", "cellZ0Cut");
        const bool anySize = !flat && !m_p.cells.doClusterCut;
        for (const char* name : {"minYsizeB1", "minYsizeB2"})
            addUnless(anySize, {1}, "int32", name);
        if (flat) {
            addAll("double",
                   {"cellPtCut", "CAThetaCutBarrel", "CAThetaCutForward", "dcaCutInnerTriplet", "dcaCutOuterTriplet"});
            addAll("bool", {"doClusterCut", "doZ0Cut", "doPtCut", "idealConditions", "includeJumpingForwardDoublets"});
            addAll("vint32", {"phiCuts"});
        } else {
            for (const char* name : {"maxDYsize12", "maxDYsize", "maxDYPred"})
                addUnless(anySize, {findParameter(name).range.max}, "int32", name);
            addAll("double", {"dzdrFact"});
        }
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
        addPerPair("vdouble", "ptCuts", cells.doPtCut ? resolved("ptCuts") : ParameterValue(count));
        ParameterValue low = cells.minZ;
        ParameterValue high = cells.maxZ;
        for (Index pair = 0; pair < count; ++pair) {
            if (startsOnDisk(m_detector, pair))
                low[pair] = -(high[pair] = wideOpen);
        }
        addPerPair("vdouble", "minInner", low);
        addPerPair("vdouble", "maxInner", high);
        addPerPair("vdouble", "maxDR", cells.doZ0Cut ? cells.maxR : ParameterValue(count, wideOpen), "maxR");
        for (const char* window : {"Outer", "DZ"}) {
            addPerPair("vdouble", concat("min", window), ParameterValue(count, -wideOpen));
            addPerPair("vdouble", concat("max", window), ParameterValue(count, wideOpen));
        }
        for (const char* name : {"caThetaCuts", "caDCACuts"})
            entries.push_back({m_section, name, "vdouble", resolved(name), nullptr, ParameterShape::PerLayer});
    }

    void addVertices() {
        m_section = Section::Vertices;
        // With oneKernel, the GPU clusters by density whatever the switches say.
        entries.push_back({m_section, "oneKernel", "bool", findParameter("vertex.useDensity").get(m_p)});
        addAll("bool", {"useDensity", "useDBSCAN", "useIterative", "doSplitting"});
        addAll("int32", {"minT"});
        addAll("double", {"eps", "errmax", "chi2max", "PtMin", "PtMax"});
    }

private:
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
    Section m_section = Section::Tracks;
};

} // namespace

Parameters defaults(const Detector& detector) {
    Parameters parameters = defaultParameters(detector);
    for (const char* assignment :
         {"minHitsPerNtuplet=4", "minHitsForSharingCut=10", "fitNas4=false", "includeJumpingForwardDoublets=false",
          "useSimpleTripletCleaner=true", "chi2Coeff=0.9,1.8", "chi2Scale=8"})
        applyAssignment(parameters, assignment);
    return parameters;
}

std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    EntryList list(parameters, detector);
    list.addTracks(style == CmsswStyle::Flat);
    list.addQualityCuts();
    if (style == CmsswStyle::Geometry)
        list.addGeometry();
    list.addVertices();
    return std::move(list.entries);
}

bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    if (spec.key == "maxNumberOfDoublets")
        return true;
    if (style == CmsswStyle::Flat)
        return false;
    if (spec.key == "minZ" || spec.key == "maxZ") {
        const ParameterValue value = spec.get(parameters);
        const ParameterValue byDefault = spec.defaultValue(detector);
        for (Index pair = 0; pair < value.size(); ++pair) {
            if (startsOnDisk(detector, pair) && value[pair] != byDefault[pair])
                return false;
        }
        return true;
    }
    constexpr std::array implied{"doZ0Cut",
                                 "z0Cut",
                                 "doPtCut",
                                 "ptCut",
                                 "ptCuts",
                                 "phiCuts",
                                 "maxR",
                                 "includeJumpingForwardDoublets",
                                 "doClusterCut",
                                 "minYsizeB1",
                                 "minYsizeB2",
                                 "maxDYsize12",
                                 "maxDYsize",
                                 "maxDYPred",
                                 "CAThetaCutBarrel",
                                 "CAThetaCutForward",
                                 "caThetaCuts",
                                 "dcaCutInnerTriplet",
                                 "dcaCutOuterTriplet",
                                 "caDCACuts"};
    return std::ranges::find(implied, spec.key) != implied.end();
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
