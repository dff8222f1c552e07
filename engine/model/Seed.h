#pragma once

#include "engine/model/Helix.h"

#include <array>

namespace tracklens {

/// Track parameters estimated from three hits, bound to the surface of the first.
struct Seed {
    enum Parameter : std::uint8_t {
        Loc0,   ///< cm along the module's u axis; without a frame, r·φ
        Loc1,   ///< cm along its v axis; without a frame, z (barrel) or r (disk)
        Phi,    ///< of the direction at the first hit
        Theta,  ///< of the same direction
        QOverP, ///< 1/GeV; 0 for a straight seed
        Time,   ///< ns; not estimated
    };

    std::array<float, 6> parameters{};
    std::array<float, 6> variances{}; ///< the diagonal of the covariance; the rest is 0
    Vector3 position;                 ///< cm, of the first hit in the detector's frame
    Vector3 field;                    ///< T, there
    bool valid = false;               ///< false, with all else 0, if the hits coincide across the field or it is zero

    /// The seed's path in the field's component along the beam, to set beside a fitted track.
    Helix helix(const Vector3& beamSpot) const {
        constexpr float leastQOverP = 1e-6F;
        const float p = 1 / std::fmax(std::fabs(parameters[QOverP]), leastQOverP);
        const float pt = p * std::sin(parameters[Theta]);
        return Helix::fromParticle(
            {position.x - beamSpot.x, position.y - beamSpot.y, position.z - beamSpot.z},
            {pt * std::cos(parameters[Phi]), pt * std::sin(parameters[Phi]), p * std::cos(parameters[Theta])},
            parameters[QOverP] < 0 ? -1 : 1, field.z);
    }

    bool operator==(const Seed&) const = default;
};

} // namespace tracklens
