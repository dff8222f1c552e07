#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/PairGraph.h"

#include <algorithm>

// Which parameters CMSSW obeys through entries that are made from them.
namespace tracklens::cmssw {
namespace {

using enum CmsswRelease;

/// Phase-2 has one set of cuts on pT, TIP and ZIP. Nothing for a key that is not among the cuts by length.
std::optional<bool> isImpliedByFlatQuality(std::string_view key, const Parameters& parameters, CmsswRelease release) {
    const RegionParameters& triplet = parameters.quality.triplet;
    const RegionParameters& longer = parameters.quality.quadruplet;
    if (isOneOf(key, {"quadrupletMinPt", "quadrupletMaxTip", "quadrupletMaxZip", "quadrupletMaxChi2"}))
        return true;
    if (isOneOf(key, {"quintupletMaxChi2", "sextupletMaxChi2"})) {
        const std::array<double, 3> limits = chi2LimitsByLength(parameters.quality);
        return release >= From16p0 || limits[key.starts_with("quint") ? 1 : 2] == limits[0];
    }
    for (const auto& [name, member] : {std::pair{"tripletMinPt", &RegionParameters::minPt},
                                       {"tripletMaxTip", &RegionParameters::maxTip},
                                       {"tripletMaxZip", &RegionParameters::maxZip},
                                       {"tripletMaxChi2", &RegionParameters::maxChi2}}) {
        if (key == name)
            return triplet.*member == longer.*member;
    }
    return std::nullopt;
}

/// Whether the flat Phase-2 producer's two switches can build just these pairs.
bool isFlatPhase2Graph(const Parameters& parameters, const Detector& detector, const Producer& producer) {
    Parameters there = parameters;
    buildFlatPhase2Pairs(there, detector, producer, flatPhase2PairCount(parameters, detector, producer));
    return there.cells.pairBuilt == parameters.cells.pairBuilt;
}

/// The inner hit has one window, in z or in r. The other must be as the detector has it.
bool isInnerWindowHeld(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector) {
    const ParameterValue value = spec.get(parameters);
    const ParameterValue byDefault = spec.defaultValue(detector);
    for (Index pair = 0; pair < value.size(); ++pair) {
        if (startsOnDisk(detector, pair) == spec.key.ends_with('Z') && value[pair] != byDefault[pair])
            return false;
    }
    return true;
}

} // namespace

bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
               const Producer& producer) {
    const std::string_view key = spec.key;
    const CellParameters& cells = parameters.cells;
    const CmsswRelease release = producer.release;
    const bool ofClusters =
        key.starts_with("minYsize") || key.starts_with("maxDY") || isOneOf(key, {"dzdrFact", "idealConditions"});
    const bool turnedOff = (ofClusters && !cells.doClusterCut) || (isOneOf(key, {"z0Cut", "maxR"}) && !cells.doZ0Cut) ||
                           (isOneOf(key, {"ptCut", "ptCuts"}) && !cells.doPtCut);
    if (turnedOff || key == "maxNumberOfDoublets")
        return true;
    if (const auto held = producer.isPhase2() ? isImpliedByFlatQuality(key, parameters, release) : std::nullopt)
        return *held;
    if (styleOf(release) == CmsswStyle::Flat) {
        return producer.isPhase2() &&
               (key == "includeJumpingForwardDoublets" || (key == "phiCuts" && release >= From13p2) ||
                (key == "pairBuilt" && isFlatPhase2Graph(parameters, detector, producer)));
    }
    if (key == "minZ" || key == "maxZ")
        return release < From16p0 || isInnerWindowHeld(spec, parameters, detector);
    if (key == "minInnerR" || key == "maxInnerR")
        return release >= From16p0 && isInnerWindowHeld(spec, parameters, detector);
    if (isOneOf(key, {"ptCuts", "doWindowCuts", "minOuter", "maxOuter", "minDZ", "maxDZ"}))
        return release >= From16p0;
    if (isOneOf(key, {"skipsLayers", "fishboneCut", "fishboneCuts", "doDCurvCut", "maxDCurv", "floorDCurv"}))
        return release >= From20p1;
    return isOneOf(key, {"doZ0Cut", "z0Cut", "doPtCut", "ptCut", "phiCuts", "maxR", "includeJumpingForwardDoublets",
                         "doClusterCut", "CAThetaCutBarrel", "CAThetaCutForward", "caThetaCuts", "dcaCutInnerTriplet",
                         "dcaCutOuterTriplet", "caDCACuts", "pairBuilt", "pairStarts"});
}

} // namespace tracklens::cmssw
