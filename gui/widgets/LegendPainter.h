#pragma once

#include "render/Palette.h"

#include <QRectF>

class QFontMetricsF;
class QPainter;

namespace tracklens::gui {

double columnWidthOf(const Legend& legend, const QFontMetricsF& metrics);

/// In the top right corner of `room`, in as many columns as it needs, with long words elided.
/// Returns what it took; nothing if it does not fit.
QRectF paintLegend(QPainter& painter, const QRectF& room, const Legend& legend, const Palette& palette,
                   double leastWidth);

/// A vertex's rank, in a disc of its colour.
void paintRank(QPainter& painter, const QRectF& box, const QString& rank, Rgba colour, const Palette& palette);

} // namespace tracklens::gui
