#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// Those of every window: stepping through events, undo, the views and their cameras, and help.
void addStandardActions(Model& model, Shell& shell);

/// Lists the mouse's gestures and every shortcut of the menus.
void showHelpSheet(Shell& shell);
void showAboutBox(const AppState& state, Shell& shell);

} // namespace tracklens::gui
