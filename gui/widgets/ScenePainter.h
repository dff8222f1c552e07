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
void paintScene(QPainter& painter, const Scene& scene, const Viewport& viewport, float roominess = 1);

/// Dims the frame and draws `highlight`, which is not yet projected, above it. Does nothing if that is empty.
void paintHighlight(QPainter& painter, const Frame& frame, const Scene& highlight, bool dim = true);

struct Annotations {
    bool axes = true; ///< with the scale bar
    bool legends = true;
    bool leading = true; ///< this view is the one that carries what concerns all views
};

/// The view's name, labels, legends, notes, axes and scale bar.
void paintAnnotations(QPainter& painter, const Frame& frame, const Palette& palette, const Annotations& annotations);

QString viewTitle(ViewKind view);

} // namespace tracklens::gui
