#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// A PDF of slides about all the events, whose tables must be complete. Throws Error.
std::string formatReport(Model& model, Panels& panels);

} // namespace tracklens::gui
