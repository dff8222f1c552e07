#pragma once

#include "engine/conditions/BeamSearch.h"
#include "engine/conditions/Survey.h"

namespace tracklens {

/// Whether the tracks bend across the beam more than they scatter along it.
std::optional<Finding> checkBending(const BeamSearch& search);

/// Whether the errors in the hits file suit the scatter of the hits.
std::optional<Finding> checkErrors(const BeamSearch& search, EventSpan events);

/// Of the tracks with at least this |cot θ|.
ClusterLengths clusterLengthsOf(const BeamSearch& search, double leastCotTheta);

/// Whether the hits of a derived detector are those of a bundled one, under other layer numbers.
std::optional<Finding> checkDerivation(const Event& event);

} // namespace tracklens
