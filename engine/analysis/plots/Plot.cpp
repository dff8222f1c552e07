#include "engine/analysis/plots/Plot.h"

#include "engine/io/text/Strings.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace tracklens {

int Binning::binOf(double value) const {
    if (value < low)
        return -1;
    if (!(value <= high))
        return count;
    const double share = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    return std::min(static_cast<int>(share * count), count - 1);
}

double Binning::valueAt(double position) const {
    const double share = position / count;
    return logarithmic ? low * std::pow(high / low, share) : low + (high - low) * share;
}

bool Plot::isEmpty() const {
    return !map && beyond == 0 &&
           std::ranges::all_of(series, [](const PlotSeries& each) { return each.points.empty(); });
}

std::string formatPlotCsv(const Plot& plot) {
    std::string text = concat("series,x,x_low,x_high,y,y_low,y_high", plot.map ? ",value" : "",
                              plot.xNames.empty() ? "" : ",name", "\n");
    const auto add = [&](const std::string& name, const PlotPoint& p, const std::string& rest) {
        const std::string field = csvText(name);
        text += std::format("{},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g}{}\n",
                            field.starts_with('"') ? field : '"' + field + '"', p.x, p.xLow, p.xHigh, p.y, p.yLow,
                            p.yHigh, rest);
    };
    for (const PlotSeries& series : plot.series) {
        for (const PlotPoint& p : series.points)
            add(series.name, p, plot.xNames.empty() ? "" : "," + csvText(plot.xNames.at(std::lround(p.x))));
    }
    for (int cell = 0; plot.map && cell < std::ssize(plot.map->values); ++cell) {
        const auto [row, column] = std::div(cell, plot.binCount);
        const Binning x = plot.xBins();
        const Binning& y = plot.map->yBins;
        if (const double value = plot.map->values[cell]; !std::isnan(value))
            add(plot.map->label,
                {x.valueAt(column + 0.5), y.valueAt(row + 0.5), x.valueAt(column), x.valueAt(column + 1),
                 y.valueAt(row), y.valueAt(row + 1)},
                concat(",", value));
    }
    return text;
}

} // namespace tracklens
