#pragma once

// The geometry of single objects, in the detector's frame.

#include "render/Scene.h"
#include "render/Snapshot.h"

namespace tracklens {

/// The radius and half length, in cm, of a cylinder around the origin.
struct Extent {
    float radius = 1;
    float halfLength = 1;

    bool operator==(const Extent&) const = default;
};

/// Holds the layers that are reconstructed.
Extent extentOfLayers(const Detector& detector);

/// Holds the layers, the modules and every hit.
Extent extentOf(const Event& event);

/// Points along a helix between two transverse arc lengths, at most `maxTurn` rad apart.
std::vector<Vector3> helixPath(const Helix& helix, const Vector3& beamSpot, double from, double to,
                               double maxTurn = 0.06);

/// The fitted helix from the beam to just beyond the last hit; the hits themselves where there is no fit.
std::vector<Vector3> trackPath(const Snapshot& snapshot, Index track, double maxTurn = 0.06);

/// The ideal helix of a particle from its origin, until it leaves the layers or has made half a turn.
/// Empty if its momentum is unknown.
std::vector<Vector3> particlePath(const Snapshot& snapshot, Index particle);

/// The hits that define a hit, cell, link, track or particle, inside out, or those on a module.
std::vector<Index> hitsOf(const Snapshot& snapshot, ObjectRef object);

/// One point for a hit or a vertex, and the points of a line for anything else.
std::vector<Vector3> outlineOf(const Snapshot& snapshot, ObjectRef object);

std::array<Vector3, 4> cornersOf(const Module& module);

/// Adds the segments between consecutive points to a collection of lines.
void addPath(Collection& lines, const std::vector<Vector3>& path, Rgba colour, ObjectRef object = {});

} // namespace tracklens
