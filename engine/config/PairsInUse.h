#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Detector.h"

namespace tracklens {

/// Whether a pair that is built, or that starts tracks, on this condition does so under these parameters.
inline bool inUse(PairUse use, const Parameters& parameters) {
    const bool tripletMode = parameters.ntuplets.minHits <= 3;
    return use == PairUse::Always || (use == PairUse::TripletMode && tripletMode) ||
           (use == PairUse::JumpingForward && tripletMode && parameters.cells.includeJumpingForwardDoublets);
}

} // namespace tracklens
