#pragma once

// Drawing with QPainter: over the pictures that VTK makes, and for vector files.

#include "gui/widgets/FrameRenderer.h"
#include "render/Palette.h"

#include <QPointF>

class QPainter;

namespace tracklens::gui {

inline QPointF toQPoint(ScreenPoint point) {
    return {point.x, point.y};
}

/// Draws every collection of a projected scene.
void paintScene(QPainter& painter, const Scene& scene, const Viewport& viewport, float lineWidthScale = 1);

/// Dims the frame and draws `highlight`, which is not yet projected, above it. Does nothing if that is empty.
void paintHighlight(QPainter& painter, const Frame& frame, const Scene& highlight, bool dim = true);

} // namespace tracklens::gui
