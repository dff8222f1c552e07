#pragma once

#include "engine/backend/Steps.h"

namespace tracklens {

/// How often the mixture of vertices is fitted and pruned. A round removes up to half of a run of close candidates.
inline constexpr Index mixtureRounds = 7;

/// Everything that the steps count. It is one block, so that the GPU returns it in one copy.
struct Summary {
    Index inputCount;
    Tally hits;
    Tally cells;
    struct {
        Tally links;
        Counts cells; ///< linked, killed, with a twin hit
    } links;
    struct {
        Tally tracks;
        Counts lateCells; ///< killed
        Counts use;       ///< hits used, hits used twice, cells with neither hit used
    } ntuplets;
    struct {
        Counts tracks; ///< fitted
        Tally entries;
    } fit;
    Counts quality;    ///< tracks that are at least loose, strict, highPurity
    Tally beamProfile; ///< of the selector
    struct {
        Tally tracks;
        Tally found;
        Index peakSlots;                     ///< of VertexArrays::peaks that clusters have taken
        Counts missed;                       ///< highPurity triplets that point at no vertex
        Tally candidates[mixtureRounds + 1]; ///< of the mixture: before each round, and after the last
        Index trackRuns;                     ///< of 32 tracks, the last of which may be shorter
        Index largest;                       ///< the complement of the bits of the most tracks that a candidate has had
        Index clusters;
    } vertices;
    Tally output;
};

} // namespace tracklens
