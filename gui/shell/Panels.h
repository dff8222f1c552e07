#pragma once

#include "gui/model/Model.h"
#include "gui/shell/Actions.h"
#include "gui/shell/Spotlight.h"
#include "gui/widgets/TablePanel.h"
#include "gui/widgets/ViewArea.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QSplitter>
#include <QTabWidget>

namespace tracklens::gui {

struct DockSpec {
    QString id; ///< in lower case; sessions and lessons name the dock by it
    QString title;
    QString subtitle;
    Qt::DockWidgetArea area;
    bool isForDisplay = false; ///< in Analysis it makes room for the small view
    int lines = 0;             ///< its height, if it is not to take all that is left
    QString beside = {};       ///< if set, it is closed at first, and opens as a tab beside that dock
};

/// The window's docks, tabs and slots by id, around the views. Sessions keep their layout.
class Panels : public QObject {
public:
    Panels(Model& model, QMainWindow& window, Actions& actions);

    ViewArea& views() const { return *m_views; }

    /// `button` goes into the title bar.
    void addDock(const DockSpec& spec, QWidget* content, QWidget* button = nullptr);
    void showDock(const QString& id);
    /// For a lesson. These and the tabs stay in a presentation too, except the dock of the control in question.
    void showOnlyDocks(const QStringList& ids);
    /// Gives the docks the width that suits the font.
    void fitDocks();

    /// Below the views. A tab's id is its widget's object name. A tall one takes more room when it is clicked.
    void addTab(QWidget* page, const QString& title, bool isTall = false);
    /// In Analysis this tab stands above the others, where the views were.
    void setLeadingTab(QWidget* page);
    const std::vector<TablePanel*>& tables() const { return m_tables; }
    QTabWidget& tabs() const { return *m_tabs; }
    QStringList tabIds() const;
    /// Brings the tabs back if they are hidden. If they have less than `share` of the height, they get it.
    void showTab(const QString& id, double share = 0);
    bool isTabShown(const QString& id) const;
    void setTabsShare(double share);

    /// Lets other features put widgets into `host`, at its present end. The shell's own slots are "window.top",
    /// "views.above", "views.below" and "status".
    void addSlot(const QString& id, QBoxLayout& host);
    /// It goes before those that are there. If no feature has added the slot, the widget is never seen.
    void addToSlot(const QString& id, QWidget* widget);

    Spotlight& spotlight() const { return *m_spotlight; }
    /// Leaves only the views, the slot "window.top" and the spotlight.
    void setBare(bool bare);
    bool isBare() const { return m_normalLayout.has_value(); }

    void resetLayout();

private:
    void store(Session& session) const;
    void restore(const Session& session);
    void addTables(Model& model);
    void selectTab(const QString& id);
    void followWorkspace();
    /// Lets `change` act on the window as it is without a presentation.
    void arrange(const std::function<void()>& change);
    void placeDocks();
    QDockWidget* dock(const QString& id) const;

    ViewState& m_viewState;
    SceneState& m_scene;
    QMainWindow& m_window;
    Actions& m_actions;
    QMenu& m_panelsMenu;
    ViewArea* m_views;
    QTabWidget* m_tabs;
    QSplitter* m_splitter;
    QWidget* m_leadingTab = nullptr;
    std::pair<int, QString> m_leadingPlace; ///< among the tabs, with its title
    QWidget* m_hiddenParent;
    QWidget* m_strip;
    Spotlight* m_spotlight = new Spotlight;
    QDockWidget* m_smallView;
    std::optional<QByteArray> m_normalLayout; ///< while it is bare, the state of the docks and the toolbar
    std::optional<QStringList> m_lessonDocks; ///< see showOnlyDocks()
    std::vector<QSplitter*> m_splitters;
    std::vector<std::pair<DockSpec, QDockWidget*>> m_docks;
    std::vector<TablePanel*> m_tables;
    std::map<QString, QBoxLayout*> m_slots;
};

} // namespace tracklens::gui
