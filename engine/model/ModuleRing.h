#pragma once

#include "engine/model/Portable.h"

#include <vector>

namespace tracklens {

/// Like modules at equal steps in φ, repeated along z. Lengths are in cm and angles in radians.
struct ModuleRing {
    Index count = 0; ///< around the beam
    double firstPhi = 0;
    double r = 0;          ///< of the centres of modules 0, 2, 4...
    std::vector<double> z; ///< of those centres, for each repetition of the ring
    double oddStepR = 0;   ///< how much further out modules 1, 3, 5... lie
    double oddStepZ = 0;   ///< and how much further from z = 0
    double tilt = 0;       ///< of the normal, from radial (0) to along z, away from z = 0 (π/2)
    double turn = 0;       ///< about the module's v axis, as of a turbine's blades
    double width = 0;      ///< along u, which follows φ
    double length = 0;     ///< along v
    double pitchU = 0;
    double pitchV = 0;
    double thickness = 0;

    bool operator==(const ModuleRing&) const = default;
};

} // namespace tracklens
