#include "gui/Menus.h"

#include "engine/io/Samples.h"
#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/cuts/CutsPanel.h"
#include "gui/files/Dialogs.h"
#include "gui/panels/AboutBox.h"
#include "gui/style/Theme.h"
#include "gui/style/Widgets.h"
#include "gui/tuning/CmsswActions.h"
#include "gui/views/ViewArea.h"

#include <QComboBox>
#include <QMenuBar>
#include <QSettings>
#include <QTabWidget>
#include <QToolBar>

namespace tracklens {
namespace {

class MenuBuilder {
public:
    explicit MenuBuilder(MainWindow& window) : m_window(window), m_bar(window.toolBar()) {
        m_bar.setObjectName("toolbar");
        m_bar.setMovable(false);
        m_bar.setIconSize({16, 16});
    }

    Menus build() {
        addFileMenu();
        addEditMenu();
        addViewMenu();
        addHelpMenu();
        return m_menus;
    }

private:
    QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, const QString& icon,
                 const std::function<void(MainWindow&)>& act) {
        QAction* action = addNamedAction(*menu, text, keys, m_window, [&window = m_window, act] { act(window); });
        const QString plain = action->objectName();
        action->setIconText(plain);
        action->setToolTip(plain + (keys.isEmpty() ? "" : " (" + keys.toString(QKeySequence::NativeText) + ")"));
        if (!icon.isEmpty())
            action->setIcon(themedIcon(icon));
        return action;
    }

    /// Calls `update` now, and whenever the signal comes.
    template <class Sender, class Signal>
    void keep(Sender& sender, Signal signal, const std::function<void(MainWindow&)>& update) {
        QObject::connect(&sender, signal, &m_window, [&window = m_window, update] { update(window); });
        update(m_window);
    }

    QAction* needingEvent(QAction* action) {
        keep(m_window.state(), &AppState::snapshotChanged,
             [action](MainWindow& window) { action->setEnabled(window.state().snapshot().event != nullptr); });
        return action;
    }

    QToolButton* addButton(QAction* action, Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(style);
        button->setFocusPolicy(Qt::TabFocus);
        m_bar.addWidget(button);
        return button;
    }

    void addFileMenu() {
        QMenu* menu = m_window.menuBar()->addMenu("&File");
        addButton(add(menu, "&Open…", QKeySequence::Open, "open", [](MainWindow& w) { w.files().chooseFiles(); }),
                  Qt::ToolButtonTextBesideIcon);
        add(menu, "Open a &folder…", {"Ctrl+Shift+O"}, {}, [](MainWindow& w) { w.files().chooseFolder(); });
        add(menu, "Open the sa&mples", {}, {}, [](MainWindow& w) {
            try {
                w.files().open({sampleFolder()});
            } catch (const Error& error) {
                emit w.state().failed(toQString(error.what()));
            }
        });
        QMenu* recent = menu->addMenu("Open &recent");
        recent->setObjectName("recent files");
        keep(*recent, &QMenu::aboutToShow, [recent](MainWindow& w) { w.files().fillRecentMenu(*recent); });
        menu->addSeparator();
        addButton(needingEvent(add(menu, "&Save the session", QKeySequence::Save, "save",
                                   [](MainWindow& w) { w.files().saveSession(); })));
        needingEvent(
            add(menu, "Save the session &as…", {"Ctrl+Shift+S"}, {}, [](MainWindow& w) { w.files().saveSessionAs(); }));
        menu->addSeparator();
        m_menus.presetActions = {needingEvent(add(menu, "&Load a preset…", {"Ctrl+Shift+P"}, "open",
                                                  [](MainWindow& w) { w.files().choosePreset(); })),
                                 needingEvent(add(menu, "Save the cuts as a &preset…", {"Ctrl+P"}, "save",
                                                  [](MainWindow& w) { w.files().savePresetAs(); }))};
        needingEvent(add(menu, "Save the &detector…", {}, {}, chooseDetectorFile));
        QMenu* cmssw = menu->addMenu("&CMSSW");
        needingEvent(add(cmssw, "&Import cuts…", {}, {}, chooseCmsswImport));
        cmssw->addSeparator();
        for (const CmsswRelease release : cmsswReleases)
            needingEvent(add(cmssw, QString::fromStdString("Export for CMSSW " + cmsswReleaseText(release) + "…"), {},
                             {}, [release](MainWindow& w) { chooseCmsswExport(w, release); }));
        menu->addSeparator();
        addButton(
            needingEvent(add(menu, "&Export…", {"Ctrl+E"}, "export", [](MainWindow& w) { w.files().chooseExport(); })));
        add(menu, "Save a picture of the &window…", {}, {}, [](MainWindow& w) { w.files().chooseScreenshot(); });
        menu->addSeparator();
        addEventControls(menu);
        menu->addSeparator();
        add(menu, "&Quit", {"Ctrl+Q"}, {}, [](MainWindow& w) { w.close(); });
    }

    void addEventControls(QMenu* menu) {
        QAction* previous =
            add(menu, "Pre&vious event", {"Alt+Left"}, "previous", [](MainWindow& w) { w.state().stepEvent(-1); });
        QAction* next = add(menu, "&Next event", {"Alt+Right"}, "next", [](MainWindow& w) { w.state().stepEvent(1); });
        auto* list = new QComboBox;
        list->setObjectName("events");
        list->setAccessibleName("Event");
        list->setMinimumContentsLength(14);
        list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        list->setFocusPolicy(Qt::TabFocus);
        QObject::connect(list, &QComboBox::activated, &m_window.state(), &AppState::showEvent);
        QLabel* position = makeLabel({}, "muted");
        position->setObjectName("event position");
        m_bar.addSeparator();
        addButton(previous);
        m_bar.addWidget(list);
        addButton(next);
        m_bar.addWidget(position);
        keep(m_window.state(), &AppState::eventChanged, [=](MainWindow& w) {
            QStringList names;
            for (const EventSource& source : w.state().sources())
                names << toQString(source.name);
            const int index = w.state().eventIndex();
            list->clear();
            list->addItems(names);
            list->setCurrentIndex(index);
            list->setToolTip(index < 0 ? "" : plainToolTip(toQString(w.state().sources()[index].hits.displayName())));
            position->setText(index < 0 ? "" : QString("%1 of %2").arg(index + 1).arg(names.size()));
            previous->setEnabled(index > 0);
            next->setEnabled(index + 1 < names.size());
        });
        // After a file was refused, the list names the event that is still shown.
        QObject::connect(&m_window.state(), &AppState::activityChanged, list, [list, &state = m_window.state()] {
            if (state.activity() != Activity::Loading)
                list->setCurrentIndex(state.eventIndex());
        });
    }

    void addEditMenu() {
        QMenu* menu = m_window.menuBar()->addMenu("&Edit");
        QAction* undo =
            add(menu, "&Undo", QKeySequence::Undo, "undo", [](MainWindow& w) { w.state().undoStack().undo(); });
        QAction* redo =
            add(menu, "&Redo", {"Ctrl+Shift+Z"}, "redo", [](MainWindow& w) { w.state().undoStack().redo(); });
        redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
        keep(m_window.state().undoStack(), &QUndoStack::indexChanged, [=](MainWindow& w) {
            const QUndoStack& stack = w.state().undoStack();
            undo->setEnabled(stack.canUndo());
            redo->setEnabled(stack.canRedo());
            undo->setText("&Undo " + stack.undoText());
            redo->setText("&Redo " + stack.redoText());
        });
        m_bar.addSeparator();
        addButton(undo);
        addButton(redo);
        menu->addSeparator();
        add(menu, "&Find a cut", QKeySequence::Find, "search", [](MainWindow& w) {
            w.cuts().parentWidget()->show();
            w.cuts().parentWidget()->raise();
            w.cuts().focusSearch();
        });
        needingEvent(add(menu, "Run &again", {"F5"}, {}, [](MainWindow& w) { w.state().reconstruct(); }));
        add(menu, "&Cancel, or clear the selection", {"Esc"}, {}, [](MainWindow& w) {
            if (w.state().isBusy())
                w.state().cancel();
            else
                w.state().select({});
        });
    }

    void addViewMenu() {
        QMenu* menu = m_window.menuBar()->addMenu("&View");
        m_bar.addSeparator();
        for (const ViewKind kind : allViews) {
            QAction* action =
                add(menu, viewTitle(kind), QString("Ctrl+%1").arg(static_cast<int>(kind) + 1), {},
                    [kind](MainWindow& w) { w.views().setShownViews(w.views().shownViews() ^ bit(kind)); });
            action->setCheckable(true);
            keep(m_window.views(), &ViewArea::shownViewsChanged,
                 [=](MainWindow& w) { action->setChecked(w.views().shownViews() & bit(kind)); });
            addButton(action, Qt::ToolButtonTextOnly)->setMinimumWidth(36);
        }
        menu->addSeparator();
        m_bar.addSeparator();
        addCameraActions(menu);
        menu->addSeparator();

        m_menus.panels = menu->addMenu("&Panels");
        QAction* tabs = add(m_menus.panels, "Tables", {"Ctrl+T"}, {},
                            [](MainWindow& w) { w.tabs().setVisible(w.tabs().isHidden()); });
        tabs->setCheckable(true);
        QObject::connect(m_menus.panels, &QMenu::aboutToShow, tabs,
                         [tabs, &window = m_window] { tabs->setChecked(!window.tabs().isHidden()); });
        add(menu, "Reset the la&yout", {}, {}, [](MainWindow& w) { w.resetLayout(); });
        QAction* light = add(menu, "&Light theme", {"Ctrl+D"}, {}, [](MainWindow& w) {
            const bool dark = &Theme::current() != &Theme::dark();
            w.setDarkTheme(dark);
            QSettings().setValue("theme", dark ? "dark" : "light");
        });
        light->setCheckable(true);
        keep(m_window.scene(), &SceneState::optionsChanged,
             [light](MainWindow&) { light->setChecked(&Theme::current() == &Theme::light()); });
    }

    void addCameraActions(QMenu* menu) {
        addButton(add(menu, "&Reset the cameras", {"Ctrl+0"}, "home", [](MainWindow& w) { w.views().resetCameras(); }));
        QMenu* presets = menu->addMenu(themedIcon("camera"), "3D &camera");
        const std::array names{"Overview", "From the side", "From the top", "Along the beam"};
        for (int preset = 0; preset < std::ssize(names); ++preset)
            add(presets, names[preset], QString("Alt+%1").arg(preset + 1), {},
                [preset](MainWindow& w) { w.views().setCameraPreset(static_cast<CameraPreset>(preset)); });
        addButton(presets->menuAction())->setPopupMode(QToolButton::InstantPopup);

        QAction* zoom = add(menu, "&Zoom to the selection", {"Z"}, "zoom-selection",
                            [](MainWindow& w) { w.views().zoomToSelection(); });
        QAction* isolate = add(menu, "&Isolate the selection", {"I"}, "isolate", [](MainWindow& w) {
            w.scene().change([](SceneOptions& options) { options.isolate = !options.isolate; });
        });
        isolate->setCheckable(true);
        const auto update = [=](MainWindow& w) {
            const bool any = !w.state().selection().objects.empty();
            zoom->setEnabled(any);
            isolate->setEnabled(any || w.scene().options().isolate);
            isolate->setChecked(w.scene().options().isolate);
        };
        keep(m_window.state(), &AppState::selectionChanged, update);
        keep(m_window.scene(), &SceneState::optionsChanged, update);
        addButton(zoom);
        addButton(isolate);
    }

    void addHelpMenu() {
        QMenu* menu = m_window.menuBar()->addMenu("&Help");
        add(menu, "&Mouse and keys", {"F1"}, {}, showHelpSheet);
        add(menu, "&About TrackLens", {}, {}, showAboutBox);
    }

    MainWindow& m_window;
    QToolBar& m_bar;
    Menus m_menus;
};

} // namespace

QAction* addNamedAction(QMenu& menu, const QString& text, const QKeySequence& keys, const QObject& context,
                        const std::function<void()>& act) {
    QAction* action = menu.addAction(text, keys, &context, act);
    action->setObjectName(QString(text).remove(u'&').remove(u'…'));
    return action;
}

QAction* addNamedSwitch(QMenu& menu, const QString& text, const QKeySequence& keys) {
    QAction* action = addNamedAction(menu, text, keys, menu, [] {});
    action->setCheckable(true);
    return action;
}

Menus addMenus(MainWindow& window) {
    return MenuBuilder(window).build();
}

} // namespace tracklens
