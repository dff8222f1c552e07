#pragma once

#include "gui/widgets/ScenePainter.h"

#include <QStringList>

namespace tracklens::gui {

struct Annotations {
    bool axes = true; ///< with the scale bar
    bool legends = true;
    bool leading = true;      ///< this view is the one that carries what concerns all views
    bool isOnScreen = true;   ///< else it has neither the view's name nor a link
    QStringList caption = {}; ///< the first line is its heading; it takes the place of the notes
};

/// Where the words over a view went.
struct AnnotationLayout {
    std::vector<QRectF> boxes;       ///< of all words; none overlaps another, or the edge of the view
    std::vector<std::string> labels; ///< those that found a place
    QRectF showAll;                  ///< the link after what is left out
    QRectF stretch;                  ///< the link in r–z between true scale and a stretched r
};

/// The view's name, labels, legends, notes, axes and scale bar; with those of `highlight`, which is not yet projected.
AnnotationLayout paintAnnotations(QPainter& painter, const Frame& frame, const Palette& palette,
                                  const Annotations& annotations, const Scene& highlight = {});

QString viewTitle(ViewKind view);

} // namespace tracklens::gui
