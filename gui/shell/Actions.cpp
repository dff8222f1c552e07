#include "gui/shell/Actions.h"

#include "engine/model/Error.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QToolBar>

namespace tracklens::gui {

Actions::Actions(QMainWindow& window) : m_menuBar(window.menuBar()), m_toolBar(window.addToolBar("Toolbar")) {
    using enum Group;
    const std::map<Group, QString> titles{{Open, "&File"},      {Undo, "&Edit"},   {Workspaces, "&View"},
                                          {Truth, "&Analysis"}, {Masks, "&Debug"}, {Lessons, "&Learn"},
                                          {Help, "&Help"}};
    QMenu* menu = nullptr;
    for (auto group = Open; group <= Help; group = static_cast<Group>(static_cast<int>(group) + 1)) {
        if (titles.contains(group)) {
            menu = m_menuBar->addMenu(titles.at(group));
            menu->setObjectName(titles.at(group).mid(1).toLower() + " menu");
            menu->menuAction()->setVisible(false);
            window.addAction(menu->menuAction()); // its keys then work while the menu bar is hidden
        }
        m_places[group] = {menu, menu->addSeparator()};
        m_places[group].menuEnd->setVisible(group != Presets && group != Find && group != Generate);
    }
    m_toolBar->setObjectName("toolbar");
    m_toolBar->setMovable(false);
    m_toolBar->setIconSize({16, 16});
    for (const Group group : {Open, Generate, Save, Export, Events, Undo, Views, Cameras, Truth, Playback}) {
        m_places[group].barEnd = m_toolBar->addSeparator();
        m_places[group].barEnd->setVisible(group >= Export && group <= Cameras);
    }
}

void Actions::place(const ActionSpec& spec, QAction* action) {
    if (!m_actions.emplace(spec.id, action).second)
        throw Error("two actions have the id " + spec.id.toStdString());
    if (spec.isForSelection)
        m_forSelection.emplace(spec.group, action);
    const Place& place = m_places.at(spec.group);
    place.menu->removeAction(action);
    place.menu->insertAction(place.menuEnd, action);
    place.menu->menuAction()->setVisible(true);
    const QString plain = plainName(spec.text);
    action->setObjectName(plain);
    action->setIconText(plain);
    if (!spec.icon.isEmpty())
        action->setIcon(themedIcon(spec.icon));
    if (!spec.keys.isEmpty())
        action->setToolTip(plain + " (" + spec.keys.toString(QKeySequence::NativeText) + ")");
}

QAction* Actions::add(const ActionSpec& spec, const std::function<void()>& act) {
    QAction* action = addNamedAction(menuOf(spec.group), spec.text, spec.keys, act);
    place(spec, action);
    return action;
}

QAction* Actions::addSwitch(const ActionSpec& spec, const std::function<void(bool)>& act) {
    QAction* action = add(spec, [] {});
    action->setCheckable(true);
    QObject::connect(action, &QAction::triggered, action, act);
    return action;
}

QMenu* Actions::addMenu(const ActionSpec& spec) {
    QMenu* menu = menuOf(spec.group).addMenu(spec.text);
    place(spec, menu->menuAction());
    return menu;
}

QAction* Actions::find(const QString& id) const {
    return m_actions.contains(id) ? m_actions.at(id) : nullptr;
}

void Actions::popUp(const QPoint& onScreen, const QList<QAction*>& own) const {
    auto* menu = new QMenu(m_menuBar->window());
    menu->setObjectName("selection menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (std::optional<Group> last; const auto& [group, action] : m_forSelection) {
        if (std::exchange(last, group) != group)
            menu->addSeparator();
        menu->addAction(action);
    }
    if (!own.isEmpty()) {
        menu->addSeparator();
        menu->addActions(own);
    }
    menu->popup(onScreen);
}

QToolButton* Actions::addButton(Group group, QAction* action, Qt::ToolButtonStyle style) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setFocusPolicy(Qt::TabFocus);
    button->setPopupMode(QToolButton::InstantPopup);
    addToToolBar(group, button);
    return button;
}

void Actions::addToToolBar(Group group, QWidget* widget) {
    m_toolBar->insertWidget(m_places.at(group).barEnd, widget);
}

} // namespace tracklens::gui
