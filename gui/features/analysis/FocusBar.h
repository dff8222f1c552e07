#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// Says which filter narrows the tabs, for as long as one does. Its parts are named "focus text", "focus causes",
/// "focus rows" and "focus clear".
QWidget* makeFocusBar(Model& model, Panels& panels);

} // namespace tracklens::gui
