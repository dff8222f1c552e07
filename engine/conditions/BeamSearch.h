#pragma once

#include "engine/analysis/HitResiduals.h"
#include "engine/conditions/BeamFit.h"
#include "engine/config/Parameters.h"
#include "engine/model/Event.h"

#include <stop_token>

namespace tracklens {

using EventSpan = std::span<const std::shared_ptr<const Event>>;

/// The mean number of hits on the detector's layers.
double meanHitsOnLayers(EventSpan events);

/// A track from the beam, found under cuts that trust nothing but the hits' positions.
struct SurveyTrack {
    const Event* event = nullptr;
    std::vector<Index> hits; ///< inside out
    TrackFit fit;            ///< with surveyErrors()
};

struct BeamSearch {
    std::optional<BeamFit> beam;
    std::vector<SurveyTrack> tracks; ///< from the origin if there is no beam
    Settings settings;               ///< under which they were found
};

/// The tracks of three layers or more that come from a beam that was found. Throws Cancelled.
std::vector<SurveyTrack> tripletsFromBeam(EventSpan events, const BeamSearch& search, const std::stop_token& stop);

/// Finds the beam up to 12 mm from the axis, without truth. Throws Cancelled.
BeamSearch searchBeam(EventSpan events, const std::stop_token& stop);

} // namespace tracklens
