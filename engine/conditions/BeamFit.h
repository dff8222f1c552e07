#pragma once

#include "engine/model/Track.h"

#include <span>

namespace tracklens {

/// The fewest tracks from which a beam spot is measured.
inline constexpr std::size_t leastBeamTracks = 10;

/// The centre of the collisions, in cm.
struct BeamFit {
    Vector3 position;
    Vector3 error; ///< includes the scatter of the collisions themselves
    std::size_t tracks = 0;

    /// Whether x and y differ from the point's by more than 30 µm and 5 σ.
    bool differsFrom(const Vector3& point) const;
};

/// A track as the beam fit sees it. Its helix is measured from the centre of the search.
struct BeamTrack {
    TrackFit fit;
    Index event = 0;

    /// Its TIP as seen from this point.
    double tipFrom(const Vector3& point) const;
};

/// The point within `reach` cm of the centre through which most tracks pass, if more do than chance explains.
std::optional<Vector3> voteForBeam(std::span<const BeamTrack> tracks, double reach);

/// Fits TIP = (x + z·dx/dz)·sin φ − (y + z·dy/dz)·cos φ to the tracks that pass near `start`. Nothing if they are too
/// few, or all run one way.
std::optional<BeamFit> fitBeam(std::span<const BeamTrack> tracks, const Vector3& start);

} // namespace tracklens
