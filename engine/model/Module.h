#pragma once

#include "engine/model/Hit.h"

namespace tracklens {

/// A flat sensor: a trapezoid around `centre`, spanned by two unit vectors. Lengths are in cm.
struct Module {
    Vector3 centre;
    Vector3 axisU;
    Vector3 axisV;
    float halfUAtMinV = 0;
    float halfUAtMaxV = 0;
    float halfV = 0;
    float pitchU = 0;
    float pitchV = 0;
    Index volumeId = 0; ///< the three ids are the input's
    Index layerId = 0;
    Index moduleId = 0;
    std::uint16_t layer = noLayer; ///< into Detector::layers
    float thickness = 0;           ///< 0 if unknown
};

} // namespace tracklens
