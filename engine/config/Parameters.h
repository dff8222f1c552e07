#pragma once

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

    bool operator==(const LinkParameters&) const = default;
};

struct NtupletParameters {
    int minHits{};
    bool lateFishbone{};

    bool operator==(const NtupletParameters&) const = default;
};

struct FitParameters {
    bool useRiemannFit{};
    bool fitNas4{};
    bool useLayerMaterial{};
    double materialScale{};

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

    bool operator==(const QualityParameters&) const = default;
};

enum class Clusterer : std::uint8_t { Density, Dbscan, Iterative };

struct VertexParameters {
    Clusterer clusterer{};
    int minLayers{};
    double ptMin{};
    double ptMax{};
    int minT{};
    double eps{};
    double errmax{};
    double chi2max{};
    double maxChi2ForFirstFit{};
    bool doSplitting{};
    double maxChi2ForSplit{};
    double maxChi2ForFinalFit{};
    bool usePeakSearch{};
    double peakTrackChi2{};
    double peakMinGain{};
    double peakTransferChi2{};
    double peakMinDistance{};

    bool operator==(const VertexParameters&) const = default;
};

/// The lists are in the order of Seed::Parameter.
struct SeedParameters {
    std::array<double, 6> sigma{};
    std::array<double, 6> inflation{};
    double sigmaQOverPt{};
    double sigmaPtRelative{};

    bool operator==(const SeedParameters&) const = default;
};

/// The values of all parameters. ParameterTable.cpp gives each its key, unit, default, range and meaning;
/// start from defaultParameters() or a preset.
struct Parameters {
    CellParameters cells;
    LinkParameters links;
    NtupletParameters ntuplets;
    FitParameters fit;
    QualityParameters quality;
    VertexParameters vertex;
    SeedParameters seed;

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
