#pragma once

#include "engine/reco/MinKey.h"
#include "engine/reco/StageArrays.h"

namespace tracklens {

/// The beam line is cut into this many slices of 50 µm around the beam spot; the two at the ends take all beyond.
inline constexpr Index beamSlices = 16384;
inline constexpr float slicesPerCm = 200;

/// What is known of the scored tracks on one hit.
struct alignas(32) HitDemand {
    MinKey best;  ///< by the first network
    MinKey claim; ///< the best of the latest round in which any track claimed it
    Index demand; ///< the sum of their probabilities, as whole numbers
    Index owner;  ///< or noIndex
};

/// As StoredFit.
struct alignas(16) StoredFeatures : TrackFeatures {};

/// Set only under useSelector. The group's items are the slices.
struct ScoreArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Quality;

    // By track.
    float* score;
    float* firstScore;
    StoredFeatures* features; ///< of a scored track
    std::uint8_t* isUndecided;

    HitDemand* onHit;

    Index* inSlice; ///< the weight of the likely tracks
    Index* belowSlice;

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, score, firstScore, features, isUndecided);
        visit(Per::Hit, 1, onHit);
        visit(Per::Slice, 1, inSlice, belowSlice);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const {
        clearing.zero(Per::Slice, inSlice);
        clearing.reset(&Summary::beamProfile);
    }

    bool operator==(const ScoreArrays&) const = default;
};

} // namespace tracklens
