#pragma once

// The geometry of single objects, in the detector's frame.

#include "render/Scene.h"
#include "render/Snapshot.h"

#include <cmath>

namespace tracklens {

/// The radius and half length, in cm, of a cylinder around the origin.
struct Envelope {
    float radius = 1;
    float halfLength = 1;

    bool operator==(const Envelope&) const = default;
};

/// Holds the layers that are reconstructed.
Envelope extentOfLayers(const Detector& detector);

/// Holds the layers, the modules and every hit.
Envelope extentOf(const Event& event);

inline Vector3 midpointOf(const Vector3& a, const Vector3& b) {
    return {(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2};
}

inline Vector3 inRzPlane(double z, double signedR) {
    return {0, static_cast<float>(signedR), static_cast<float>(z)};
}

/// `from` at t = 0, and `to` at t = 1.
inline Vector3 pointBetween(const Vector3& from, const Vector3& to, float t) {
    return {std::lerp(from.x, to.x, t), std::lerp(from.y, to.y, t), std::lerp(from.z, to.z, t)};
}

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

/// The same in dashes, of which one and its gap span `period` cm.
void addDashes(Collection& lines, const std::vector<Vector3>& path, double period, Rgba colour, ObjectRef object = {});

/// Adds a flat shape of four corners to a collection of triangles.
void addQuad(Collection& triangles, const std::array<Vector3, 4>& corners, Rgba colour, ObjectRef object = {});

} // namespace tracklens
