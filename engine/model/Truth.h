#pragma once

#include "engine/model/Portable.h"
#include "engine/model/Vector3.h"

#include <vector>

namespace tracklens {

struct Particle {
    std::uint64_t id = 0;
    Vector3 origin;   ///< cm, in the detector's frame
    Vector3 momentum; ///< GeV
    float charge = 0;
    int pdgCode = 0; ///< 0 if unknown
    /// False for a particle that only the hits' truth names, so that nothing but its id is known.
    bool hasKinematics = true;
    Index collisionNumber = noIndex; ///< noIndex if the top 12 bits of the id hold it

    /// The collision that made it; 1 is the hard one, and 0 says that it is not known.
    Index collision() const { return collisionNumber == noIndex ? static_cast<Index>(id >> 52) : collisionNumber; }
};

struct Truth {
    std::vector<Particle> particles;
    /// For each hit of the event its index in `particles`, or noIndex. Empty if the hits come without truth.
    std::vector<Index> particleOfHit;
};

} // namespace tracklens
