#pragma once

#include "engine/conditions/BeamSearch.h"
#include "engine/conditions/Survey.h"

namespace tracklens {

/// The hits that the truth gives to a charged particle from the beam, one on each layer.
struct TrueTrack {
    const Event* event = nullptr;
    const Particle* particle = nullptr;
    std::vector<Index> hits; ///< three or more, inside out
};

/// Of more than a few, only the stiffer half, which scatter and slow down least.
std::vector<TrueTrack> trueTracksOf(EventSpan events, const Vector3& beam);

std::vector<Bending> bendingsOf(const std::vector<TrueTrack>& tracks);

/// Whether the particles start where their hits point.
std::optional<Finding> checkOrigins(const std::vector<TrueTrack>& tracks, const std::optional<BeamFit>& beam);

/// Whether the hits of a found track are those of one particle.
std::optional<Finding> checkOwners(const BeamSearch& search);

} // namespace tracklens
