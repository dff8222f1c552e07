#include "gui/widgets/PlotWidget.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace tracklens::gui {

PlotWidget::PlotWidget() {
    setMouseTracking(true);
}

void PlotWidget::setPicture(PlotPicture picture) {
    m_message.clear();
    if (m_drag == Drag::None) {
        m_picture = std::move(picture);
    } else if (picture.threshold) {
        m_heldBack = std::move(picture.plot);
        m_picture.threshold = picture.threshold;
    }
    update();
}

void PlotWidget::setMessage(const QString& message) {
    if (m_drag != Drag::None)
        return;
    m_message = message;
    m_picture = {};
    update();
}

void PlotWidget::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Theme& theme = Theme::current();
    if (!m_message.isEmpty()) {
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    if (m_picture.compact || (m_picture.plot.binCount > 0 && width() < 500)) {
        QFont small = font();
        small.setPixelSize(fontInfo().pixelSize() * (m_picture.compact ? 8 : 9) / 10);
        painter.setFont(small);
    }
    m_axis = paintPlot(painter, rect(), m_picture, theme, &m_yAxis);
}

std::pair<int, int> PlotWidget::binsAt(QPointF point) const {
    const auto nearest = [](const Binning& bins, double value) {
        return std::clamp(bins.binOf(value), 0, bins.count - 1);
    };
    const Plot& plot = m_picture.plot;
    return {nearest(plot.xBins(), m_axis.valueAt(point.x())),
            plot.map ? nearest(plot.map->yBins, m_yAxis.valueAt(point.y())) : 0};
}

QString PlotWidget::textAt(QPointF point) const {
    const Plot& plot = m_picture.plot;
    if (plot.binCount == 0 || point.x() < m_axis.from || point.x() > m_axis.to || point.y() < m_yAxis.to)
        return {};
    const auto [x, y] = binsAt(point);
    const auto number = [](double value) { return significantText(value, std::abs(value) < 1e4 ? 4 : 10); };
    const auto bin = [&](const std::string& label, const Binning& bins, int place) {
        return toQString(label) + " from " + number(bins.valueAt(place)) + " to " + number(bins.valueAt(place + 1));
    };
    QStringList lines{plot.xNames.empty() ? bin(plot.xLabel, plot.xBins(), x) : toQString(plot.xNames[x])};
    if (plot.map) {
        const double value = plot.map->values[y * plot.binCount + x];
        lines << bin(plot.yLabel, plot.map->yBins, y)
              << toQString(plot.map->label) + ": " + (std::isnan(value) ? "none" : number(value));
    }
    for (const PlotSeries& series : plot.series) {
        const auto found =
            std::ranges::find(series.points, x, [&](const PlotPoint& each) { return plot.xBins().binOf(each.x); });
        lines << toQString(series.name) + ": " +
                     (found == series.points.end() ? "none"
                                                   : measuredText(found->y, (found->yHigh - found->yLow) / 2) +
                                                         ", from " + countText(found->entries));
    }
    return lines.join(u'\n');
}

void PlotWidget::dragBinsTo(QPointF point) {
    const Plot& plot = m_picture.plot;
    const auto [x, y] = binsAt(point);
    const auto between = [](int a, int b) { return BinRange{std::min(a, b), std::max(a, b)}; };
    const auto edges = [](const Binning& bins, BinRange range) {
        return std::pair(bins.valueAt(range.first), bins.valueAt(range.last + 1));
    };
    m_bins = {between(x, m_firstBins.first), plot.map ? std::optional(between(y, m_firstBins.second)) : std::nullopt};
    m_picture.range = edges(plot.xBins(), m_bins.first);
    if (m_bins.second)
        m_picture.rangeInY = edges(plot.map->yBins, *m_bins.second);
    update();
}

bool PlotWidget::isOnThreshold(double x) const {
    constexpr double reach = 7;
    return m_picture.threshold &&
           std::abs(std::min(std::max(m_axis.pixelOf(m_picture.threshold->value), m_axis.from), m_axis.to) - x) <=
               reach;
}

double PlotWidget::valueAt(double x) const {
    x = std::min(std::max(x, m_axis.from), m_axis.to);
    const double value = m_axis.valueAt(x);
    const double power = std::pow(10, -std::floor(std::log10(std::abs(m_axis.valueAt(x + 1) - value))));
    return power >= 1 ? std::round(value * power) / power : std::round(value);
}

void PlotWidget::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !textAt(event->position()).isEmpty()) {
        m_drag = Drag::Bins;
        m_firstBins = binsAt(event->position());
        dragBinsTo(event->position());
    }
    if (event->button() != Qt::LeftButton || !m_picture.threshold)
        return;
    m_pressedAt = event->position().x();
    m_drag = isOnThreshold(m_pressedAt) ? Drag::Threshold : Drag::Range;
    if (m_drag == Drag::Threshold)
        emit dragStarted();
    else
        m_picture.range.reset();
}

void PlotWidget::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (m_drag == Drag::Threshold) {
        emit thresholdMoved(valueAt(x));
    } else if (m_drag == Drag::Range && std::abs(x - m_pressedAt) >= 2) {
        m_picture.range = {valueAt(std::min(x, m_pressedAt)), valueAt(std::max(x, m_pressedAt))};
        update();
    } else if (m_drag == Drag::Bins) {
        dragBinsTo(event->position());
    } else if (m_drag == Drag::None && m_picture.plot.binCount > 0) {
        const QString text = textAt(event->position());
        setCursor(text.isEmpty() ? Qt::ArrowCursor : Qt::CrossCursor);
        QToolTip::showText(event->globalPosition().toPoint(), text.isEmpty() ? "" : plainToolTip(text), this);
    } else if (m_drag == Drag::None) {
        setCursor(isOnThreshold(x) ? Qt::SplitHCursor : m_picture.threshold ? Qt::CrossCursor : Qt::ArrowCursor);
    }
}

void PlotWidget::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        endDrag();
}

void PlotWidget::hideEvent(QHideEvent*) {
    endDrag();
}

void PlotWidget::cancelDrag() {
    if (m_drag != Drag::Threshold)
        m_drag = Drag::None;
    endDrag();
}

void PlotWidget::endDrag() {
    const Drag ended = std::exchange(m_drag, Drag::None);
    if (m_heldBack)
        m_picture.plot = *std::exchange(m_heldBack, {});
    update();
    const auto [low, high] = m_picture.range.value_or(std::pair(0.0, 0.0));
    if (ended == Drag::Threshold)
        emit dragEnded();
    else if (ended == Drag::Range)
        emit rangeSelected(low, high);
    else if (ended == Drag::Bins)
        emit binsPicked(m_bins.first, m_bins.second);
}

void PlotWidget::mouseDoubleClickEvent(QMouseEvent* event) {
    if (m_picture.plot.binCount > 0)
        return mousePressEvent(event);
    emit doubleClicked();
}

} // namespace tracklens::gui
