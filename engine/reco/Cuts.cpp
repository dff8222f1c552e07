#include "engine/reco/Cuts.h"

#include "engine/config/PairsInUse.h"
#include "engine/config/ParameterAccess.h"
#include "engine/model/Error.h"
#include "engine/reco/fit/FitHits.h"

#include <algorithm>

namespace tracklens {
namespace {

/// Below this field (T) along the beam, no curvature tells a momentum.
constexpr float weakestField = 1e-3F;

Limit limit(const char* key, double value, bool applies = true, Index element = noIndex) {
    const auto threshold = static_cast<float>(value);
    return applies ? Limit{threshold, threshold, key, element, false} : Limit{};
}

/// The list's entry if it is set, else the general limit.
Limit overridden(const Limit& general, const char* listKey, const std::vector<double>& list, Index element) {
    return list[element] > 0 ? limit(listKey, list[element], !general.waived, element) : general;
}

PairCuts pairCuts(const Detector& detector, Index id, const Parameters& parameters, float field) {
    const LayerPair& pair = detector.pairs[id];
    const CellParameters& p = parameters.cells;
    PairCuts cuts;
    cuts.inner = pair.inner;
    cuts.outer = pair.outer;
    cuts.built = inUse(pair.built, parameters);
    cuts.starts = inUse(pair.starts, parameters);
    cuts.gevPerCm = static_cast<float>(gevPerTeslaCm * field);
    cuts.sizePerSlope = static_cast<float>(p.dzdrFact);
    cuts.minZ = limit("minZ", p.minZ[id], true, id);
    cuts.maxZ = limit("maxZ", p.maxZ[id], true, id);
    cuts.phi = limit("phiCuts", p.phiCuts[id], true, id);
    cuts.minStep = limit("doZ0Cut", 0, p.doZ0Cut);
    cuts.maxStep = limit("maxR", p.maxR[id], p.doZ0Cut, id);
    cuts.z0 = limit("z0Cut", p.z0Cut, p.doZ0Cut);
    cuts.minPt = overridden(limit("ptCut", p.ptCut, p.doPtCut), "ptCuts", p.ptCuts, id);

    const Index rank = barrelRank(detector, pair.inner);
    if (!p.doClusterCut || rank == noIndex)
        return cuts;
    if (detector.layers[pair.outer].kind == LayerKind::Barrel) {
        cuts.sizeDifference = rank == 0 ? limit("maxDYsize12", p.maxDYsize12) : limit("maxDYsize", p.maxDYsize);
    } else {
        cuts.minSize = rank == 0 ? limit("minYsizeB1", p.minYsizeB1) : limit("minYsizeB2", p.minYsizeB2, rank == 1);
        cuts.sizeMismatch = limit("maxDYPred", p.maxDYPred);
    }
    return cuts;
}

LayerCuts layerCuts(const Detector& detector, Index id, const Parameters& parameters) {
    const LinkParameters& p = parameters.links;
    LayerCuts cuts;
    cuts.radiationLengths = static_cast<float>(detector.layers[id].radiationLengths * parameters.fit.materialScale);
    cuts.isBarrel = detector.layers[id].kind == LayerKind::Barrel;
    cuts.isFirstBarrel = barrelRank(detector, id) == 0;
    cuts.modulesPerLadder = cuts.isFirstBarrel ? detector.layers[id].modulesPerLadder : 0;
    cuts.alignment = overridden(cuts.isBarrel ? limit("CAThetaCutBarrel", p.thetaCutBarrel)
                                              : limit("CAThetaCutForward", p.thetaCutForward),
                                "caThetaCuts", p.thetaCuts, id);
    cuts.beamDistance = overridden(cuts.isFirstBarrel ? limit("dcaCutInnerTriplet", p.dcaCutInnerTriplet)
                                                      : limit("dcaCutOuterTriplet", p.dcaCutOuterTriplet),
                                   "caDCACuts", p.dcaCuts, id);
    return cuts;
}

LinkCuts linkCuts(const Detector& detector, const LinkParameters& p, float field) {
    LinkCuts cuts;
    cuts.ptmin = static_cast<float>(p.ptmin);
    cuts.fieldRatio = detector.nominalField != 0 ? static_cast<float>(std::abs(detector.nominalField)) / field : 1;
    cuts.curvature = limit("hardCurvCut", p.hardCurvCut);
    cuts.earlyFishbone = p.earlyFishbone;
    cuts.fishboneCos2 = static_cast<float>(p.fishboneCut);
    return cuts;
}

FitSetup fitSetup(const Detector& detector, const Settings& settings) {
    FitSetup setup;
    setup.beamSpot = settings.beamSpot;
    setup.field = settings.field.view();
    const FitParameters& p = settings.parameters.fit;
    setup.maxHits = p.fitNas4 ? 4 : maxFitHits;
    setup.useLayerMaterial = p.useLayerMaterial;
    setup.radiationLengthsPerCm = static_cast<float>(detector.radiationLengthsPerCm * p.materialScale);
    setup.beamPipeRadiationLengths = static_cast<float>(detector.beamPipeRadiationLengths * p.materialScale);
    return setup;
}

QualityCuts qualityCuts(const QualityParameters& p) {
    QualityCuts cuts;
    cuts.chi2Scale = limit("chi2Scale", p.chi2Scale);
    cuts.chi2MaxPt = static_cast<float>(p.chi2MaxPt);
    cuts.chi2IsLogarithmic = p.chi2Coeff.size() == 2;
    std::ranges::copy(p.chi2Coeff, cuts.chi2Coefficients);
    if (cuts.chi2IsLogarithmic)
        cuts.chi2Coefficients[1] = static_cast<float>((p.chi2Coeff[1] - p.chi2Coeff[0]) / std::log2(p.chi2MaxPt));
    cuts.triplet = {limit("tripletMaxChi2", p.triplet.maxChi2), limit("tripletMinPt", p.triplet.minPt),
                    limit("tripletMaxTip", p.triplet.maxTip),
                    limit("tripletMaxTipSignificance", p.triplet.maxTipSignificance),
                    limit("tripletMaxZip", p.triplet.maxZip)};
    cuts.quadruplet = {limit("quadrupletMaxChi2", p.quadruplet.maxChi2), limit("quadrupletMinPt", p.quadruplet.minPt),
                       limit("quadrupletMaxTip", p.quadruplet.maxTip),
                       limit("quadrupletMaxTipSignificance", p.quadruplet.maxTipSignificance),
                       limit("quadrupletMaxZip", p.quadruplet.maxZip)};
    cuts.vertexDistance = limit("tripletMaxVertexDistance", p.tripletMaxVertexDistance, p.tripletsNeedVertex);
    return cuts;
}

CleaningCuts cleaningCuts(const Parameters& parameters) {
    const QualityParameters& p = parameters.quality;
    return {p.dupPassThrough ? Quality::Loose : Quality::Dup,
            static_cast<float>(p.duplicateChi2),
            static_cast<Index>(p.minHitsForSharingCut),
            p.useSimpleTripletCleaner,
            parameters.ntuplets.lateFishbone,
            p.rankByChi2};
}

void indexBuiltPairs(CutTables& tables) {
    tables.pairOfLayers.assign(square(tables.layers.size()), noIndex);
    for (Index layer = 0; layer < tables.layers.size(); ++layer) {
        tables.layers[layer].firstPair = tables.builtPairs.size();
        for (Index id = 0; id < tables.pairs.size(); ++id) {
            if (tables.pairs[id].built && tables.pairs[id].outer == layer) {
                tables.builtPairs.push_back(id);
                tables.pairOfLayers[tables.pairs[id].inner * tables.layers.size() + layer] = id;
            }
        }
        tables.layers[layer].endPair = tables.builtPairs.size();
    }
}

} // namespace

CutTables resolveCuts(const Detector& detector, const Settings& settings) {
    const Parameters& parameters = settings.parameters;
    longestPath(detector);
    validate(parameters, detector);
    const Vector3& beamSpot = settings.beamSpot;
    if (!std::isfinite(beamSpot.x + beamSpot.y + beamSpot.z))
        throw Error("the beam spot must be three finite numbers");
    const float field = std::abs(settings.field.at(beamSpot).z);
    if (!(field >= weakestField && std::isfinite(field)))
        throw Error("zero field: the magnetic field along the beam must be finite and at least 0.001 T at the beam "
                    "spot, or no momentum can be measured");

    CutTables tables;
    tables.cuts.beamSpot = beamSpot;
    tables.cuts.idealConditions = parameters.cells.idealConditions;
    tables.cuts.links = linkCuts(detector, parameters.links, field);
    tables.cuts.minLayers = parameters.ntuplets.minHits;
    tables.cuts.fit = fitSetup(detector, settings);
    tables.cuts.quality = qualityCuts(parameters.quality);
    tables.cuts.cleaning = cleaningCuts(parameters);
    tables.cuts.seed = parameters.seed;
    tables.cuts.vertex = parameters.vertex;
    for (Index id = 0; id < detector.layers.size(); ++id)
        tables.layers.push_back(layerCuts(detector, id, parameters));
    for (Index id = 0; id < detector.pairs.size(); ++id)
        tables.pairs.push_back(pairCuts(detector, id, parameters, field));
    indexBuiltPairs(tables);
    return tables;
}

} // namespace tracklens
