#pragma once

#include <QList>

class QAction;
class QMenu;

namespace tracklens {

class MainWindow;

/// The parts of the menus that the window goes on to use.
struct Menus {
    QList<QAction*> presetActions;
    QMenu* panels = nullptr;
};

/// Fills the menu bar and the toolbar. Each action's object name is its text, without "&" or "…".
Menus addMenus(MainWindow& window);

} // namespace tracklens
