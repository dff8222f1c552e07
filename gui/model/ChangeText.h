#pragma once

#include "engine/config/ParameterTable.h"

#include <QString>

namespace tracklens::gui {

/// One difference between two sets of cuts, as a list shows it.
struct ChangeLine {
    const ParameterSpec* spec = nullptr;
    QString key;   ///< such as "z0Cut" or "phiCuts[3]"; it can be asked for with AppState::parameterWanted
    QString title; ///< in plain words, with the layers
    QString text;  ///< it begins with the key
};

/// A list in which many elements differ gets one line, and so does the selector.
std::vector<ChangeLine> changeLines(const Parameters& before, const Parameters& after, const Detector& detector);

/// Whether the numbers that training wrote differ.
bool hasOtherSelector(const Parameters& a, const Parameters& b);

/// What the selector was trained on, in a few words; empty if there is none.
QString selectorText(const Parameters& parameters);

} // namespace tracklens::gui
