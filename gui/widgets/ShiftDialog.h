#pragma once

#include "gui/model/AppState.h"

class QWidget;

namespace tracklens::gui {

/// Asks by how much to move a layer, beginning with this one, and does so as one step of undo.
void askToShiftLayer(AppState& state, QWidget* parent, Index layer = 0);

} // namespace tracklens::gui
