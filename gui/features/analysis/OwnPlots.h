#pragma once

// The plots that the user adds. Each is kept as a session stores it: with the keys "table", "column" and "shows".

#include "engine/analysis/plots/TablePlots.h"

#include <QJsonObject>

#include <functional>

class QMenu;

namespace tracklens::gui {

/// Nothing if it names what does not exist.
std::optional<PlotSpec> ownPlot(const QJsonValue& stored);

/// Adds a submenu of columns for each kind of plot. `add` gets the plot that is chosen.
void addOwnPlotMenus(QMenu& menu, const std::function<void(const QJsonObject&)>& add);

} // namespace tracklens::gui
