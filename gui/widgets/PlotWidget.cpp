#include "gui/widgets/PlotWidget.h"

#include "gui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>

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
    if (m_picture.compact) {
        QFont small = font();
        small.setPixelSize(fontInfo().pixelSize() * 4 / 5);
        painter.setFont(small);
    }
    m_axis = paintPlot(painter, rect(), m_picture, theme);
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
    if (m_drag == Drag::Range)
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
}

void PlotWidget::mouseDoubleClickEvent(QMouseEvent*) {
    emit doubleClicked();
}

} // namespace tracklens::gui
