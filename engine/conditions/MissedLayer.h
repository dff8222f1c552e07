#pragma once

#include "engine/conditions/BeamSearch.h"

namespace tracklens {

/// A barrel layer that is far out of place is on hardly any track, and so has no residuals. If that seems so, this
/// gives tracks of the other layers, each with the nearest hit of the one that it lacks. Else it gives none.
/// Throws Cancelled.
std::vector<SurveyTrack> tracksAcrossMissedLayer(const BeamSearch& search, EventSpan events,
                                                 const std::stop_token& stop);

} // namespace tracklens
