#pragma once

#include <cstdint>
#include <optional>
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

/// From the start of one bin to the end of another, both from 0.
struct BinRange {
    int first = 0;
    int last = 0;
};

struct PlotPoint {
    double x = 0;
    double y = 0;
    double xLow = 0; ///< the bin
    double xHigh = 0;
    double yLow = 0; ///< the 68.3 % interval
    double yHigh = 0;
    std::uint64_t entries = 0; ///< the rows behind it, if it was made from a table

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

/// Values on a grid, row by row from the bottom; NaN where there is none.
struct PlotMap {
    Binning yBins;
    std::string label;
    std::vector<double> values = {};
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
    int binCount = 0;                     ///< this and what follows are set if it was made from a table
    std::vector<std::string> xNames = {}; ///< of the bins, if they stand for names
    std::optional<PlotMap> map = {};      ///< in place of series
    std::uint64_t beyond = 0;             ///< rows that lie outside the axes

    /// Whether no row gave it anything, not even beyond its axes.
    bool isEmpty() const;
    Binning xBins() const { return {xLow, xHigh, binCount, logX}; }
};

/// One row for each point: series, x, x_low, x_high, y, y_low, y_high. For a map the last three give the cell,
/// and `value` follows. Bins that stand for names get a column `name`.
std::string formatPlotCsv(const Plot& plot);

} // namespace tracklens
