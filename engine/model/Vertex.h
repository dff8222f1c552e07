#pragma once

#include "engine/model/Portable.h"

namespace tracklens {

/// Of another tracker's vertex only z need be known; an unknown figure is NaN, or noIndex for ndof.
struct Vertex {
    float z = 0;      ///< cm from the beam spot
    float sigmaZ = 0; ///< cm
    float chi2 = 0;
    float sumPt2 = 0; ///< GeV², with each pT capped at vertex.PtMax
    Index ndof = 0;   ///< the number of its tracks, less one

    bool operator==(const Vertex&) const = default;
};

} // namespace tracklens
