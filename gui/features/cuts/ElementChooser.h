#pragma once

#include "gui/model/ElementState.h"

class QWidget;

namespace tracklens::gui {

/// Chooses the layer pair, or the layer, whose cuts stand below it, and ties its mirror to it. Its parts are named
/// "chosen pair", "pair tied" and "pair matrix", or the same with "layer".
QWidget* makeElementChooser(ElementState& elements, ParameterShape shape, const std::function<void()>& showMatrix);

} // namespace tracklens::gui
