#include "gui/features/tuning/TrialPlot.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace tracklens::gui {

TrialPlot::TrialPlot(const QString& name) {
    setObjectName(name);
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumWidth(100);
}

void TrialPlot::setTrials(PlotPicture picture, std::vector<Mark> marks) {
    m_picture = std::move(picture);
    m_marks = std::move(marks);
    m_message.clear();
    update();
}

void TrialPlot::setMessage(const QString& message) {
    setTrials({}, {});
    m_message = message;
}

void TrialPlot::setChosen(std::optional<std::size_t> trial) {
    m_chosen = trial;
    update();
}

QRectF TrialPlot::cellOf(const Mark& mark) const {
    return {QPointF(m_x.pixelOf(mark.at.xLow), m_y.pixelOf(mark.at.yHigh)),
            QPointF(m_x.pixelOf(mark.at.xHigh), m_y.pixelOf(mark.at.yLow))};
}

void TrialPlot::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Theme& theme = Theme::current();
    if (!m_message.isEmpty()) {
        painter.setPen(theme.muted);
        painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    m_x = paintPlot(painter, rect(), m_picture, theme, &m_y);
    for (const Mark& mark : m_marks) {
        if (!mark.shade)
            continue;
        const QRectF cell = cellOf(mark);
        const QColor colour = toQColor(theme.scene->ramp(*mark.shade));
        painter.fillRect(cell, colour);
        painter.setPen(qGray(colour.rgb()) > 130 ? Qt::black : Qt::white);
        if (cell.width() > fontMetrics().horizontalAdvance("00.0 ") && cell.height() > fontMetrics().ascent())
            painter.drawText(cell, Qt::AlignCenter, mark.label);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const Mark& mark : m_marks) {
        if (mark.trial != m_chosen)
            continue;
        painter.setPen(QPen(mark.shade ? theme.bad : theme.text, 2));
        if (mark.shade)
            painter.drawRect(cellOf(mark));
        else
            painter.drawEllipse(positionOf(mark), 7, 7);
    }
}

const TrialPlot::Mark* TrialPlot::markAt(QPointF position) const {
    const Mark* nearest = nullptr;
    double reach = 16;
    for (const Mark& mark : m_marks) {
        if (mark.shade && cellOf(mark).contains(position))
            return &mark;
        if (const double distance = QLineF(position, positionOf(mark)).length(); !mark.shade && distance < reach) {
            reach = distance;
            nearest = &mark;
        }
    }
    return nearest;
}

void TrialPlot::mousePressEvent(QMouseEvent* event) {
    if (const Mark* mark = markAt(event->position()); mark && event->button() == Qt::LeftButton)
        onClick(mark->trial);
}

void TrialPlot::mouseMoveEvent(QMouseEvent* event) {
    const Mark* mark = markAt(event->position());
    setCursor(mark ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(), mark ? plainToolTip(describe(mark->trial)) : QString(), this);
}

void TrialPlot::keyPressEvent(QKeyEvent* event) {
    if (m_marks.empty() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
        return QWidget::keyPressEvent(event);
    const auto size = std::ssize(m_marks);
    const auto place = std::ranges::find(m_marks, m_chosen, &Mark::trial) - m_marks.begin();
    onClick(m_marks[place == size ? 0 : (place + size + (event->key() == Qt::Key_Right ? 1 : -1)) % size].trial);
}

QString figuresText(const Measurement& measurement) {
    if (measurement.failed())
        return toQString(measurement.failure);
    const Share found = measurement.score.efficiency();
    const Share bad = measurement.badTrackRate();
    return QString("efficiency %1, fakes %2, %3")
        .arg(percentText(found.part, found.whole), percentText(bad.part, bad.whole),
             millisecondsText(measurement.milliseconds));
}

} // namespace tracklens::gui
