#pragma once

#include "gui/panels/InspectorPage.h"

namespace tracklens {

/// The whole page of a track: its verdict, both fits, its hits, cuts, seed and cells.
void describeTrack(InspectorPage& page, Index index);

/// The seed of an object that has one, beside the fit's values at the same hit if `fit` is valid.
void describeSeed(InspectorPage& page, ObjectRef object, const TrackFit& fit = {});

} // namespace tracklens
