#pragma once

#include "engine/analysis/plots/TablePlots.h"

namespace tracklens {

struct PlotPage {
    std::string title;
    std::vector<PlotSpec> plots;
    bool needsTruth = false;
    bool isOfOneLayer = false;
};

/// What a physicist looks at first. The last pages are of one layer.
std::vector<PlotPage> standardPages(const Layer& layer);

/// Of any column. Efficiency takes one of the particles, and the rates one of the tracks.
PlotSpec histogramOf(TableKind table, const std::string& column);
PlotSpec efficiencyAgainst(const std::string& column);
PlotSpec rateAgainst(TrackKind kind, const std::string& column);

} // namespace tracklens
