#include "engine/io/cmssw/Producer.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Strings.h"

#include <algorithm>

namespace tracklens::cmssw {
namespace {

using python::Value;

bool isInGeometryStyle(const Value& module) {
    if (module.find("geometry"))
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

} // namespace

bool hasType(const Value& module, std::string_view part) {
    return lowerCased(module.text).find(part) != std::string::npos;
}

bool setsAnyOf(const Value& table, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return table.find(name) != nullptr; });
}

Producer Producer::of(const Value& module) {
    Producer producer;
    producer.topology = hasType(module, "hionphase1") ? Topology::HeavyIon
                        : hasType(module, "phase2")   ? Topology::Phase2
                                                      : Topology::Phase1;
    producer.of2021 = module.find("fit5as4") != nullptr;
    if (isInGeometryStyle(module)) {
        const Value* geometry = module.find("geometry");
        const bool first = module.find("cellPtCut") || (geometry && setsAnyOf(*geometry, {"minZ", "maxZ", "maxR"}));
        producer.release = first ? CmsswRelease::From15p1 : cmsswReleases.back();
    }
    return producer;
}

Parameters Producer::defaults(const Detector& detector) const {
    Parameters parameters = defaultParameters(detector);
    const auto assign = [&](std::initializer_list<const char*> assignments) {
        for (const char* assignment : assignments)
            applyAssignment(parameters, assignment);
    };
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
    } else if (topology == Topology::Phase2) {
        assign({"idealConditions=false", "includeJumpingForwardDoublets=true", "z0Cut=7.5", "ptCut=0.85",
                "minYsizeB1=25", "minYsizeB2=15", "maxDYsize12=12", "maxDYsize=10", "chi2Coeff=1,1", "chi2Scale=5",
                "quadrupletMinPt=0.5", "quadrupletMaxTip=0.3"});
    }
    return parameters;
}

std::string Producer::text() const {
    // The geometry style has other Phase-2 defaults in each release, which are not followed.
    const bool flat = styleOf(release) == CmsswStyle::Flat || topology == Topology::Phase2;
    const char* name = topology == Topology::HeavyIon ? "heavy-ion"
                       : topology == Topology::Phase2 ? "Phase-2"
                                                      : "Phase-1";
    return concat("the ", name, " producer of ", of2021 ? "2021" : flat ? "the flat style" : "the geometry style");
}

} // namespace tracklens::cmssw
