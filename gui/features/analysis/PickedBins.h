#pragma once

#include "engine/analysis/plots/TablePlots.h"
#include "engine/model/Mask.h"

namespace tracklens::gui {

/// The bins of a plot that the shared filter was made from.
struct PickedBins {
    PlotSpec spec;
    std::string filter;
    std::pair<double, double> x; ///< the outer edges
    std::optional<std::pair<double, double>> y;
};

/// The mask of their region or modules; nothing unless the plot is of this layer.
std::optional<Mask> maskOf(const PickedBins& picked, const std::string& layer);

} // namespace tracklens::gui
