#pragma once

// The window's words for conditions and findings.

#include "gui/model/AppState.h"

namespace tracklens::gui {

/// Such as "measured", and a sentence on what that means.
QString sourceText(Source source, const AppState& state);
QString sourceHelp(Source source, const AppState& state);

/// Such as "mm".
QString unitText(double cmPerUnit);

/// Such as "The field does not fit the truth".
QString findingTitle(FindingKind kind);

/// For a button, such as "Use 3 T".
QString mendText(const Mend& mend);

} // namespace tracklens::gui
