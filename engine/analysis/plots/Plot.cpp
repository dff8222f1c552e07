#include "engine/analysis/plots/Plot.h"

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

std::string formatPlotCsv(const Plot& plot) {
    std::string text = "series,x,x_low,x_high,y,y_low,y_high\n";
    for (const PlotSeries& series : plot.series) {
        for (const PlotPoint& p : series.points) {
            text += std::format("\"{}\",{:.7g},{:.7g},{:.7g},{:.7g},{:.7g},{:.7g}\n", series.name, p.x, p.xLow, p.xHigh,
                                p.y, p.yLow, p.yHigh);
        }
    }
    return text;
}

} // namespace tracklens
