#pragma once

#include "gui/files/Export.h"

#include <optional>

namespace tracklens {

/// Asks what to export; the request's file is a suggested name. Nothing if the user cancels.
std::optional<ExportRequest> askWhatToExport(MainWindow& window);

/// Saves the event's detector, to be edited and passed with --detector.
void chooseDetectorFile(MainWindow& window);

/// Lists the mouse's gestures and every shortcut of the window's menus.
void showHelpSheet(MainWindow& window);

} // namespace tracklens
