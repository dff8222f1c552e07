#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Truth.h"

namespace tracklens {

/// Which particle made each hit of a HitTable.
struct HitOwners {
    std::string origin;
    std::vector<std::uint64_t> particleIds; ///< 0 for none; empty without truth
    std::size_t strayRows = 0;              ///< rows about hits that the event lacks
    std::size_t firstStrayLine = 0;
};

/// A TrackML truth file, which may leave hits out.
HitOwners parseTruth(std::string_view text, const std::string& origin, const HitTable& hits);

/// Turns the measurements of space points into rows of the simulated hits, by an ACTS measurement-simhit-map.
void applyMeasurementMap(std::string_view text, const std::string& origin, HitTable& spacePoints);

/// The truth of space points, from the simulated hits whose rows their measurements name.
HitOwners ownersOfSpacePoints(const HitTable& spacePoints, const HitTable& simulated);

/// In ascending order of id.
std::vector<Particle> parseParticles(std::string_view text, const std::string& origin, double cmPerUnit);

/// Adds the particles that only `owners` names.
Truth linkTruth(std::vector<Particle> particles, const HitOwners& owners);

} // namespace tracklens
