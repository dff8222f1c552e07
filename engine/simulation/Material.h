#pragma once

#include "engine/simulation/Flight.h"
#include "engine/simulation/GeneratorSettings.h"

namespace tracklens {

/// Scatters and slows a charged particle in so many radiation lengths. False if it stops there.
bool scatterAndSlow(Flight& flight, double radiationLengths, const GeneratorSettings& settings, Random& random);

/// Appends what a conversion, a nuclear collision or a delta ray makes there. False if the particle is destroyed.
bool makeSecondaries(const Flight& flight, double radiationLengths, const GeneratorSettings& settings, Random& random,
                     std::vector<Flight>& secondaries);

} // namespace tracklens
