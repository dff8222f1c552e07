#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tracklens {

/// Equal bins, in the value or in its logarithm.
struct Binning {
    double low = 0;
    double high = 1;
    int count = 1;
    bool logarithmic = false;

    /// −1 below the first bin, and `count` above the last or for NaN.
    int binOf(double value) const;
    /// `position` counts bins from `low`, and need not be whole.
    double valueAt(double position) const;

    bool operator==(const Binning&) const = default;
};

struct PlotPoint {
    double x = 0;
    double y = 0;
    double xLow = 0; ///< the bin
    double xHigh = 0;
    double yLow = 0; ///< the 68.3 % interval
    double yHigh = 0;

    static PlotPoint exact(double x, double y) { return {x, y, x, x, y, y}; }
};

enum class SeriesStyle : std::uint8_t { Markers, Steps, Dots, Curve };

/// What a series stands for, from which it gets its colour.
enum class SeriesRole : std::uint8_t { Current, Baseline, True, OtherTrue, Fake, Passing, Failing, Limit };

struct PlotSeries {
    std::string name;
    SeriesStyle style = SeriesStyle::Markers;
    SeriesRole role = SeriesRole::Current;
    std::vector<PlotPoint> points = {};
};

/// A plot as plain data.
struct Plot {
    std::string title;
    std::string xLabel;
    std::string yLabel;
    double xLow = 0;
    double xHigh = 1;
    bool logX = false;
    bool logY = false;
    std::vector<PlotSeries> series = {};
};

/// One row for each point: series, x, x_low, x_high, y, y_low, y_high.
std::string formatPlotCsv(const Plot& plot);

} // namespace tracklens
