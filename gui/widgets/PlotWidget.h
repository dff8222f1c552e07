#pragma once

#include "gui/widgets/PlotPainter.h"

#include <QWidget>

namespace tracklens::gui {

/// Shows a plot. If it has a threshold, that can be dragged, and a drag anywhere else selects a range.
/// One that was made from a table tells its values under the pointer, and a click or a drag picks bins.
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
    const PlotAxis& yAxis() const { return m_yAxis; }
    /// What the plot has in the bin at this point; empty if it has no bins there.
    QString textAt(QPointF point) const;

signals:
    void dragStarted();
    void thresholdMoved(double value);
    void dragEnded();
    /// A click selects a range whose ends are equal.
    void rangeSelected(double low, double high);
    /// `y` is set on a map.
    void binsPicked(BinRange x, std::optional<BinRange> y);
    void doubleClicked();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    enum class Drag : std::uint8_t { None, Threshold, Range, Bins };

    bool isOnThreshold(double x) const;
    /// Rounded to what one pixel tells apart.
    double valueAt(double x) const;
    /// In x and y, the nearest.
    std::pair<int, int> binsAt(QPointF point) const;
    void dragBinsTo(QPointF point);
    void endDrag();

    PlotPicture m_picture;
    std::optional<Plot> m_heldBack;
    QString m_message;
    PlotAxis m_axis;
    PlotAxis m_yAxis;
    std::pair<int, int> m_firstBins;
    std::pair<BinRange, std::optional<BinRange>> m_bins;
    Drag m_drag = Drag::None;
    double m_pressedAt = 0;
};

} // namespace tracklens::gui
