#pragma once

#include "gui/features/inspector/InspectorPage.h"
#include "gui/model/ObjectNames.h"

namespace tracklens::gui {

inline constexpr std::size_t shortList = 24;

/// The inspector's page for the selection, or for the event if nothing is selected, with `extraHtml` below the title.
QString describeSelection(const AppState& state, const QString& extraHtml = {}, std::size_t longestList = shortList);
/// The whole page of a track: its verdict, both fits, its hits, cuts, seed and cells.
void describeTrack(InspectorPage& page, Index index);
/// The seed of an object that has one, beside the fit's values at the same hit if `fit` is valid.
void describeSeed(InspectorPage& page, ObjectRef object, const TrackFit& fit = {});

} // namespace tracklens::gui
