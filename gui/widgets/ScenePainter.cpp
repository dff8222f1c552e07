#include "gui/widgets/ScenePainter.h"

#include "gui/widgets/Theme.h"

#include <QPainter>
#include <QVector3D>

namespace tracklens::gui {
namespace {

/// Cuts a segment down to a rectangle (Liang and Barsky); false if nothing is left.
bool clipTo(const QRectF& bounds, QPointF& from, QPointF& to) {
    const QPointF step = to - from;
    double enter = 0;
    double leave = 1;
    const std::pair<double, double> edges[]{{-step.x(), from.x() - bounds.left()},
                                            {step.x(), bounds.right() - from.x()},
                                            {-step.y(), from.y() - bounds.top()},
                                            {step.y(), bounds.bottom() - from.y()}};
    for (const auto& [outwards, room] : edges) {
        if (outwards < 0)
            enter = std::max(enter, room / outwards);
        else if (outwards > 0)
            leave = std::min(leave, room / outwards);
        else if (room < 0)
            return false;
    }
    if (leave < 1)
        to = from + leave * step;
    from += enter * step;
    return enter <= leave;
}

void paintLines(QPainter& painter, const Collection& lines, const Viewport& viewport, const QRectF& bounds,
                float width) {
    QPolygonF path;
    Rgba colour{0, 0, 0, 0};
    const auto flush = [&] {
        if (!path.isEmpty())
            painter.drawPolyline(path);
        path.clear();
    };
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::NoBrush);
    for (std::size_t i = 0; i < lines.count(); ++i) {
        const auto ends = viewport.toScreen(lines.corners[2 * i], lines.corners[2 * i + 1]);
        if (!ends)
            continue;
        QPointF from = toQPoint((*ends)[0]);
        QPointF to = toQPoint((*ends)[1]);
        if (!clipTo(bounds, from, to))
            continue;
        if (path.isEmpty() || path.back() != from || colour != lines.colours[i]) {
            flush();
            if (std::exchange(colour, lines.colours[i]) != lines.colours[i])
                painter.setPen(QPen(toQColor(colour), width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
            path << from;
        }
        path << to;
    }
    flush();
}

void paintFilled(QPainter& painter, const Collection& collection, const Viewport& viewport, const QRectF& bounds,
                 float size) {
    painter.setPen(Qt::NoPen);
    // Smoothed triangles would show seams.
    painter.setRenderHint(QPainter::Antialiasing, collection.shape == Shape::Points);
    for (std::size_t i = 0; i < collection.count(); ++i) {
        QPolygonF corners;
        for (std::size_t corner = 0; corner < collection.cornersEach(); ++corner) {
            if (const auto point = viewport.toScreen(collection.corners[i * collection.cornersEach() + corner]))
                corners << toQPoint(*point);
        }
        if (painter.brush() != toQColor(collection.colours[i]))
            painter.setBrush(toQColor(collection.colours[i]));
        if (corners.size() == 3)
            painter.drawPolygon(corners);
        else if (collection.shape == Shape::Points && !corners.isEmpty() && bounds.contains(corners[0]))
            painter.drawEllipse(corners[0], size / 2, size / 2);
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

/// Lit faces, which come as pairs of triangles, from the farthest to the nearest and with their edges.
void paintFaces(QPainter& painter, const Collection& faces, const Viewport& viewport) {
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t first = 0; first < faces.corners.size(); first += 6)
        order.emplace_back(viewport.nearness(midpointOf(faces.corners[first], faces.corners[first + 2])), first);
    std::ranges::sort(order);
    const auto vectorOf = [](const Vector3& point) { return QVector3D(point.x, point.y, point.z); };
    const auto [upX, upY, upZ] = viewport.up();
    const QVector3D light = (vectorOf(viewport.camera().towardsEye()) + QVector3D(upX, upY, upZ)).normalized();
    for (const auto& [nearness, first] : order) {
        const Vector3* corners = &faces.corners[first];
        QPolygonF outline;
        for (const int corner : {0, 1, 2, 5}) {
            if (const auto point = viewport.toScreen(corners[corner]))
                outline << toQPoint(*point);
        }
        const QVector3D normal = QVector3D::normal(vectorOf(corners[0]), vectorOf(corners[1]), vectorOf(corners[2]));
        const QColor colour = toQColor(faces.colours[first / 3]);
        const bool isLight = colour.lightness() > 127;
        painter.setBrush(
            colour.darker(100 + qRound((isLight ? 20 : 80) * (1 - std::abs(QVector3D::dotProduct(normal, light))))));
        painter.setPen(QPen(isLight ? colour.darker(125) : colour.lighter(135), 0.6));
        if (outline.size() == 4)
            painter.drawPolygon(outline);
    }
}

} // namespace

void paintScene(QPainter& painter, const Scene& scene, const Viewport& viewport, float lineWidthScale) {
    const QRectF bounds(-4, -4, viewport.width() + 8, viewport.height() + 8);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& collection : scene.collections) {
        painter.setOpacity(collection->opacityAt(lineWidthScale));
        if (collection->solid && collection->shape == Shape::Lines)
            continue; // the faces bring their edges, and hide those behind them
        if (collection->solid)
            paintFaces(painter, *collection, viewport);
        else if (collection->shape == Shape::Lines)
            paintLines(painter, *collection, viewport, bounds, collection->sizeAt(lineWidthScale));
        else
            paintFilled(painter, *collection, viewport, bounds, collection->sizeAt(lineWidthScale));
    }
    painter.restore();
}

void paintHighlight(QPainter& painter, const Frame& frame, const Scene& highlight, bool dim) {
    const Scene projected = frame.projection.apply(highlight);
    if (dim && !projected.collections.empty())
        painter.fillRect(QRectF({}, frame.size), toQColor(frame.options.background.withOpacity(0.72)));
    paintScene(painter, projected, frame.viewport());
}

} // namespace tracklens::gui
