#pragma once

#include "engine/analysis/Validation.h"
#include "engine/analysis/plots/Plot.h"

namespace tracklens {

/// Efficiency, fake and duplicate rates against pT, η and φ; resolutions; pulls; the vertices' efficiency.
std::vector<std::string> validationPlotTitles();

/// `which` is an index into the titles. A baseline adds a second series. Bins without entries have no point.
Plot validationPlot(std::size_t which, const Validation& current, const Validation* baseline = nullptr);

} // namespace tracklens
