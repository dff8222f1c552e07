#pragma once

#include "gui/model/AnalysisState.h"

class QWidget;

namespace tracklens::gui {

/// The editors of the truth selection, for a pop-up. Each is named after its member, such as "truth minPt".
QWidget* makeSelectionForm(AnalysisState& analysis);

} // namespace tracklens::gui
