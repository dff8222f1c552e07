#pragma once

#include "engine/backend/Steps.h"

namespace tracklens {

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
        Index peakSlots; ///< of VertexArrays::peaks that clusters have taken
        Counts missed;   ///< highPurity triplets that point at no vertex
    } vertices;
    Tally output;
};

} // namespace tracklens
