#pragma once

#include "engine/analysis/fits/FitAnatomy.h"
#include "gui/model/ViewState.h"
#include "render/Camera.h"

#include <QRectF>
#include <QStringList>

class QPainter;

namespace tracklens::gui {

struct Theme;

struct FitPicture {
    FitAnatomy anatomy;
    QString name;       ///< of the track
    QStringList layers; ///< of each fitted hit
    FitPage page = FitPage::Riemann;
    Camera camera;
    double reach = 0; ///< see riemannScene()
};

/// Both need a valid anatomy.
QString fitSentence(const FitPicture& picture);
void paintFitPicture(QPainter& painter, const QRectF& bounds, const FitPicture& picture, const Theme& theme);

} // namespace tracklens::gui
