#pragma once

#include <QList>

#include <functional>

class QAction;
class QKeySequence;
class QMenu;
class QObject;
class QString;

namespace tracklens {

class MainWindow;

/// The parts of the menus that the window goes on to use.
struct Menus {
    QList<QAction*> presetActions;
    QMenu* panels = nullptr;
};

/// Its object name is its text, without "&" or "…". `act` is called only while `context` lives.
QAction* addNamedAction(QMenu& menu, const QString& text, const QKeySequence& keys, const QObject& context,
                        const std::function<void()>& act);

/// A checkable action, named likewise, for the caller to connect.
QAction* addNamedSwitch(QMenu& menu, const QString& text, const QKeySequence& keys);

/// Fills the menu bar and the toolbar with named actions.
Menus addMenus(MainWindow& window);

} // namespace tracklens
