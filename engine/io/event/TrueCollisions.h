#pragma once

#include "engine/model/Truth.h"

#include <string>

namespace tracklens {

/// What a particles file says of collisions in a column of its own.
struct CollisionLabels {
    std::string title;                ///< of the column; empty if there is none
    std::vector<std::int64_t> values; ///< for each particle
    bool firstIsHard = false;         ///< as in ACTS
};

/// Whether the top 12 bits of every id are the particle's collision, as in TrackML.
bool idsHoldCollisions(const std::vector<Particle>& particles);

/// Sets Particle::collisionNumber: from the labels, else from the top 12 bits of the ids if they hold it, else from
/// where the particles start. Where nothing says which collision is the hard one, it is that of the largest Σ pT².
/// Returns what was assumed, for the user; empty if nothing was.
std::string numberCollisions(std::vector<Particle>& particles, const CollisionLabels& labels);

} // namespace tracklens
