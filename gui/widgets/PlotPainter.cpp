#include "gui/widgets/PlotPainter.h"

#include "engine/analysis/plots/TablePlots.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QPainter>

namespace tracklens::gui {
namespace {

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QString tickText(double value) {
    return significantText(std::abs(value) < 1e-12 ? 0 : value, 7);
}

PlotAxis yAxisOf(const Plot& plot) {
    if (plot.map)
        return {plot.map->yBins.low, plot.map->yBins.high, plot.map->yBins.logarithmic};
    double low = INFINITY;
    double high = -INFINITY;
    bool startsAtZero = false;
    for (const PlotSeries& series : plot.series) {
        const bool hasBars = series.style == SeriesStyle::Markers;
        startsAtZero |= !hasBars;
        for (const PlotPoint& point : series.points) {
            if (plot.logY && point.y <= 0)
                continue;
            low = std::min(low, hasBars && (point.yLow > 0 || !plot.logY) ? point.yLow : point.y);
            high = std::max(high, hasBars ? point.yHigh : point.y);
        }
    }
    if (!(low <= high))
        return {plot.logY ? 0.1 : 0, 1, plot.logY};
    if (plot.logY) {
        const bool areCounts = plot.series.front().style == SeriesStyle::Steps;
        return {areCounts ? 0.5 : low / 1.5, high * 1.5, true};
    }
    const double room = high > low ? (high - low) * 0.06 : 0.5;
    return {startsAtZero || (low >= 0 && low < high / 2) ? 0 : low - room, high + room};
}

/// Around 1 and the points, but for those that are both far off and unsure, as where the statistics end.
std::pair<double, double> ratioRangeOf(const Plot& ratio) {
    std::pair range(0.98, 1.02);
    for (const PlotPoint& point : ratio.series.front().points) {
        if (std::abs(point.y - 1) < 1 || point.yHigh - point.y < point.y / 10)
            range = {std::min(range.first, point.y), std::max(range.second, point.y)};
    }
    const double room = (range.second - range.first) / 5;
    return {range.first - room, range.second + room};
}

/// A plot with a ratio is painted in two parts, which share the x axis.
enum class Part : std::uint8_t { Whole, Upper, Lower };

class Painter {
public:
    Painter(QPainter& painter, const QRectF& bounds, const PlotPicture& picture, const Theme& theme, Part part)
        : m_part(part), m_painter(painter), m_bounds(bounds), m_picture(picture), m_plot(picture.plot), m_theme(theme),
          m_metrics(painter.font(), painter.device()), m_line(m_metrics.height()), m_y(yAxisOf(m_plot)) {
        constexpr double halfHandle = 5.5; // of the slider above it
        m_area = picture.compact ? bounds.adjusted(halfHandle, 0, -halfHandle, -m_line)
                                 : bounds.adjusted(4.6 * m_line, 1.7 * m_line, -m_line, -2.6 * m_line);
        if (part != Part::Whole)
            part == Part::Upper ? m_area.setBottom(bounds.bottom() - 3) : m_area.setTop(bounds.top());
        if (m_plot.map)
            m_area.setRight(bounds.right() - 3.8 * m_line);
        if (!m_plot.xNames.empty() && part != Part::Upper)
            m_area.setBottom(bounds.bottom() - 3.3 * m_line);
        m_x = {m_plot.xLow, m_plot.xHigh, m_plot.logX, m_area.left(), m_area.right()};
        if (picture.yRange)
            std::tie(m_y.low, m_y.high) = *picture.yRange;
        m_y.from = m_area.bottom();
        m_y.to = m_area.top();
    }

    const PlotAxis& yAxis() const { return m_y; }

    PlotAxis paint() {
        m_painter.fillRect(m_area, m_theme.base);
        axes();
        if (m_plot.map)
            drawMap(*m_plot.map);
        m_painter.save();
        m_painter.setClipRect(m_area);
        if (m_part == Part::Lower) {
            m_painter.setPen(colourOf(SeriesRole::Baseline));
            m_painter.drawLine(at(m_x.low, 1), at(m_x.high, 1));
        }
        for (const PlotSeries& series : m_plot.series)
            draw(series);
        marks();
        m_painter.restore();
        if (!m_picture.compact)
            captions();
        return m_x;
    }

private:
    QColor colourOf(SeriesRole role) const { return seriesColour(role, m_theme); }

    QPointF at(double x, double y) const { return {m_x.pixelOf(x), m_y.pixelOf(y)}; }

    void drawMap(const PlotMap& map) {
        double most = 0;
        for (const double value : map.values)
            most = std::fmax(most, value);
        const Binning xBins = m_plot.xBins();
        m_painter.setRenderHint(QPainter::Antialiasing, false);
        for (int cell = 0; cell < std::ssize(map.values); ++cell) {
            const auto [row, column] = std::div(cell, xBins.count);
            if (map.values[cell] > 0) // NaN and 0 stay blank, so that a dead area stands out
                m_painter.fillRect(QRectF(at(xBins.valueAt(column), map.yBins.valueAt(row + 1)),
                                          at(xBins.valueAt(column + 1), map.yBins.valueAt(row))),
                                   toQColor(m_theme.scene->ramp(map.values[cell] / most)));
        }
        const QRectF bar(m_area.right() + 5, m_area.top(), 8, m_area.height());
        QLinearGradient ramp(bar.bottomLeft(), bar.topLeft());
        for (int stop = 0; stop <= 8; ++stop)
            ramp.setColorAt(stop / 8.0, toQColor(m_theme.scene->ramp(stop / 8.0)));
        m_painter.fillRect(bar, ramp);
        m_painter.setPen(m_theme.muted);
        const QRectF beside(QPointF(bar.right() + 3, bar.top()), QPointF(m_bounds.right(), bar.bottom()));
        m_painter.drawText(beside, Qt::AlignTop, QString::number(most, 'g', most < 10 ? 2 : 6));
        m_painter.drawText(beside, Qt::AlignVCenter, toQString(map.label));
        m_painter.drawText(beside, Qt::AlignBottom, "0");
    }

    /// Upright below their bins; only every so many where they would touch.
    void drawNames() {
        const auto stride =
            static_cast<int>(std::ceil(0.85 * m_line * m_plot.binCount / std::max(m_area.width(), 1.0)));
        const double length = m_bounds.bottom() - m_area.bottom() - 3;
        m_painter.setPen(m_theme.muted);
        for (int bin = 0; bin < std::ssize(m_plot.xNames); bin += stride) {
            m_painter.save();
            m_painter.translate(m_x.pixelOf(bin), m_area.bottom() + 3);
            m_painter.rotate(-90);
            m_painter.drawText(QRectF(-length, -m_line / 2, length, m_line), Qt::AlignRight,
                               m_metrics.elidedText(toQString(m_plot.xNames[bin]), Qt::ElideRight, length));
            m_painter.restore();
        }
    }

    void axes() {
        const double widest = m_metrics.horizontalAdvance(tickText(m_x.valueAt(m_area.right()))
                                                              .left(m_plot.binCount == 0       ? 8
                                                                    : std::abs(m_x.high) < 1e4 ? 4
                                                                                               : 12));
        const double spacing =
            std::max(widest + m_line, (m_picture.compact || m_plot.binCount > 0 ? 3.0 : 4.0) * m_line);
        if (!m_plot.xNames.empty() && m_part != Part::Upper)
            drawNames();
        for (const double tick : m_plot.xNames.empty() ? m_x.ticks(spacing) : std::vector<double>()) {
            const double x = m_x.pixelOf(tick);
            const double half = m_metrics.horizontalAdvance(tickText(tick)) / 2;
            m_painter.setPen(faded(m_theme.border, 0.7));
            m_painter.drawLine(QPointF(x, m_area.top()), QPointF(x, m_area.bottom()));
            m_painter.setPen(m_theme.muted);
            const double left = std::max(m_bounds.left(), std::min(x - half, m_bounds.right() - 2 * half));
            if (m_part != Part::Upper)
                m_painter.drawText(QPointF(left, m_area.bottom() + m_metrics.ascent() + 1), tickText(tick));
        }
        if (m_picture.compact)
            return;
        for (const double tick : m_y.ticks((m_part == Part::Whole ? 1.6 : 1.1) * m_line)) {
            const double y = m_y.pixelOf(tick);
            if (m_part == Part::Upper && y > m_area.bottom() - m_line / 2)
                continue; // it would touch the ratio's
            m_painter.setPen(faded(m_theme.border, 0.7));
            m_painter.drawLine(QPointF(m_area.left(), y), QPointF(m_area.right(), y));
            m_painter.setPen(m_theme.muted);
            m_painter.drawText(QRectF(m_bounds.left(), y - m_line, m_area.left() - m_bounds.left() - 4, 2 * m_line),
                               Qt::AlignRight | Qt::AlignVCenter, tickText(tick));
        }
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawRect(m_area);
    }

    void draw(const PlotSeries& series) {
        const QColor colour = colourOf(series.role);
        QPolygonF points;
        m_painter.setRenderHint(QPainter::Antialiasing,
                                series.style == SeriesStyle::Markers || series.style == SeriesStyle::Curve);
        switch (series.style) {
        case SeriesStyle::Markers:
            m_painter.setPen(QPen(colour, 1.2));
            m_painter.setBrush(series.role == SeriesRole::Baseline ? m_theme.base : colour);
            for (const PlotPoint& p : series.points) {
                const double radius = series.role == SeriesRole::Baseline ? 4 : 2.5;
                m_painter.drawLine(at(p.xLow, p.y), at(p.xHigh, p.y));
                m_painter.drawLine(at(p.x, p.yLow), at(p.x, p.yHigh));
                m_painter.drawEllipse(at(p.x, p.y), radius, radius);
            }
            break;
        case SeriesStyle::Steps:
            points << at(series.points.front().xLow, 0);
            for (const PlotPoint& p : series.points)
                points << at(p.xLow, p.y) << at(p.xHigh, p.y);
            points << at(series.points.back().xHigh, 0);
            m_painter.setPen(colour);
            m_painter.setBrush(faded(colour, series.role == SeriesRole::True ? 0.55 : 0.22));
            m_painter.drawPolygon(points);
            break;
        case SeriesStyle::Dots:
            for (const PlotPoint& p : series.points) {
                const double size = m_picture.compact ? 1 : 2;
                m_painter.fillRect(QRectF(at(p.x, p.y), QSizeF(size, size)), faded(colour, 0.75));
            }
            break;
        case SeriesStyle::Curve:
            for (const PlotPoint& p : series.points)
                points << at(p.x, p.y);
            m_painter.setPen(curvePen(series));
            m_painter.drawPolyline(points);
            break;
        }
    }

    QPen curvePen(const PlotSeries& series) const {
        return {colourOf(series.role), 1.6, &series == &m_plot.series.back() ? Qt::SolidLine : Qt::DashLine};
    }

    void marks() {
        const auto band = [&](double from, double to) {
            return QRectF(QPointF(from, m_area.top()), QPointF(to, m_area.bottom())).normalized();
        };
        if (const auto& threshold = m_picture.threshold) {
            const double x = std::clamp(m_x.pixelOf(threshold->value), m_area.left() + 1, m_area.right() - 1);
            m_painter.fillRect(band(x, threshold->isUpperLimit ? m_area.right() : m_area.left()),
                               faded(m_theme.window, 0.5));
            const QColor colour = m_picture.compact ? m_theme.text : m_theme.changed;
            m_painter.fillRect(band(x - 1, x + 1), faded(colour, m_picture.compact ? 0.6 : 1));
            if (!m_picture.compact) // else the slider has the handle
                m_painter.fillRect(QRectF(x - 3, m_area.center().y() - 6, 6, 12), m_theme.changed);
        }
        if (!m_picture.range)
            return;
        QRectF range = band(m_x.pixelOf(m_picture.range->first), m_x.pixelOf(m_picture.range->second));
        if (const auto& inY = m_picture.rangeInY) {
            range.setTop(m_y.pixelOf(inY->second));
            range.setBottom(m_y.pixelOf(inY->first));
        }
        m_painter.fillRect(range, faded(m_theme.text, m_plot.map ? 0.5 : 0.25));
    }

    void captions() {
        const QRectF top(m_area.left(), m_bounds.top(), m_area.width(), m_area.top() - m_bounds.top());
        double right = top.right();
        for (auto series = m_plot.series.rbegin();
             m_picture.withLegend && m_plot.series.size() > 1 && series != m_plot.series.rend(); ++series) {
            const QString name = m_metrics.elidedText(toQString(series->name), Qt::ElideMiddle, m_area.width() / 3);
            right -= m_metrics.horizontalAdvance(name);
            m_painter.setPen(m_theme.text);
            m_painter.drawText(QRectF(right, top.top(), top.width(), top.height()), Qt::AlignVCenter, name);
            const QPointF end(right - 4, top.center().y());
            m_painter.setPen(series->style == SeriesStyle::Curve
                                 ? curvePen(*series)
                                 : QPen(colourOf(series->role), 7, Qt::SolidLine, Qt::FlatCap));
            m_painter.drawLine(end - QPointF(14, 0), end);
            right -= 18 + m_line;
        }
        m_painter.setPen(m_theme.text);
        // In a narrow plot, these two use the margins too.
        const QString title = toQString(m_plot.title);
        const double left =
            std::max(m_bounds.left() + 2, std::min(top.left(), right - m_metrics.horizontalAdvance(title) - 1));
        m_painter.drawText(QRectF(left, top.top(), m_bounds.width(), top.height()), Qt::AlignVCenter,
                           m_metrics.elidedText(title, Qt::ElideRight, right - left));
        QString label = m_part == Part::Upper || !m_plot.xNames.empty() ? "" : toQString(m_plot.xLabel);
        if (!label.isEmpty() && m_plot.beyond > 0)
            label += ", " + countText(m_plot.beyond) + " beyond the axis";
        const QRectF& span = m_metrics.horizontalAdvance(label) < m_area.width() ? m_area : m_bounds;
        m_painter.drawText(QRectF(span.left(), m_area.bottom() + m_line, span.width(), 1.5 * m_line), Qt::AlignCenter,
                           m_metrics.elidedText(label, Qt::ElideMiddle, m_bounds.width()));
        m_painter.save();
        m_painter.translate(m_bounds.left() + 2, m_area.center().y());
        m_painter.rotate(-90);
        m_painter.drawText(QRectF(-m_bounds.height(), 0, 2 * m_bounds.height(), m_line), Qt::AlignCenter,
                           toQString(m_plot.yLabel));
        m_painter.restore();
    }

    Part m_part;
    QPainter& m_painter;
    QRectF m_bounds;
    const PlotPicture& m_picture;
    const Plot& m_plot;
    const Theme& m_theme;
    QFontMetricsF m_metrics;
    double m_line;
    QRectF m_area;
    PlotAxis m_x;
    PlotAxis m_y;
};

} // namespace

QColor seriesColour(SeriesRole role, const Theme& theme) {
    const Palette& palette = *theme.scene;
    switch (role) {
    case SeriesRole::Baseline:
        return toQColor(palette.orange);
    case SeriesRole::OtherTrue:
        return toQColor(palette.faint);
    case SeriesRole::Fake:
        return toQColor(palette.purple);
    case SeriesRole::Failing:
        return toQColor(palette.vermilion);
    case SeriesRole::Limit:
        return theme.changed;
    default:
        return toQColor(palette.skyBlue);
    }
}

double PlotAxis::pixelOf(double value) const {
    const double share = !logarithmic ? (value - low) / (high - low)
                         : value > 0  ? std::log(value / low) / std::log(high / low)
                                      : -1;
    return from + (to - from) * std::clamp(share, -0.1, 1.1);
}

double PlotAxis::valueAt(double pixel) const {
    return Binning{low, high, 1, logarithmic}.valueAt((pixel - from) / (to - from));
}

std::vector<double> PlotAxis::ticks(double spacing) const {
    const double most = std::max(std::abs(to - from) / spacing, 1.0);
    std::vector<double> values;
    if (!std::isfinite(high - low) || high <= low)
        return values;
    if (const double decades = logarithmic ? std::log10(high / low) : 0; decades > 1) {
        const int stride = static_cast<int>(std::ceil(decades / most));
        // A stride from below the axis could step over its only power of ten.
        const double first = stride > 1 ? std::ceil(std::log10(low)) : std::floor(std::log10(low));
        for (int power = static_cast<int>(first); std::pow(10, power) <= high; power += stride) {
            for (const double digit : {1, 2, 3, 5}) {
                const double value = digit * std::pow(10, power);
                const bool fits =
                    digit == 1 || (3.3 * decades <= most ? digit != 3 : digit == 3 && 2 * decades <= most);
                if (value >= low && value <= high && fits)
                    values.push_back(value);
            }
        }
        return values;
    }
    const double least = (high - low) / most;
    const double unit = std::pow(10, std::floor(std::log10(least)));
    const double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    for (auto count = static_cast<long long>(std::ceil(low / step - 1e-6)); count * step <= high + 1e-6 * step; ++count)
        values.push_back(count * step);
    return values;
}

PlotAxis paintPlot(QPainter& painter, const QRectF& bounds, const PlotPicture& picture, const Theme& theme,
                   PlotAxis* yAxis) {
    const Plot& whole = picture.plot;
    const double line = QFontMetricsF(painter.font(), painter.device()).height();
    const bool isSigned = std::ranges::any_of(whole.series, [](const PlotSeries& series) {
        return std::ranges::any_of(series.points, [](const PlotPoint& point) { return point.y < 0; });
    });
    const bool hasRatio =
        picture.withRatio && !isSigned && whole.binCount > 0 && whole.series.size() == 2 && bounds.height() > 10 * line;
    QRectF upper = bounds;
    if (hasRatio) {
        upper.setHeight(1.7 * line + 0.68 * (bounds.height() - 4.3 * line));
        const PlotPicture ratio{
            .plot = ratioPlot(whole), .range = picture.range, .yRange = ratioRangeOf(ratioPlot(whole))};
        Painter(painter, {upper.bottomLeft(), bounds.bottomRight()}, ratio, theme, Part::Lower).paint();
    }
    Painter plot(painter, upper, picture, theme, hasRatio ? Part::Upper : Part::Whole);
    if (yAxis)
        *yAxis = plot.yAxis();
    return plot.paint();
}

} // namespace tracklens::gui
