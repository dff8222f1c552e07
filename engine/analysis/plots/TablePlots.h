#pragma once

#include "engine/analysis/plots/Plot.h"
#include "engine/analysis/tables/ObjectTables.h"

namespace tracklens {

/// What a plot gives for the rows in a bin.
enum class Statistic : std::uint8_t {
    Count,
    Share,  ///< of those that pass the filter `of`
    Median, ///< of the column `of`
    Width,  ///< its centralWidth()
};

struct PlotVariable {
    std::string column;
    std::optional<Binning> bins = {}; ///< else they are fitted to the values; a column of names has one for each
    std::string label = {};           ///< else the column's title

    bool operator==(const PlotVariable&) const = default;
};

struct PlotSpec {
    std::string title;
    TableKind table = TableKind::Tracks;
    std::string among; ///< a filter: the rows that enter
    PlotVariable x;
    std::string label; ///< of the statistic
    Statistic statistic = Statistic::Count;
    std::string of = {};
    std::optional<PlotVariable> y = {}; ///< makes it a map, of the last source alone

    bool operator==(const PlotSpec&) const = default;
};

struct PlotSource {
    std::string name;
    SeriesRole role = SeriesRole::Current;
    TableParts parts;
};

/// One series for each source. A bin with too few rows for its statistic has no point. Throws Error.
Plot makePlot(const PlotSpec& spec, std::span<const PlotSource> sources);

/// The last series over the first, with errors as if the two were independent.
Plot ratioPlot(const Plot& plot);

/// The filter that passes the rows in these bins of a plot that was made from `spec`. Of a plot of hits or
/// crossings, it keeps to the rows that entered.
std::string filterOfBins(const PlotSpec& spec, const Plot& plot, BinRange x, std::optional<BinRange> y = {});

} // namespace tracklens
