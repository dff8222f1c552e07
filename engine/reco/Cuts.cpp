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

/// Makes limits of the members of one Parameters. Each takes its key from the member's row in the parameter table.
class Limits {
public:
    explicit Limits(const Parameters& parameters) : m_parameters(parameters) {}

    template <class Number>
    Limit operator()(const Number& member, bool applies = true) const {
        return applies ? make<Limit>(&member, member) : Limit{};
    }
    template <class Number>
    Limit operator()(const Number&& notAMember, bool applies = true) const = delete;

    DoubleLimit inDoubles(const double& member) const { return make<DoubleLimit>(&member, member); }

    Limit element(const std::vector<double>& list, Index index, bool applies = true) const {
        return applies ? make<Limit>(&list, list[index], index) : Limit{};
    }

    /// The list's entry if it is set, else the general limit.
    Limit overridden(const Limit& general, const std::vector<double>& list, Index index) const {
        return list[index] > 0 ? element(list, index, !general.waived) : general;
    }

    /// A fixed limit that a flag turns on.
    Limit fixed(const bool& flag, double value) const { return flag ? make<Limit>(&flag, value) : Limit{}; }

private:
    template <class AnyLimit>
    AnyLimit make(const void* member, double value, Index index = noIndex) const {
        const auto threshold = static_cast<decltype(AnyLimit::value)>(value);
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): every key is a whole literal
        return {threshold, threshold, specOfMember(m_parameters, member).key.data(), index, false};
    }

    const Parameters& m_parameters;
};

PairCuts pairCuts(const Detector& detector, Index id, const Parameters& parameters, float field) {
    const LayerPair& pair = detector.pairs[id];
    const CellParameters& p = parameters.cells;
    const Limits limit(parameters);
    PairCuts cuts;
    cuts.inner = pair.inner;
    cuts.outer = pair.outer;
    cuts.built = isBuilt(detector, id, parameters);
    cuts.starts = startsTracks(detector, id, parameters);
    cuts.gevPerCm = static_cast<float>(gevPerTeslaCm * field);
    cuts.sizePerSlope = static_cast<float>(p.dzdrFact);
    cuts.minZ = limit.element(p.minZ, id);
    cuts.maxZ = limit.element(p.maxZ, id);
    cuts.phi = limit.element(p.phiCuts, id);
    cuts.minStep = limit.fixed(p.doZ0Cut, 0);
    cuts.maxStep = limit.element(p.maxR, id, p.doZ0Cut);
    cuts.z0 = limit(p.z0Cut, p.doZ0Cut);
    cuts.minPt = limit.overridden(limit(p.ptCut, p.doPtCut), p.ptCuts, id);
    cuts.hasWindows = p.doWindowCuts;
    cuts.minInnerR = limit.element(p.minInnerR, id, p.doWindowCuts);
    cuts.maxInnerR = limit.element(p.maxInnerR, id, p.doWindowCuts);
    cuts.minOuter = limit.element(p.minOuter, id, p.doWindowCuts);
    cuts.maxOuter = limit.element(p.maxOuter, id, p.doWindowCuts);
    cuts.minStepZ = limit.element(p.minDZ, id, p.doWindowCuts);
    cuts.maxStepZ = limit.element(p.maxDZ, id, p.doWindowCuts);
    cuts.endsInBarrel = detector.layers[pair.outer].kind == LayerKind::Barrel;
    cuts.skipsLayers = parameters.ntuplets.skipsLayers[id] != 0;

    const Index rank = barrelRank(detector, pair.inner);
    if (!p.doClusterCut || rank == noIndex || !detector.layers[pair.inner].hasClusterSizes)
        return cuts;
    if (cuts.endsInBarrel && detector.layers[pair.outer].hasClusterSizes) {
        cuts.sizeDifference = rank == 0 ? limit(p.maxDYsize12) : limit(p.maxDYsize);
    } else {
        cuts.minSize = rank == 0 ? limit(p.minYsizeB1) : limit(p.minYsizeB2, rank == 1);
        cuts.sizeMismatch = limit(p.maxDYPred);
    }
    return cuts;
}

LayerCuts layerCuts(const Detector& detector, Index id, const Settings& settings) {
    const Parameters& parameters = settings.parameters;
    const LinkParameters& p = parameters.links;
    const Limits limit(parameters);
    LayerCuts cuts;
    cuts.radiationLengths = static_cast<float>(detector.layers[id].radiationLengths * parameters.fit.materialScale);
    cuts.isBarrel = detector.layers[id].kind == LayerKind::Barrel;
    cuts.isFirstBarrel = barrelRank(detector, id) == 0;
    cuts.modulesPerLadder = cuts.isFirstBarrel ? detector.layers[id].modulesPerLadder : 0;
    cuts.alignment =
        limit.overridden(cuts.isBarrel ? limit(p.thetaCutBarrel) : limit(p.thetaCutForward), p.thetaCuts, id);
    cuts.beamDistance =
        limit.overridden(cuts.isFirstBarrel ? limit(p.dcaCutInnerTriplet) : limit(p.dcaCutOuterTriplet), p.dcaCuts, id);
    cuts.fishbone = limit.overridden(limit(p.fishboneCut), p.fishboneCuts, id);
    cuts.curvatureStep = limit.element(parameters.ntuplets.floorDCurv, id, parameters.ntuplets.doDCurvCut);
    cuts.curvatureStepShare = static_cast<float>(parameters.ntuplets.maxDCurv[id]);

    const Layer& layer = detector.layers[id];
    cuts.firstLadderIsInner = !layer.rings.empty() && layer.rings.front().oddStepR > 0;
    const Interval r{layer.minR, layer.maxR};
    const Interval z{layer.minZ - settings.beamSpot.z, layer.maxZ - settings.beamSpot.z};
    const auto [across, along] = cuts.isBarrel ? std::pair(r, z) : std::pair(z, r);
    cuts.position = static_cast<float>((across.min + across.max) / 2);
    cuts.from = static_cast<float>(along.min);
    cuts.to = static_cast<float>(along.max);
    return cuts;
}

LinkCuts linkCuts(const Detector& detector, const Parameters& parameters, float field) {
    const LinkParameters& p = parameters.links;
    const Limits limit(parameters);
    LinkCuts cuts;
    cuts.ptmin = static_cast<float>(p.ptmin);
    cuts.fieldRatio = detector.nominalField != 0 ? static_cast<float>(std::abs(detector.nominalField)) / field : 1;
    cuts.curvature = limit(p.hardCurvCut);
    cuts.earlyFishbone = p.earlyFishbone;
    cuts.fishbone = limit(p.fishboneCut);
    cuts.twinsOnOneLayer = p.onlySameLayersFishbone;
    return cuts;
}

PathCuts pathCuts(const Parameters& parameters) {
    const NtupletParameters& p = parameters.ntuplets;
    return {dependsOnPath(p), static_cast<Index>(p.maxFishboneHits),
            Limits(parameters)(p.earlyDuplicateDCurv, p.earlyDuplicatesByCurvature)};
}

SelectorCuts selectorCuts(const Parameters& parameters) {
    const SelectorParameters& p = parameters.selector;
    const Limits limit(parameters);
    return {limit(p.minScore, p.use), limit(p.maxSharedHits, p.use), static_cast<float>(parameters.cells.dzdrFact)};
}

FitSetup fitSetup(const Detector& detector, const Settings& settings) {
    FitSetup setup;
    setup.beamSpot = settings.beamSpot;
    setup.field = settings.field.view();
    const FitParameters& p = settings.parameters.fit;
    setup.maxHits = p.fitNas4 ? 4 : std::min<Index>(p.maxHits, maxFitHits);
    setup.useLayerMaterial = p.useLayerMaterial;
    setup.useUnfittedMaterial = p.useLayerMaterial && p.useUnfittedMaterial;
    setup.radiationLengthsPerCm = static_cast<float>(detector.radiationLengthsPerCm * p.materialScale);
    setup.beamPipeRadiationLengths = static_cast<float>(detector.beamPipeRadiationLengths * p.materialScale);
    return setup;
}

QualityCuts qualityCuts(const Parameters& parameters) {
    const QualityParameters& p = parameters.quality;
    const Limits limit(parameters);
    QualityCuts cuts;
    cuts.chi2Scale = limit(p.chi2Scale);
    cuts.chi2MaxPt = static_cast<float>(p.chi2MaxPt);
    cuts.chi2IsLogarithmic = p.chi2Coeff.size() == 2;
    std::ranges::copy(p.chi2Coeff, cuts.chi2Coefficients);
    if (cuts.chi2IsLogarithmic)
        cuts.chi2Coefficients[1] = static_cast<float>((p.chi2Coeff[1] - p.chi2Coeff[0]) / std::log2(p.chi2MaxPt));
    const auto region = [&](const RegionParameters& of) {
        return RegionCuts{limit(of.maxChi2), limit(of.minPt), limit(of.maxTip), limit(of.maxTipSignificance),
                          limit(of.maxZip)};
    };
    cuts.triplet = region(p.triplet);
    cuts.quadruplet = region(p.quadruplet);
    cuts.vertexDistance = limit(p.tripletMaxVertexDistance, p.tripletsNeedVertex);
    cuts.quintupletChi2 = p.quintupletMaxChi2 > 0 ? limit(p.quintupletMaxChi2) : cuts.quadruplet.maxChi2;
    cuts.sextupletChi2 = p.sextupletMaxChi2 > 0 ? limit(p.sextupletMaxChi2) : cuts.quadruplet.maxChi2;
    return cuts;
}

CleaningCuts cleaningCuts(const Parameters& parameters) {
    const QualityParameters& p = parameters.quality;
    return {p.dupPassThrough ? Quality::Loose : Quality::Dup,
            Limits(parameters)(p.duplicateChi2),
            static_cast<Index>(p.minHitsForSharingCut),
            p.useSimpleTripletCleaner,
            parameters.ntuplets.lateFishbone,
            p.rankByChi2,
            p.compareAllParameters};
}

void indexBuiltPairs(CutTables& tables) {
    tables.pairOfLayers.assign(square(tables.layers.size()), noIndex);
    for (Index layer = 0; layer < tables.layers.size(); ++layer) {
        tables.layers[layer].firstPair = tables.builtPairs.size();
        for (Index id = 0; id < tables.pairs.size(); ++id) {
            PairCuts& pair = tables.pairs[id];
            if (!pair.built || pair.outer != layer)
                continue;
            tables.builtPairs.push_back(id);
            tables.layers[pair.inner].isPaired = tables.layers[layer].isPaired = true;
            Index* listing = &tables.pairOfLayers[pair.inner * tables.layers.size() + layer];
            for (; *listing != noIndex; listing = &tables.pairs[*listing].laterListing)
                pair.earlierListing = *listing;
            *listing = id;
        }
        tables.layers[layer].endPair = tables.builtPairs.size();
    }
}

} // namespace

VertexCuts resolveVertexCuts(const Parameters& parameters) {
    const VertexParameters& p = parameters.vertex;
    const Limits limit(parameters);
    return {.minLayers = limit(p.minLayers),
            .minPt = limit.inDoubles(p.ptMin),
            .ptCap = limit(p.ptMax),
            .maxSeedError = limit.inDoubles(p.errmax),
            .neighbourDistance = limit(p.eps),
            .neighbourChi2 = limit(p.chi2max),
            .firstFitChi2 = limit.inDoubles(p.maxChi2ForFirstFit),
            .finalFitChi2 = limit.inDoubles(p.maxChi2ForFinalFit),
            .splitChi2 = limit.inDoubles(p.maxChi2ForSplit),
            .minGain = limit(p.minGain, p.useMixture),
            .minShare = limit(p.minShare, p.useMixture),
            .minProbability = limit(p.minProbability, p.useMixture)};
}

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
    tables.cuts.links = linkCuts(detector, parameters, field);
    tables.cuts.minLayers = Limits(parameters)(parameters.ntuplets.minHits);
    tables.cuts.fit = fitSetup(detector, settings);
    tables.cuts.quality = qualityCuts(parameters);
    tables.cuts.cleaning = cleaningCuts(parameters);
    tables.cuts.paths = pathCuts(parameters);
    tables.cuts.selector = selectorCuts(parameters);
    if (parameters.selector.use)
        tables.selector = selectorOf(parameters.selector);
    tables.cuts.seed = parameters.seed;
    tables.cuts.vertex = parameters.vertex;
    tables.cuts.vertexCuts = resolveVertexCuts(parameters);
    for (Index id = 0; id < detector.layers.size(); ++id)
        tables.layers.push_back(layerCuts(detector, id, settings));
    for (Index id = 0; id < detector.pairs.size(); ++id)
        tables.pairs.push_back(pairCuts(detector, id, parameters, field));
    indexBuiltPairs(tables);
    return tables;
}

} // namespace tracklens
