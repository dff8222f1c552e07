#pragma once

#include "engine/tuning/Scan.h"
#include "engine/tuning/Search.h"
#include "gui/features/tuning/TrialPlot.h"

namespace tracklens::gui {

/// Efficiency, fakes or time: as a curve for one cut, and as a map for two. A mark's trial is its index in `points`.
void showScan(TrialPlot& plot, const Scan& scan, Objective figure);

/// Efficiency against fakes. A mark's trial is its index in `front`; the starting cuts come after the last.
void showFront(TrialPlot& plot, const Search& search);

/// A line for each cut, such as "z0Cut = 12 cm", up to a few.
QString valuesText(std::span<const VariedCut> cuts, const CutValues& values);

} // namespace tracklens::gui
