#include "engine/io/cmssw/Producer.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/PairGraph.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens::cmssw {
namespace {

using enum CmsswRelease;
using python::Value;

bool isInGeometryStyle(const Value& module) {
    if (module.find("geometry") || hasType(module, "phase2ot"))
        return true;
    if (hasType(module, "cuda") ||
        setsAnyOf(module,
                  {"CAThetaCutBarrel", "CAThetaCutForward", "dcaCutInnerTriplet", "dcaCutOuterTriplet", "phiCuts",
                   "doPtCut", "doZ0Cut", "doClusterCut", "idealConditions", "CPE", "includeJumpingForwardDoublets"}))
        return false;
    const Value* capacity = module.find("maxNumberOfDoublets");
    // In the flat style a z0 cut of 0 leaves no track, so nobody means that.
    const Value* z0 = module.find("cellZ0Cut");
    return (capacity && capacity->kind == Value::Kind::Text) ||
           (z0 && z0->kind == Value::Kind::Number && z0->number <= 0) ||
           setsAnyOf(module, {"maxDYsize12", "maxDYsize", "maxDYPred", "dzdrFact", "maxNumberOfTuples",
                              "avgHitsPerTrack", "avgCellsPerHit", "avgCellsPerCell", "avgTracksPerCell"});
}

/// A module with a pair graph of its own and none of the newest names is older than they.
bool predatesNewestRules(const Value& module, const Value& geometry) {
    return geometry.find("pairGraph") &&
           !setsAnyOf(geometry, {"skipsLayers", "maxDCurv", "floorDCurv", "fishboneCuts", "startMaxInnerR"}) &&
           !setsAnyOf(module, {"onlySameLayersFishbone", "doTripletCleaner", "doFastDuplicateRemover",
                               "doEarlyDuplicateRemover"});
}

Producer producerOf(const Value& module, CmsswProducer topology) {
    Producer producer{.topology = topology, .of2021 = module.find("fit5as4") != nullptr};
    if (!isInGeometryStyle(module))
        return producer;
    const Value* geometry = module.find("geometry");
    if (module.find("cellPtCut") || (geometry && setsAnyOf(*geometry, {"minZ", "maxZ", "maxR"})))
        producer.release = From15p1;
    else if (producer.isPhase2() && geometry && predatesNewestRules(module, *geometry))
        producer.release = From16p0;
    else
        producer.release = cmsswReleases.back();
    return producer;
}

void assignAll(Parameters& parameters, std::initializer_list<const char*> assignments) {
    for (const char* assignment : assignments)
        applyAssignment(parameters, assignment);
}

/// The tracking cuts of a bundled Phase-2 preset, on a detector that may have other pairs and windows.
Parameters carriedOver(const std::string& preset, const Detector& detector) {
    const auto bundled = loadDetector("cms-phase2");
    const Parameters from = loadPreset(preset, *bundled);
    std::vector<ListedPair> listed;
    listed.reserve(detector.pairs.size());
    for (const LayerPair& pair : detector.pairs)
        listed.push_back({1.0 * pair.inner, 1.0 * pair.outer, Interval{pair.minZ, pair.maxZ}});
    const std::vector<Index> pairs = matchPairs(listed, *bundled);
    Parameters parameters = defaultParameters(detector);
    for (const ParameterSpec* spec : differingParameters(from, defaultParameters(*bundled))) {
        if (spec->key.starts_with("vertex.") || isOfSelector(*spec) ||
            isOneOf(spec->key, {"useLayerMaterial", "materialScale"}))
            continue;
        const ParameterValue given = spec->get(from);
        const ParameterValue usual = spec->defaultValue(*bundled);
        const bool byPair = spec->shape == ParameterShape::PerPair;
        ParameterValue value = byPair ? spec->get(parameters) : given;
        for (Index id = 0; byPair && id < pairs.size(); ++id) {
            if (pairs[id] != noIndex && given[pairs[id]] != usual[pairs[id]])
                value[id] = given[pairs[id]];
        }
        if (spec->shape == ParameterShape::PerLayer)
            value.resize(detector.layers.size());
        spec->set(parameters, value);
    }
    return parameters;
}

/// From today's trigger, back through the releases.
Parameters phase2Defaults(const Producer& producer, const Detector& detector) {
    const bool extended = producer.topology == CmsswProducer::Phase2OT;
    if (extended && producer.release >= From20p1)
        return carriedOver("cms-phase2-trigger", detector);
    Parameters parameters = carriedOver("cms-phase2-pixels", detector);
    assignAll(parameters, {"skipsLayers=false", "doDCurvCut=false", "fishboneCuts=0", "onlySameLayersFishbone=false",
                           "minHitsForSharingCut=10"});
    for (Index id = 0; id < detector.pairs.size(); ++id)
        parameters.cells.pairBuilt[id] = extended || detector.pairs[id].outer < phase2PixelLayers ? 1 : 0;
    if (producer.release < From20p1)
        assignAll(parameters, {"earlyDuplicatesByCurvature=false", "compareAllParameters=false", "duplicateChi2=25",
                               "maxFishboneHits=2"});
    if (producer.release >= From16p0)
        return parameters;
    assignAll(parameters, {"doWindowCuts=false", "z0Cut=7.5", "minYsizeB1=25", "minYsizeB2=15", "maxDYPred=20",
                           "caDCACuts=0", "caThetaCuts=0"});
    parameters.links.hardCurvCut = defaultParameters(detector).links.hardCurvCut;
    const std::vector<Index> pairs = matchPairs(compiledPhase2Graph(producer), detector);
    buildFlatPhase2Pairs(parameters, detector, producer, pairs.size());
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        if (pairs[k] != noIndex)
            parameters.ntuplets.pairStarts[pairs[k]] = k < flatPhase2Starts ? 1 : 0;
    }
    return parameters;
}

std::string pluginSuffix(CmsswRelease release, const char* topology) {
    return release >= From14p0   ? concat("Alpaka", topology, "@alpaka")
           : release >= From13p0 ? concat("CUDA", topology)
                                 : "CUDA";
}

} // namespace

bool hasType(const Value& module, std::string_view part) {
    return lowerCased(module.text).find(part) != std::string::npos;
}

bool setsAnyOf(const Value& table, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return table.find(name) != nullptr; });
}

Producer Producer::of(const Value& module) {
    return producerOf(module, hasType(module, "hionphase1") ? Topology::HeavyIon
                              : hasType(module, "phase2ot") ? Topology::Phase2OT
                              : hasType(module, "phase2")   ? Topology::Phase2
                                                            : Topology::Phase1);
}

Producer Producer::of(const Value& module, const Detector& detector) {
    if (!isPhase2Detector(detector) || hasType(module, "cahitntuplet"))
        return of(module);
    const bool isFlat = !isInGeometryStyle(module) && setsAnyOf(module, {"phiCuts", "CAThetaCutBarrel", "doPtCut"});
    Producer producer = producerOf(module, isFlat ? Topology::Phase2 : Topology::Phase2OT);
    if (!isFlat && styleOf(producer.release) == CmsswStyle::Flat)
        producer.release = cmsswReleases.back();
    return producer;
}

Producer Producer::forExport(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                             std::optional<Topology> wanted) {
    if (wanted && isPhase2Detector(detector) != (*wanted >= Topology::Phase2))
        throw Error(concat(Producer{cmsswReleases.back(), *wanted}.trackType(), " is not for the detector ",
                           excerpt(detector.name)));
    if (!isPhase2Detector(detector)) {
        if (wanted == Topology::HeavyIon && release < From13p2)
            throw Error(concat("CMSSW ", cmsswReleaseText(release), " has no heavy-ion producer; 13_2 is the first"));
        const bool forIons = isForHeavyIons(parameters) && release >= From13p2;
        return {release, wanted.value_or(forIons ? Topology::HeavyIon : Topology::Phase1)};
    }
    if (wanted == Topology::Phase2OT && release < From16p0)
        throw Error(
            concat("CMSSW ", cmsswReleaseText(release), " has no producer with the outer tracker; 16_0 is the first"));
    const Producer pixels{std::max(release, From13p0), Topology::Phase2};
    const Producer extended{release, Topology::Phase2OT};
    const bool leavesPixels =
        exportedPairs(parameters, detector, pixels) != exportedPairs(parameters, detector, extended);
    return (wanted ? wanted == Topology::Phase2OT : leavesPixels && release >= From16p0) ? extended : pixels;
}

Index Producer::layerCount(const Detector& detector) const {
    return topology == Topology::Phase2 && isPhase2Detector(detector) ? phase2PixelLayers : detector.layers.size();
}

double Producer::doubletCapacity() const {
    if (topology == Topology::Phase2OT)
        return 6e6;
    return 512 * 1024 * (topology == Topology::Phase1 ? 1 : isPhase2() && release < From16p0 ? 5 : 6);
}

std::string Producer::trackType() const {
    constexpr std::array names{"Phase1", "HIonPhase1", "Phase2", "Phase2OT"};
    return "CAHitNtuplet" + pluginSuffix(release, names.at(static_cast<std::size_t>(topology)));
}

std::string Producer::vertexType() const {
    constexpr std::array names{"Phase1", "HIonPhase1", "Phase2", "Phase2"};
    return "PixelVertexProducer" + pluginSuffix(release, names.at(static_cast<std::size_t>(topology)));
}

Parameters Producer::defaults(const Detector& detector) const {
    if (isPhase2() && isPhase2Detector(detector))
        return phase2Defaults(*this, detector);
    Parameters parameters = defaultParameters(detector);
    const auto assign = [&](std::initializer_list<const char*> assignments) { assignAll(parameters, assignments); };
    assign({"minHitsPerNtuplet=4", "includeJumpingForwardDoublets=false", "chi2Coeff=0.9,1.8", "chi2Scale=8"});
    if (!of2021)
        assign({"minHitsForSharingCut=10", "fitNas4=false", "useSimpleTripletCleaner=true"});
    const bool flat = styleOf(release) == CmsswStyle::Flat;
    if (!flat)
        assign({"idealConditions=false", "minYsizeB1=1", "minYsizeB2=1", "z0Cut=12.5"});
    if (topology == Topology::HeavyIon) {
        assign({"idealConditions=false", "tripletMinPt=0", "tripletMaxTip=0.1", "tripletMaxZip=6", "quadrupletMinPt=0",
                "quadrupletMaxZip=6"});
        if (flat)
            assign({"z0Cut=10", "doPtCut=false"});
    } else if (isPhase2()) {
        assign({"idealConditions=false", "includeJumpingForwardDoublets=true", "z0Cut=7.5", "ptCut=0.85",
                "minYsizeB1=25", "minYsizeB2=15", "maxDYsize12=12", "maxDYsize=10", "chi2Coeff=1,1", "chi2Scale=5",
                "quadrupletMinPt=0.5", "quadrupletMaxTip=0.3"});
    }
    return parameters;
}

std::string Producer::text() const {
    constexpr std::array names{"Phase-1", "heavy-ion", "pixel-only Phase-2", "extended Phase-2"};
    const std::string age = of2021                                 ? "2021"
                            : styleOf(release) == CmsswStyle::Flat ? "the flat style"
                            : isPhase2()                           ? cmsswReleaseText(release)
                                                                   : "the geometry style";
    return concat("the ", names.at(static_cast<std::size_t>(topology)), " producer of ", age,
                  isPhase2() ? ", with the detector's windows in place of any that are compiled in" : "");
}

} // namespace tracklens::cmssw
