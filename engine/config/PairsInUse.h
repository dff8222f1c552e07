#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Detector.h"

#include <algorithm>

namespace tracklens {

/// Whether a pair that is built, or that starts tracks, on this condition does so under these parameters.
inline bool inUse(PairUse use, const Parameters& parameters) {
    const bool tripletMode = parameters.ntuplets.minHits <= 3;
    return use == PairUse::Always || (use == PairUse::TripletMode && tripletMode) ||
           (use == PairUse::JumpingForward && tripletMode && parameters.cells.includeJumpingForwardDoublets);
}

/// The same for a pair of the detector, with pairBuilt and pairStarts, which may also turn on one that it never uses.
inline bool isBuilt(const Detector& detector, Index pair, const Parameters& parameters) {
    const PairUse use = detector.pairs[pair].built;
    return parameters.cells.pairBuilt[pair] != 0 && (use == PairUse::Never || inUse(use, parameters));
}

inline bool startsTracks(const Detector& detector, Index pair, const Parameters& parameters) {
    const PairUse use = detector.pairs[pair].starts;
    return parameters.ntuplets.pairStarts[pair] != 0 && (use == PairUse::Never || inUse(use, parameters));
}

/// Whether the cells that may follow a cell depend on the cell before it.
inline bool dependsOnPath(const NtupletParameters& parameters) {
    return parameters.doDCurvCut || std::ranges::count(parameters.skipsLayers, 1.0) > 0;
}

} // namespace tracklens
