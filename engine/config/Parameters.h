#pragma once

#include "engine/config/VertexParameters.h"
#include "engine/model/Field.h"

#include <array>
#include <vector>

namespace tracklens {

struct CellParameters {
    std::vector<double> phiCuts;
    std::vector<double> minZ;
    std::vector<double> maxZ;
    std::vector<double> maxR;
    bool includeJumpingForwardDoublets{};
    bool doZ0Cut{};
    double z0Cut{};
    bool doPtCut{};
    double ptCut{};
    std::vector<double> ptCuts;
    bool doClusterCut{};
    bool idealConditions{};
    int minYsizeB1{};
    int minYsizeB2{};
    int maxDYsize12{};
    int maxDYsize{};
    int maxDYPred{};
    double dzdrFact{};
    int maxNumberOfDoublets{};
    std::vector<double> pairBuilt;
    bool doWindowCuts{};
    std::vector<double> minInnerR;
    std::vector<double> maxInnerR;
    std::vector<double> minOuter;
    std::vector<double> maxOuter;
    std::vector<double> minDZ;
    std::vector<double> maxDZ;

    bool operator==(const CellParameters&) const = default;
};

struct LinkParameters {
    double ptmin{};
    double thetaCutBarrel{};
    double thetaCutForward{};
    std::vector<double> thetaCuts;
    double hardCurvCut{};
    double dcaCutInnerTriplet{};
    double dcaCutOuterTriplet{};
    std::vector<double> dcaCuts;
    bool earlyFishbone{};
    double fishboneCut{};
    std::vector<double> fishboneCuts;
    bool onlySameLayersFishbone{};

    bool operator==(const LinkParameters&) const = default;
};

struct NtupletParameters {
    int minHits{};
    bool lateFishbone{};
    std::vector<double> pairStarts;
    std::vector<double> skipsLayers;
    bool doDCurvCut{};
    std::vector<double> maxDCurv;
    std::vector<double> floorDCurv;
    int maxFishboneHits{};
    bool earlyDuplicatesByCurvature{};
    double earlyDuplicateDCurv{};

    bool operator==(const NtupletParameters&) const = default;
};

struct FitParameters {
    bool useRiemannFit{};
    bool fitNas4{};
    bool useLayerMaterial{};
    double materialScale{};
    int maxHits{};
    bool useUnfittedMaterial{};

    bool operator==(const FitParameters&) const = default;
};

struct RegionParameters {
    double minPt{};
    double maxTip{};
    double maxZip{};
    double maxChi2{};
    double maxTipSignificance{};

    bool operator==(const RegionParameters&) const = default;
};

struct QualityParameters {
    std::vector<double> chi2Coeff;
    double chi2MaxPt{};
    double chi2Scale{};
    RegionParameters triplet;
    RegionParameters quadruplet;
    bool tripletsNeedVertex{};
    double tripletMaxVertexDistance{};
    bool rankByChi2{};
    double duplicateChi2{};
    bool doSharedHitCut{};
    int minHitsForSharingCut{};
    bool useSimpleTripletCleaner{};
    bool dupPassThrough{};
    bool doStats{};
    double quintupletMaxChi2{};
    double sextupletMaxChi2{};
    bool compareAllParameters{};

    bool operator==(const QualityParameters&) const = default;
};

/// A learned score in place of the cleaning. SelectorLayout.h says what the three lists hold.
struct SelectorParameters {
    bool use{};
    double minScore{};
    int maxSharedHits{};
    std::vector<double> trainedOn;
    std::vector<double> inputs;
    std::vector<double> weights;

    bool operator==(const SelectorParameters&) const = default;
};

/// The lists are in the order of Seed::Parameter.
struct SeedParameters {
    std::array<double, 6> sigma{};
    std::array<double, 6> inflation{};
    double sigmaQOverPt{};
    double sigmaPtRelative{};

    bool operator==(const SeedParameters&) const = default;
};

/// The values of all parameters. parameterTable() gives each its key, unit, default, range and meaning;
/// start from defaultParameters() or a preset.
struct Parameters {
    CellParameters cells;
    LinkParameters links;
    NtupletParameters ntuplets;
    FitParameters fit;
    QualityParameters quality;
    VertexParameters vertex;
    SeedParameters seed;
    SelectorParameters selector = {};

    bool operator==(const Parameters&) const = default;
};

/// With the event, all that a result depends on.
struct Settings {
    Parameters parameters;
    Field field;
    Vector3 beamSpot; ///< cm

    bool operator==(const Settings&) const = default;
};

} // namespace tracklens
