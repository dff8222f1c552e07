#pragma once

#include "engine/model/Event.h"
#include "engine/model/Result.h"

namespace tracklens {

/// Where a track meets a layer.
struct LayerCrossing {
    Index track = 0;
    Index layer = 0;
    Index hit = noIndex;    ///< noIndex for a hole
    Index module = noIndex; ///< the input's number; for a hole that of the nearest, if the modules are known
    Vector3 position;       ///< of the hit, or of the helix on the layer's middle surface
    /// cm from the fit of the track's other layers and the beam spot, in rφ and in z; see hitResiduals().
    double across = NAN;
    double along = NAN;
    double pull = NAN; ///< the root mean square of the two over their errors
};

/// Of the fitted tracks of at least this quality. A layer that the helix crosses within 5 mm of its edge has no hole.
std::vector<LayerCrossing> crossingsOf(const Event& event, const Vector3& beamSpot, const Result& result,
                                       Quality minQuality);

} // namespace tracklens
