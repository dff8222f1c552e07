#pragma once

// The settings as the steps read them: plain data, with every choice by layer, pair or flag already made.

#include "engine/config/Parameters.h"
#include "engine/config/SelectorLayout.h"
#include "engine/model/Detector.h"
#include "engine/model/Track.h"
#include "engine/reco/Limit.h"

namespace tracklens {

struct PairCuts {
    Index inner = 0;
    Index outer = 0;
    bool built = false;
    bool starts = false;
    float gevPerCm = 0; ///< pT per radius of curvature
    float sizePerSlope = 0;
    Limit minZ, maxZ, phi, minStep, maxStep, z0, minPt, minSize, sizeDifference, sizeMismatch;
    bool hasWindows = false; ///< else the next six are waived
    Limit minInnerR, maxInnerR, minOuter, maxOuter, minStepZ, maxStepZ;
    bool endsInBarrel = false;
    bool skipsLayers = false;
    Index earlierListing = noIndex; ///< of the same two layers, among the built pairs
    Index laterListing = noIndex;
};

struct LayerCuts {
    bool isBarrel = false;
    bool isFirstBarrel = false;
    Index modulesPerLadder = 0;
    float radiationLengths = 0;
    Index firstPair = 0; ///< the range of CutTables::builtPairs that end here
    Index endPair = 0;
    Limit alignment;     ///< of a link with its middle hit here
    Limit beamDistance;  ///< of a link with its first hit here
    Limit fishbone;      ///< of twins that share a hit here
    Limit curvatureStep; ///< of a path that ends here
    float curvatureStepShare = 0;
    // The sensors, in cm from the beam spot: r in the barrel and z on a disk, and their extent in the other.
    float position = 0;
    float from = 0;
    float to = 0;
    bool isPaired = false;
    bool firstLadderIsInner = false;
};

struct LinkCuts {
    float ptmin = 0;
    float fieldRatio = 1; ///< nominal over actual
    Limit curvature;
    bool earlyFishbone = false;
    Limit fishbone; ///< of cos²
    bool twinsOnOneLayer = false;
};

struct PathCuts {
    bool dependOnPath = false; ///< whether a cell's neighbours depend on the cell before it
    Index maxTwinHits = 0;
    Limit earlyDuplicateCurvature;
};

struct FitSetup {
    Vector3 beamSpot;
    FieldView field;
    Index maxHits = 0;
    bool useLayerMaterial = false;
    float radiationLengthsPerCm = 0;
    float beamPipeRadiationLengths = 0;
    bool useUnfittedMaterial = false;
};

struct RegionCuts {
    Limit maxChi2, minPt, maxTip, maxTipSignificance, maxZip;
};

struct QualityCuts {
    Limit chi2Scale;
    bool chi2IsLogarithmic = false;
    float chi2Coefficients[4] = {}; ///< of the powers of pT, or of its logarithm
    float chi2MaxPt = 0;
    RegionCuts triplet, quadruplet;
    Limit vertexDistance;
    Limit quintupletChi2, sextupletChi2;
};

struct CleaningCuts {
    Quality rejected = Quality::Dup;
    Limit duplicateChi2;
    Index minHitsForSharing = 0;
    bool simpleTripletCleaner = false;
    bool lateFishbone = false;
    bool rankByChi2 = false;
    bool allParameters = false;
};

struct SelectorCuts {
    Limit minScore; ///< waived without a selector
    Limit sharedHits;
    float sizePerSlope = 0;
};

struct VertexCuts {
    Limit minLayers;
    DoubleLimit minPt;
    Limit ptCap;
    DoubleLimit maxSeedError;
    Limit neighbourDistance, neighbourChi2;
    DoubleLimit firstFitChi2, finalFitChi2, splitChi2;
    Limit minGain, minShare, minProbability;
};

struct Cuts {
    Vector3 beamSpot;
    bool idealConditions = true;
    LinkCuts links;
    Limit minLayers;
    FitSetup fit;
    QualityCuts quality;
    CleaningCuts cleaning;
    VertexCuts vertexCuts;
    VertexParameters vertex; ///< for the settings that are not among those cuts
    SeedParameters seed;
    Quality minOutputQuality = Quality::Bad;
    PathCuts paths;
    SelectorCuts selector;
};

struct CutTables {
    Cuts cuts;
    std::vector<LayerCuts> layers;
    std::vector<PairCuts> pairs;
    std::vector<Index> builtPairs;   ///< grouped by their outer layer
    std::vector<Index> pairOfLayers; ///< at inner · layers + outer: their first built pair, or noIndex
    std::optional<Selector> selector = {};
};

VertexCuts resolveVertexCuts(const Parameters& parameters);

/// Throws Error if the settings do not suit the detector. The field's values stay those of the host.
CutTables resolveCuts(const Detector& detector, const Settings& settings);

} // namespace tracklens
