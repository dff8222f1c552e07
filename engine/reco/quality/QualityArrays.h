#pragma once

#include "engine/reco/fit/FitArrays.h"
#include "engine/reco/selector/ScoreArrays.h"

namespace tracklens {

struct QualityArrays {
    static constexpr Stage stage = Stage::Quality;

    Index* rival;
    std::uint32_t* rank; ///< among rivals of one quality
    MinKey* challenger;

    // By hit.
    MinKey* longestPure;
    MinKey* bestRanked;
    std::uint8_t* hasLongTrack;

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, rival, rank, challenger);
        visit(Per::Hit, 1, longestPure, bestRanked, hasLongTrack);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const {
        clearing.zero(Per::Hit, hasLongTrack);
        clearing.forEach(Per::Hit, [&](Index hit) { longestPure[hit] = bestRanked[hit] = noKey; });
        clearing.reset(&Summary::quality);
    }

    bool operator==(const QualityArrays&) const = default;
};

struct QualityWorkspace : FitWorkspace {
    QualityArrays quality{};
    ScoreArrays scores{};

    bool operator==(const QualityWorkspace&) const = default;
};

} // namespace tracklens
