#pragma once

#include "gui/model/Model.h"

#include <QWidget>

namespace tracklens::gui {

/// Chooses between this event and all, and shows how far those are, with a button to stop. Its parts are named
/// "NAME scope", "NAME progress" and "NAME stop".
QWidget* makeScopeBox(const QString& name, Model& model);

} // namespace tracklens::gui
