#include "gui/shell/Menus.h"

#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QMenu>
#include <QSettings>

namespace tracklens::gui {
namespace {

void addEventControls(AppState& state, Shell& shell) {
    Actions& actions = shell.actions();
    QAction* previous = actions.add({"event.previous", Group::Events, "Pre&vious event", {"Alt+Left"}, "previous"},
                                    [&] { state.stepEvent(-1); });
    QAction* next =
        actions.add({"event.next", Group::Events, "&Next event", {"Alt+Right"}, "next"}, [&] { state.stepEvent(1); });
    QComboBox* list = makeComboBox("events", "Event");
    list->setMinimumContentsLength(14);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->setFocusPolicy(Qt::TabFocus);
    QObject::connect(list, &QComboBox::activated, &state, &AppState::showEvent);
    QLabel* position = makeLabel({}, "muted");
    position->setObjectName("event position");
    actions.addButton(Group::Events, previous);
    actions.addToToolBar(Group::Events, list);
    actions.addButton(Group::Events, next);
    actions.addToToolBar(Group::Events, position);
    keepUpdated(state.events(), &EventState::changed, shell, [=, &events = state.events()] {
        QStringList names;
        for (const EventSource& source : events.sources())
            names << toQString(source.name);
        const int index = events.index();
        list->clear();
        list->addItems(names);
        list->setCurrentIndex(index);
        list->setToolTip(index < 0 ? "" : plainToolTip(toQString(events.sources()[index].hits.displayName())));
        position->setText(index < 0 ? "" : QString("%1 of %2").arg(index + 1).arg(names.size()));
        previous->setEnabled(index > 0);
        next->setEnabled(index + 1 < names.size());
    });
    // After a file was refused, the list names the event that is still shown.
    QObject::connect(&state, &AppState::activityChanged, &shell, [list, &state] {
        if (state.activity() != Activity::Loading)
            list->setCurrentIndex(state.events().index());
    });
}

void addEditActions(AppState& state, Shell& shell) {
    Actions& actions = shell.actions();
    QUndoStack& stack = state.cuts().undoStack();
    QAction* undo = actions.add({"edit.undo", Group::Undo, "&Undo", QKeySequence::Undo, "undo"}, [&] { stack.undo(); });
    QAction* redo = actions.add({"edit.redo", Group::Undo, "&Redo", {"Ctrl+Shift+Z"}, "redo"}, [&] { stack.redo(); });
    redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
    keepUpdated(stack, &QUndoStack::indexChanged, shell, [=, &stack] {
        undo->setEnabled(stack.canUndo());
        redo->setEnabled(stack.canRedo());
        undo->setText("&Undo " + stack.undoText());
        redo->setText("&Redo " + stack.redoText());
    });
    actions.addButton(Group::Undo, undo);
    actions.addButton(Group::Undo, redo);
    shell.needingEvent(actions.add({"run.again", Group::Work, "Run &again", {"F5"}}, [&] { state.run().start(); }));
    actions.add({"run.cancel", Group::Work, "&Cancel, or clear the selection", {"Esc"}}, [&] {
        if (state.isBusy())
            state.cancel();
        else if (state.selection().objects().empty() && shell.panels().isBare())
            actions.find("presentation")->trigger();
        else
            state.selection().set({});
    });
}

void addWorkspaceActions(ViewState& views, Shell& shell) {
    auto* corner = new QWidget;
    auto* line = new QHBoxLayout(corner);
    line->setContentsMargins(0, 1, 6, 0);
    line->setSpacing(2);
    for (const WorkspaceKind kind : {WorkspaceKind::Display, WorkspaceKind::Analysis}) {
        const bool isDisplay = kind == WorkspaceKind::Display;
        QAction* action = shell.actions().addSwitch(
            isDisplay ? ActionSpec{"workspace.display", Group::Workspaces, "&Display", {"F2"}, "camera"}
                      : ActionSpec{"workspace.analysis", Group::Workspaces, "&Analysis", {"F3"}, "histogram"},
            [&, kind](bool) { views.setWorkspace(shell.panels().isBare() ? WorkspaceKind::Display : kind); });
        action->setToolTip(isDisplay ? "Give the room to the views (F2)"
                                     : "Give the room to the tables and plots (F3)");
        keepUpdated(views, &ViewState::layoutChanged, shell,
                    [=, &views] { action->setChecked(views.workspace() == kind); });
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setProperty("role", "workspace");
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setFocusPolicy(Qt::TabFocus);
        line->addWidget(button);
    }
    shell.actions().setCorner(corner);
}

void addLayoutActions(Model& model, Shell& shell) {
    Actions& actions = shell.actions();
    ViewState& views = model.views;
    for (const ViewKind kind : allViews) {
        const auto slot = static_cast<std::size_t>(kind);
        QAction* action = actions.addSwitch(
            {"view." + toQString(viewNames[slot]), Group::Views, viewTitle(kind), QString("Ctrl+%1").arg(slot + 1)},
            [&views, kind](bool) { views.setShownViews(views.shownViews() ^ bit(kind)); });
        keepUpdated(views, &ViewState::layoutChanged, shell,
                    [=, &views] { action->setChecked(views.shownViews() & bit(kind)); });
        actions.addButton(Group::Views, action, Qt::ToolButtonTextOnly)->setMinimumWidth(36);
    }
    QAction* tabs = addNamedAction(*actions.find("view.panels")->menu(), "Tables", {"Ctrl+T"},
                                   [&] { views.setTabsShown(!views.areTabsShown()); });
    tabs->setCheckable(true);
    keepUpdated(views, &ViewState::layoutChanged, shell, [&views, tabs] { tabs->setChecked(views.areTabsShown()); });
    actions.add({"view.reset", Group::Layout, "Reset the la&yout"}, [&] { shell.panels().resetLayout(); });
    QAction* light = actions.addSwitch({"view.light", Group::Layout, "&Light theme", {"Ctrl+D"}}, [&](bool) {
        const bool dark = &Theme::current() != &Theme::dark();
        shell.setDarkTheme(dark);
        QSettings().setValue("theme", dark ? "dark" : "light");
    });
    keepUpdated(model.scene, &SceneState::optionsChanged, shell,
                [light] { light->setChecked(&Theme::current() == &Theme::light()); });
}

void addCameraActions(Model& model, Shell& shell) {
    Actions& actions = shell.actions();
    QAction* home = actions.add({"camera.reset", Group::Cameras, "&Reset the cameras", {"Ctrl+0"}, "home"},
                                [&] { model.views.resetCameras(); });
    QMenu* presets = actions.addMenu({"camera.presets", Group::Cameras, "3D &camera", {}, "camera"});
    const std::array names{"Overview", "From the side", "From the top", "Along the beam"};
    for (int preset = 0; preset < std::ssize(names); ++preset)
        addNamedAction(*presets, names[preset], QString("Alt+%1").arg(preset + 1),
                       [&model, preset] { model.views.setCameraPreset(static_cast<CameraPreset>(preset)); });
    QAction* zoom =
        actions.add({"camera.zoom", Group::Cameras, "&Zoom to the selection", {"Z"}, "zoom-selection", true},
                    [&] { shell.panels().views().zoomToSelection(); });
    QAction* isolate =
        actions.addSwitch({"view.isolate", Group::Cameras, "&Isolate the selection", {"I"}, "isolate", true},
                          [&](bool on) { model.scene.change([on](SceneOptions& options) { options.isolate = on; }); });
    QAction* automaton = actions.addSwitch(
        {"view.automaton", Group::Cameras, "The a&utomaton around the track", {"A"}, "automaton", true}, [&](bool on) {
            model.scene.change([on](SceneOptions& options) { options.automaton = on; });
            on ? shell.panels().views().zoomToSelection() : model.views.resetCameras();
        });
    const auto update = [=, &model] {
        const std::vector<ObjectRef>& selected = model.state.selection().objects();
        const bool any = !selected.empty();
        const bool isTrack = selected.size() == 1 && selected.front().kind == ObjectKind::Track;
        automaton->setEnabled(isTrack || model.scene.options().automaton);
        automaton->setChecked(model.scene.options().automaton);
        zoom->setEnabled(any);
        isolate->setEnabled(any || model.scene.options().isolate);
        isolate->setChecked(model.scene.options().isolate);
    };
    QObject::connect(&model.state.selection(), &SelectionState::changed, &shell, update);
    keepUpdated(model.scene, &SceneState::optionsChanged, shell, update);
    for (QAction* action : {home, presets->menuAction(), zoom, isolate, automaton})
        actions.addButton(Group::Cameras, action);
}

} // namespace

void addStandardActions(Model& model, Shell& shell) {
    addEventControls(model.state, shell);
    addEditActions(model.state, shell);
    addWorkspaceActions(model.views, shell);
    addLayoutActions(model, shell);
    addCameraActions(model, shell);
    Actions& actions = shell.actions();
    actions.add({"quit", Group::Quit, "&Quit", {"Ctrl+Q"}}, [&] { shell.window().close(); });
    actions.add({"help.keys", Group::Help, "&Mouse and keys", {"F1"}}, [&] { showHelpSheet(shell); });
    actions.add({"help.about", Group::Help, "&About TrackLens"}, [&] { showAboutBox(model.state, shell); });
}

} // namespace tracklens::gui
