#pragma once

// What an object is connected to, and the figures of several together.

#include "render/Scene.h"
#include "render/Snapshot.h"

namespace tracklens {

/// The tracks of a vertex, or those that contain a cell or a link, or any hit of another object; the best first.
std::vector<Index> tracksOf(const Snapshot& snapshot, ObjectRef object);

/// The cells of a track or a link, those that a cell is linked to, or those that touch a hit.
std::vector<Index> cellsOf(const Snapshot& snapshot, ObjectRef object);

/// The objects, with everything that they are linked to; sorted.
std::vector<ObjectRef> withRelatives(const Snapshot& snapshot, const std::vector<ObjectRef>& objects);

struct TrackSum {
    std::size_t count = 0; ///< of the tracks that have a fit
    int charge = 0;
    double sumPt = 0; ///< GeV, scalar
    double mass = 0;  ///< GeV, of the sum of the four-momenta
};

/// Takes each track for a particle of `massEach` GeV.
TrackSum sumOfTracks(const Snapshot& snapshot, const std::vector<ObjectRef>& objects, double massEach);

/// From the helix to a hit, in cm.
struct Residual {
    double across = 0; ///< in the transverse plane; positive to the left of the track
    double alongZ = 0;
};

Residual residualOf(const Snapshot& snapshot, const Helix& helix, Index hit);

} // namespace tracklens
