#pragma once

#include "engine/io/event/TruthFiles.h"

namespace tracklens {

/// For each particle the first hit on each of its layers, in the order of their distance from the beam.
std::vector<std::vector<Index>> hitsOfParticles(const Truth& truth, const std::vector<Hit>& hits);

/// Throws Error if the truth or the particles belong to another event. Ids cannot tell, as all events use the same,
/// so it looks whether a particle's hits line up, and whether its momentum points at them.
void checkTruth(const Truth& truth, const HitTable& hits, const HitOwners& owners, const std::string& particlesOrigin,
                std::vector<std::string>& notes);

} // namespace tracklens
