#pragma once

#include "engine/model/Portable.h"
#include "engine/model/Vector3.h"

namespace tracklens {

/// The layer of a hit that is drawn but takes no part in the reconstruction.
inline constexpr std::uint16_t noLayer = 0xffff;

struct Hit {
    Vector3 position;              ///< cm, in the detector's frame (not shifted to the beam spot)
    float sigmaU = 0;              ///< cm, along the module's u axis; without a frame, along φ
    float sigmaV = 0;              ///< cm, along its v axis; without a frame, along z (barrel) or r (disk)
    Index module = noIndex;        ///< the input's module number within the layer; noIndex if it gives none
    Index frame = noIndex;         ///< into Event::modules; noIndex if the module's frame is unknown
    std::uint16_t layer = noLayer; ///< into Detector::layers
    std::int16_t sizeY = 0;        ///< cluster length along v in eighths of a pixel; ≤ 0 escapes the cluster cuts
};

} // namespace tracklens
