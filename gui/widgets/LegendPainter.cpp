#include "gui/widgets/LegendPainter.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QPainter>

namespace tracklens::gui {
namespace {

constexpr double padding = 4;
/// Widths, in heights of a line. A narrower column would say nothing.
constexpr double leastColumnLines = 6;
constexpr double mostTitleLines = 13;

void paintGlyph(QPainter& painter, const QRectF& box, const Legend::Entry& entry, const Palette& palette) {
    const QColor colour = toQColor(entry.colour);
    const QPointF left(box.left(), box.center().y());
    const QPointF right(box.right(), box.center().y());
    if (entry.glyph == Glyph::Rank) {
        const double side = box.height() - 1;
        return paintRank(painter, {box.center() - QPointF(side, side) / 2, QSizeF(side, side)}, "0", entry.colour,
                         palette);
    }
    const double width = box.height() / (entry.glyph == Glyph::Line ? 6 : 11);
    painter.setPen(QPen(colour, width, entry.glyph == Glyph::Dashes ? Qt::DotLine : Qt::SolidLine, Qt::FlatCap));
    if (entry.glyph != Glyph::Dot)
        painter.drawLine(left, right);
    if (entry.second) {
        painter.setPen(QPen(toQColor(*entry.second), width, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(box.center(), right);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const double radius = box.height() / 7;
    if (entry.glyph == Glyph::Dot)
        painter.drawEllipse(box.center(), 1.2 * radius, 1.2 * radius);
    for (const QPointF& end : entry.glyph == Glyph::Cell ? QList{left, right} : QList<QPointF>())
        painter.drawEllipse(end, radius, radius);
}

void paintRamp(QPainter& painter, const QRectF& box, const Legend& legend, double line) {
    QLinearGradient gradient(box.topLeft(), box.topRight());
    const std::size_t last = legend.entries.size() - 1;
    for (std::size_t stop = 0; stop <= last; ++stop) {
        gradient.setColorAt(static_cast<double>(stop) / static_cast<double>(last),
                            toQColor(legend.entries[stop].colour));
        const Qt::Alignment side = stop == 0 ? Qt::AlignLeft : stop == last ? Qt::AlignRight : Qt::AlignHCenter;
        painter.drawText(box, static_cast<int>(side | Qt::AlignBottom), toQString(legend.entries[stop].text));
    }
    painter.fillRect(QRectF(box.left(), box.top() + 0.3 * line, box.width(), 0.55 * line), gradient);
}

} // namespace

double columnWidthOf(const Legend& legend, const QFontMetricsF& metrics) {
    const double line = std::ceil(metrics.height());
    double width = legend.continuous ? 8 * line : 0;
    for (const Legend::Entry& entry : legend.entries)
        width = std::max(width, metrics.horizontalAdvance(toQString(entry.text)) + 1.7 * line);
    return width;
}

QRectF paintLegend(QPainter& painter, const QRectF& room, const Legend& legend, const Palette& palette,
                   double leastWidth) {
    const QFontMetricsF metrics(painter.font(), painter.device());
    const double line = std::ceil(metrics.height());
    const double heading = legend.title.empty() ? 0 : line;
    const int count = legend.continuous ? 2 : static_cast<int>(legend.entries.size());
    const int rows = std::min(count, static_cast<int>((room.height() - heading - padding) / line));
    if (rows < (legend.continuous ? 2 : 1))
        return {};
    const int columns = (count + rows - 1) / rows;
    const double widest = room.width() - 2 * padding;
    const double wanted = columnWidthOf(legend, metrics);
    const double column = std::min(wanted, widest / columns);
    if (column < std::min(wanted, leastColumnLines * line))
        return {};
    const QString title =
        metrics.elidedText(toQString(legend.title), Qt::ElideMiddle, std::min(widest, mostTitleLines * line));
    const double width =
        std::max({column * columns, metrics.horizontalAdvance(title), std::min(leastWidth, widest)}) + 2 * padding;
    const QRectF box(room.right() - width, room.top(), width, heading + rows * line + padding);
    painter.setPen(Qt::NoPen);
    painter.setBrush(toQColor(palette.background.withOpacity(0.85)));
    painter.drawRoundedRect(box, 4, 4);
    const QRectF inside = box.adjusted(padding, padding / 2, -padding, -padding / 2);
    painter.setPen(toQColor(palette.faint));
    painter.drawText(inside, Qt::AlignTop, title);
    painter.setPen(toQColor(palette.text));
    if (legend.continuous)
        paintRamp(painter, inside.adjusted(0, heading, 0, 0), legend, line);
    for (int i = 0; !legend.continuous && i < count; ++i) {
        const std::div_t place = std::div(i, rows);
        const QPointF at = inside.topLeft() + QPointF(column * place.quot, heading + line * place.rem);
        paintGlyph(painter, {at + QPointF(2, 0), QSizeF(line, line)}, legend.entries[i], palette);
        painter.setPen(toQColor(palette.text));
        painter.drawText(at + QPointF(1.55 * line, metrics.ascent()),
                         metrics.elidedText(toQString(legend.entries[i].text), Qt::ElideRight, column - 1.55 * line));
    }
    return box;
}

void paintRank(QPainter& painter, const QRectF& box, const QString& rank, Rgba colour, const Palette& palette) {
    painter.save();
    painter.setPen(QPen(toQColor(palette.background), 1));
    painter.setBrush(toQColor(colour));
    painter.drawRoundedRect(box, box.height() / 2, box.height() / 2);
    QFont bold = painter.font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(qGray(toQColor(colour).rgb()) > 120 ? Qt::black : Qt::white);
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, rank);
    painter.restore();
}

} // namespace tracklens::gui
