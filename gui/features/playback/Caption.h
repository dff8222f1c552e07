#pragma once

// The words and the timeline of a step, painted alike in the window and in exported pictures.

#include "engine/analysis/playback/Playback.h"

#include <QRectF>

class QPainter;

namespace tracklens::gui {

struct Theme;

/// In the painter's font, made smaller if the sentence would not fit.
void paintCaption(QPainter& painter, const QRectF& bounds, const QString& title, const QString& sentence,
                  const Theme& theme);

/// Each chapter gets the same width, which its steps share.
void paintTimeline(QPainter& painter, const QRectF& bounds, const Playback& playback, int position, const Theme& theme);

/// The step at a fraction of the timeline's width.
int stepOnTimeline(const Playback& playback, double fraction);

} // namespace tracklens::gui
