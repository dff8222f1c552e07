#pragma once

#include "engine/io/event/HitsFile.h"
#include "engine/model/Truth.h"

namespace tracklens {

/// Which particle made each hit of a HitTable.
struct HitOwners {
    std::string origin;
    std::vector<std::uint64_t> particleIds; ///< see ParticleIds::read(); empty without truth
    std::size_t strayRows = 0;              ///< rows about hits that the event lacks
    std::size_t firstStrayLine = 0;
    std::size_t sharedHits = 0;            ///< rows that gave a hit to a second particle
    bool countsFromZero = false;           ///< the rows of a hits file without ids
    std::vector<std::string> renamed = {}; ///< see Header
};

/// A TrackML truth file, which may leave hits out. A hit of several particles goes to that of the largest weight.
HitOwners parseTruth(std::string_view text, const std::string& origin, const HitTable& hits,
                     const TableOptions& options = {});

/// Turns the measurements of space points into rows of the simulated hits, by an ACTS measurement-simhit-map.
void applyMeasurementMap(std::string_view text, const std::string& origin, HitTable& spacePoints,
                         const TableOptions& options = {});

/// The truth of space points, from the simulated hits whose rows their measurements name.
HitOwners ownersOfSpacePoints(const HitTable& spacePoints, const HitTable& simulated);

struct ParticleTable {
    std::vector<Particle> particles; ///< in ascending order of id, with their collisions
    double cmPerUnit = cmPerMm;
    double gevPerUnit = 1;
    std::string assumption;           ///< about the collisions, for the user
    std::vector<std::string> renamed; ///< see Header
};

ParticleTable parseParticleTable(std::string_view text, const std::string& origin, double cmPerUnit,
                                 const TableOptions& options = {});
/// Only the particles of that.
std::vector<Particle> parseParticles(std::string_view text, const std::string& origin, double cmPerUnit);

/// Adds the particles that only `owners` names. The id 0 means no particle, unless it is among `particles` or other
/// hits have −1 for that, and it has no more hits than one particle can have.
Truth linkTruth(std::vector<Particle> particles, const HitOwners& owners, std::vector<std::string>* notes = nullptr);

} // namespace tracklens
