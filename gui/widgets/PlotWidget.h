#pragma once

#include "gui/widgets/PlotPainter.h"

#include <QWidget>

namespace tracklens::gui {

/// Shows a plot. If it has a threshold, that can be dragged, and a drag anywhere else selects a range.
class PlotWidget : public QWidget {
    Q_OBJECT

public:
    PlotWidget();

    /// While the mouse is down the plot stays as it is, and only the threshold is taken over.
    void setPicture(PlotPicture picture);
    /// Shows this in place of a plot.
    void setMessage(const QString& message);
    /// For when it is about to show something else. The threshold stays where it was dragged; no range is selected.
    void cancelDrag();
    const PlotPicture& picture() const { return m_picture; }
    const QString& message() const { return m_message; }
    /// As last painted.
    const PlotAxis& xAxis() const { return m_axis; }

signals:
    void dragStarted();
    void thresholdMoved(double value);
    void dragEnded();
    /// A click selects a range whose ends are equal.
    void rangeSelected(double low, double high);
    void doubleClicked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Threshold, Range };

    bool isOnThreshold(double x) const;
    /// Rounded to what one pixel tells apart.
    double valueAt(double x) const;
    void endDrag();

    PlotPicture m_picture;
    std::optional<Plot> m_heldBack;
    QString m_message;
    PlotAxis m_axis;
    Drag m_drag = Drag::None;
    double m_pressedAt = 0;
};

} // namespace tracklens::gui
