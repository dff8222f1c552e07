#pragma once

// The beam-line view: z from the beam spot runs across, and a track's pT upwards from its vertex at height 0.

#include "render/Scene.h"
#include "render/Snapshot.h"

namespace tracklens {

/// The set of views of a collection or a label in these coordinates.
inline constexpr unsigned beamLineOnly = bit(ViewKind::BeamLine);

/// 0 at 0.2 GeV and 1 at 20 GeV, logarithmic, and kept just inside the picture beyond those.
double beamLineHeight(double pt);

/// Adds a point at the track's z with its error bar, and a line from its vertex.
void addTrackOnBeamLine(Collection& points, Collection& lines, const Snapshot& snapshot, Index track, Rgba colour);

/// Adds a point at the vertex's z, with its error bar.
void addVertexOnBeamLine(Collection& points, Collection& lines, const Snapshot& snapshot, Index vertex, Rgba colour);

} // namespace tracklens
