#pragma once

// What the lists of SelectorParameters hold. A change to the features or the networks is a new format of preset.

#include "engine/config/Parameters.h"
#include "engine/model/TrackFeatures.h"

#include <string_view>

namespace tracklens {

/// The inputs of the score, in the order of TrackFeatures. None tells where along the beam or in φ a track lies.
enum class Feature : std::uint8_t {
    Chi2,
    TipSignificance,
    TipError,
    ZipError,
    PtError,
    Pt,
    Eta,
    Layers,
    TwinHits,
    BarrelHits,
    FirstRadius,
    LastRadius,
    HolesBefore,
    HolesBetween,
    HolesAfter,
    Kink,
    SizedHits,
    ShortestCluster,
    LongestCluster,
    ClusterMismatch,
    FirstCluster,
    HitErrors,
    CellsOnHits,
    FewestTracksOnHit,
    TracksOnHits,
    // The context: these come from the first network's scores of all tracks, and only the second reads them.
    HitsWon,
    BestRival,
    LeastDemand,
    MeanDemand,
    TracksVeryNear,
    TracksNear,
    TracksAround,
};

inline constexpr auto firstContextFeature = static_cast<std::size_t>(Feature::HitsWon);
static_assert(static_cast<std::size_t>(Feature::TracksAround) + 1 == featureCount);

/// In plain words, such as "χ² of the fit".
std::string_view featureTitle(Feature feature);

/// A feature enters as (its value, kept within the range of the training, − mean) · scale.
struct FeatureScales {
    TrackFeatures low, high, mean, scale;
};

/// Two hidden layers with max(0, x), and one linear output. A matrix has a row for each input.
struct Network {
    static constexpr std::size_t wide = 24;
    static constexpr std::size_t narrow = 8;

    float first[featureCount][wide];
    float firstBias[wide];
    float second[wide][narrow];
    float secondBias[narrow];
    float last[narrow];
    float lastBias;
};

/// The score is that of `alone`, plus that of `inContext` for a track that has a chance.
struct Selector {
    FeatureScales scales;
    Network alone;
    Network inContext;
};

/// What the events of a training were like.
struct TrainingSample {
    double fewestHits = 0; ///< in an event, on the detector's layers
    double mostHits = 0;
    double sizedShare = 0; ///< of the hits, those with a cluster length
    double hitError = 0;   ///< cm: the median along u
    double field = 0;      ///< T, its magnitude at the beam spot
};

/// Throws Error unless the lists are those of a trained selector.
void checkSelector(const SelectorParameters& parameters);

// Both throw as checkSelector.
Selector selectorOf(const SelectorParameters& parameters);
TrainingSample trainingSampleOf(const SelectorParameters& parameters);

/// Rounds to five digits, which keeps a preset short.
void storeSelector(const Selector& selector, const TrainingSample& sample, SelectorParameters& parameters);

} // namespace tracklens
