#pragma once

#include <QMainWindow>
#include <QMenuBar>
#include <QToolButton>

#include <functional>
#include <map>

namespace tracklens::gui {

/// A place in the menus, and for some also in the toolbar. They are listed in the order of the menus.
enum class Group : std::uint8_t {
    Open,
    Save,
    Presets,
    Exchange,
    Export,
    Events,
    Quit,
    Undo,
    Find,
    Work,
    Workspaces,
    Views,
    Stages,
    Cameras,
    Layout,
    Truth,
    Playback,
    Masks,
    Debug,
    Lessons,
    Generate,
    Teaching,
    Help,
};

struct ActionSpec {
    QString id; ///< stays the same whatever the text and the place
    Group group;
    QString text;
    QKeySequence keys = {};
    QString icon = {};
    bool isForSelection = false; ///< it is also offered by a right click
};

/// The window's actions by id, and their places in the menu bar and the toolbar. A menu without entries is hidden.
class Actions {
public:
    explicit Actions(QMainWindow& window);

    QAction* add(const ActionSpec& spec, const std::function<void()>& act);
    /// A checkable one. `act` gets its new state when the user triggers it.
    QAction* addSwitch(const ActionSpec& spec, const std::function<void(bool)>& act = [](bool) {});
    QMenu* addMenu(const ActionSpec& spec);
    /// Null if no feature has added it.
    QAction* find(const QString& id) const;
    QList<QAction*> menus() const { return m_menuBar->actions(); }
    QMenu& menuOf(Group group) const { return *m_places.at(group).menu; }

    /// The menu of a right click: the actions for the selection, then `own`.
    void popUp(const QPoint& onScreen, const QList<QAction*>& own = {}) const;

    QToolButton* addButton(Group group, QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly);
    void addToToolBar(Group group, QWidget* widget);
    /// At the right end of the menu bar.
    void setCorner(QWidget* widget) { m_menuBar->setCornerWidget(widget); }
    QToolBar& toolBar() const { return *m_toolBar; }

private:
    /// A group's entries go before its ends, which are separators.
    struct Place {
        QMenu* menu = nullptr;
        QAction* menuEnd = nullptr;
        QAction* barEnd = nullptr;
    };

    void place(const ActionSpec& spec, QAction* action);

    QMenuBar* m_menuBar;
    QToolBar* m_toolBar;
    std::map<Group, Place> m_places;
    std::map<QString, QAction*> m_actions;
    std::multimap<Group, QAction*> m_forSelection;
};

} // namespace tracklens::gui
