#pragma once

#include "engine/simulation/Flight.h"
#include "engine/simulation/GeneratorSettings.h"

namespace tracklens {

/// The charged particles and photons that leave the hard collision, or the gun.
std::vector<Flight> hardCollision(const GeneratorSettings& settings, const Point& beamSpot, Random random);

/// Those of one minimum-bias collision at about 13 TeV.
std::vector<Flight> softCollision(const GeneratorSettings& settings, const Point& beamSpot, Random random);

} // namespace tracklens
