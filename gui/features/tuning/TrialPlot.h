#pragma once

#include "engine/tuning/Measurement.h"
#include "gui/widgets/PlotPainter.h"

#include <QWidget>

#include <functional>

namespace tracklens::gui {

/// A plot of trials, each of which can be pointed at and clicked.
class TrialPlot : public QWidget {
public:
    /// Where a trial is drawn; one may have several marks.
    struct Mark {
        std::size_t trial = 0;
        PlotPoint at;
        /// If set, the point's bin is filled with this place on the colour ramp, and bears `label`.
        std::optional<double> shade = {};
        QString label = {};
    };

    std::function<void(std::size_t)> onClick;
    std::function<QString(std::size_t)> describe;

    explicit TrialPlot(const QString& name);

    void setTrials(PlotPicture picture, std::vector<Mark> marks);
    /// Shows this in place of a plot.
    void setMessage(const QString& message);
    void setChosen(std::optional<std::size_t> trial);

    const std::vector<Mark>& marks() const { return m_marks; }
    const QString& message() const { return m_message; }
    /// As last painted.
    QPointF positionOf(const Mark& mark) const { return {m_x.pixelOf(mark.at.x), m_y.pixelOf(mark.at.y)}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    /// The arrow keys step through the trials.
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF cellOf(const Mark& mark) const;
    const Mark* markAt(QPointF position) const;

    PlotPicture m_picture;
    std::vector<Mark> m_marks;
    std::optional<std::size_t> m_chosen;
    QString m_message;
    PlotAxis m_x;
    PlotAxis m_y;
};

/// Such as "efficiency 95.2 %, fakes 12.0 %, 14 ms", or why there are no figures.
QString figuresText(const Measurement& measurement);

} // namespace tracklens::gui
