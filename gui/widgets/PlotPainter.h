#pragma once

#include "engine/analysis/plots/Plot.h"

#include <QColor>
#include <QRectF>

#include <filesystem>
#include <optional>

class QPainter;

namespace tracklens::gui {

struct Theme;

/// Maps values onto a stretch of pixels, and back.
struct PlotAxis {
    double low = 0;
    double high = 1;
    bool logarithmic = false;
    double from = 0;
    double to = 1;

    double pixelOf(double value) const;
    double valueAt(double pixel) const;
    /// Round values, about `spacing` pixels apart or more; none if the range is empty or infinite.
    std::vector<double> ticks(double spacing) const;
};

struct Threshold {
    double value = 0;
    bool isUpperLimit = true;
};

/// A plot with what is drawn over it.
struct PlotPicture {
    Plot plot;
    std::optional<Threshold> threshold = {};
    std::optional<std::pair<double, double>> range = {};
    bool compact = false;                                 ///< without title, legend and y axis
    std::optional<std::pair<double, double>> yRange = {}; ///< else it is fitted to the series
    bool withLegend = true;
    bool withRatio = false;                                 ///< below it, if it has a baseline and bins
    std::optional<std::pair<double, double>> rangeInY = {}; ///< with `range`, on a map
};

QColor seriesColour(SeriesRole role, const Theme& theme);

/// Returns the x axis as it was drawn, and the y axis through `yAxis`.
PlotAxis paintPlot(QPainter& painter, const QRectF& bounds, const PlotPicture& picture, const Theme& theme,
                   PlotAxis* yAxis = nullptr);

/// As .pdf, .png or .csv, by the file's extension; pictures are on white. Throws Error.
void savePlot(const std::filesystem::path& file, const PlotPicture& picture);

} // namespace tracklens::gui
