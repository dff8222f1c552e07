#pragma once

#include "engine/io/cmssw/CmsswFile.h"

namespace tracklens {

class MainWindow;

/// Each asks for a file, and afterwards lists whatever has no counterpart. An import is one step of undo.
void chooseCmsswImport(MainWindow& window);
void chooseCmsswExport(MainWindow& window, CmsswRelease release);

} // namespace tracklens
