#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// The import and export of cuts, and the choice of the release.
void addCmsswMenu(Model& model, Shell& shell);

} // namespace tracklens::gui
