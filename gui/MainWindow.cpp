#include "gui/MainWindow.h"

#include "gui/Menus.h"
#include "gui/Text.h"
#include "gui/analysis/Analysis.h"
#include "gui/conditions/FindingsBar.h"
#include "gui/cuts/CutsPanel.h"
#include "gui/debug/Debugging.h"
#include "gui/generator/GeneratorPanel.h"
#include "gui/lessons/Teaching.h"
#include "gui/panels/InspectorPanel.h"
#include "gui/panels/ScenePanel.h"
#include "gui/panels/StatusWidgets.h"
#include "gui/playback/PlaybackBar.h"
#include "gui/playback/Player.h"
#include "gui/style/Theme.h"
#include "gui/style/Widgets.h"
#include "gui/tables/TablePanel.h"
#include "gui/tuning/ScanPanel.h"
#include "gui/tuning/TunerPanel.h"
#include "gui/views/PipelineStrip.h"
#include "gui/views/ViewArea.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>
#include <QTabWidget>
#include <QToolBar>

namespace tracklens {
namespace {

constexpr int layoutVersion = 1;

std::vector<std::filesystem::path> droppedPaths(const QMimeData& data) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const CommonOptions& options)
    : m_state(options), m_scene(m_state), m_files(*this), m_views(new ViewArea(m_scene)), m_tabs(new QTabWidget),
      m_toolBar(addToolBar("Toolbar")), m_scenePanel(new ScenePanel(m_scene)), m_inspector(new InspectorPanel(m_scene)),
      m_announcement(makeLabel({}, "muted")) {
    setDarkTheme(&Theme::current() == &Theme::dark());
    setWindowIcon(QIcon(":/icons/tracklens.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setAnimated(false);
    m_state.mayDiscard = [this](WorkParts parts) { return m_files.mayDiscard(parts); };

    m_tabs->setObjectName("tabs");
    m_tabs->setMinimumHeight(110);
    for (const TableSpec& spec : standardTables())
        addTable(spec);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setObjectName("views and tabs");
    splitter->setHandleWidth(1);
    splitter->addWidget(m_views);
    splitter->addWidget(m_tabs);
    splitter->setChildrenCollapsible(false);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(new PipelineStrip(m_scene));
    layout->addWidget(new MessageBar(m_state));
    auto* findings = new FindingsBar(m_state);
    layout->addWidget(findings);
    m_inspector->addText([] { return QString(); },
                         [findings](const QUrl& url) {
                             if (url.scheme() == "findings")
                                 findings->showAll();
                         });
    layout->addWidget(splitter, 1);
    setCentralWidget(centre);

    const Menus menus = addMenus(*this);
    m_cuts = new CutsPanel(m_state, menus.presetActions);
    menus.panels->addActions(
        {addDock("Cuts", "change the reconstruction", m_cuts, Qt::LeftDockWidgetArea)->toggleViewAction(),
         addDock("Scene", "changes only the picture", m_scenePanel, Qt::RightDockWidgetArea)->toggleViewAction(),
         addDock("Inspector", {}, m_inspector, Qt::RightDockWidgetArea, m_inspector->backButton())
             ->toggleViewAction()});

    m_analysis = std::make_unique<Analysis>(*this);
    new Debugging(*this);
    addPlayback(*this);
    m_tabs->addTab(m_trialPanels.emplace_back(new ScanPanel(*this)), "Scan");
    m_tabs->addTab(m_trialPanels.emplace_back(new TunerPanel(*this)), "Tuner");
    // These need more height than a table.
    connect(m_tabs, &QTabWidget::tabBarClicked, this, [this, splitter](int tab) {
        if (QStringList{"Fits", "Scan", "Tuner"}.contains(m_tabs->tabText(tab)) &&
            3 * m_tabs->height() < 2 * m_views->height())
            splitter->setSizes({5500, 4500});
    });
    auto* generator = new GeneratorPanel(m_state, m_files);
    QDockWidget* generatorDock = addDock("Generator", "makes the event", generator, Qt::LeftDockWidgetArea);
    menus.panels->addAction(generatorDock->toggleViewAction());
    generatorDock->hide();
    // Only when it opens: docks that are tabbed before the window shows leave a stray tab bar.
    const auto joinCuts = [this, generatorDock] {
        auto* cuts = static_cast<QDockWidget*>(m_cuts->parentWidget());
        if (generatorDock->isVisible() && cuts->isVisible() && tabifiedDockWidgets(generatorDock).isEmpty()) {
            tabifyDockWidget(cuts, generatorDock);
            generatorDock->raise();
        }
    };
    connect(generatorDock->toggleViewAction(), &QAction::toggled, this, joinCuts, Qt::QueuedConnection);
    new Teaching(*this, *generator, *generatorDock);

    statusBar()->setSizeGripEnabled(false);
    m_announcement->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_announcement->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    statusBar()->addPermanentWidget(m_announcement, 1);
    statusBar()->addPermanentWidget(new EngineStatus(m_state));
    m_announcementTimer.setSingleShot(true);
    connect(&m_announcementTimer, &QTimer::timeout, this, [this] {
        m_announcement->clear();
        m_announcement->setMinimumWidth(0);
    });

    connect(&m_state, &AppState::eventChanged, this, &MainWindow::showTitle);
    connect(&m_state.unsaved(), &UnsavedWork::changed, this, &MainWindow::showTitle);
    showTitle();
    resize(QSize(1680, 1000).boundedTo(screen()->availableSize()));
    resetLayout();
    m_views->view(ViewKind::Space).setFocus();
}

MainWindow::~MainWindow() {
    // The panels must go before the state that they refer to.
    m_state.blockSignals(true);
    m_state.unsaved().blockSignals(true);
    m_scene.blockSignals(true);
    hide();
    qDeleteAll(findChildren<QDockWidget*>());
    delete centralWidget();
    delete statusBar();
}

QDockWidget* MainWindow::addDock(const QString& title, const QString& subtitle, QWidget* content,
                                 Qt::DockWidgetArea area, QWidget* button) {
    auto* header = new QWidget;
    auto* line = new QHBoxLayout(header);
    line->setContentsMargins(8, button ? 2 : 6, 4, button ? 0 : 4);
    QLabel* name = makeLabel(title);
    name->setProperty("role", "title");
    line->addWidget(name);
    line->addWidget(makeLabel(subtitle, "muted"), 1);
    if (button)
        line->addWidget(button);
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title + " dock");
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
    dock->setTitleBarWidget(header);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

TablePanel* MainWindow::addTable(const TableSpec& spec, int position) {
    m_tabs->insertTab(position, m_tables.emplace_back(new TablePanel(spec, m_scene)), spec.title);
    return m_tables.back();
}

void MainWindow::addStatusWidget(QWidget* widget) {
    statusBar()->addWidget(widget);
}

void MainWindow::announce(const QString& text) {
    // It takes its room from the figures, and at most half the bar.
    const QString shown = fontMetrics().elidedText(text, Qt::ElideMiddle, width() / 2);
    m_announcement->setText("    " + shown + "    ");
    m_announcement->setMinimumWidth(m_announcement->sizeHint().width());
    m_announcementTimer.start(6000);
}

void MainWindow::setDarkTheme(bool dark) {
    const Theme& theme = dark ? Theme::dark() : Theme::light();
    theme.apply();
    m_scene.setPalette(*theme.scene);
}

void MainWindow::showTitle() {
    const auto& event = m_state.currentEvent();
    // Qt takes "[*]" for the place of the mark of unsaved work, unless it is doubled.
    setWindowTitle((event ? toQString(event->name).replace("[*]", "[*][*]") + " " : QString()) + "[*]" +
                   (event ? "— " : "") + "TrackLens");
    setWindowModified(m_files.wouldLose(allWork));
}

void MainWindow::resetLayout() {
    const auto dock = [this](const QString& title) { return findChild<QDockWidget*>(title + " dock"); };
    addDockWidget(Qt::LeftDockWidgetArea, dock("Cuts"));
    addDockWidget(Qt::RightDockWidgetArea, dock("Scene"));
    addDockWidget(Qt::RightDockWidgetArea, dock("Inspector"));
    for (QDockWidget* each : findChildren<QDockWidget*>())
        each->setVisible(each != dock("Generator"));
    fitDocks();
    const int sceneHeight = std::min(19 * fontMetrics().height(), height() * 35 / 100);
    resizeDocks({dock("Scene"), dock("Inspector")}, {sceneHeight, height() - 90 - sceneHeight}, Qt::Vertical);
    m_tabs->show();
    findChild<QSplitter*>("views and tabs")->setSizes({7300, 2700});
    m_views->resetLayout();
}

void MainWindow::fitDocks() {
    const int letter = fontMetrics().horizontalAdvance(u'0');
    for (QDockWidget* dock : findChildren<QDockWidget*>()) {
        const int letters = dockWidgetArea(dock) == Qt::LeftDockWidgetArea ? 38 : 39;
        if (!dock->isHidden())
            resizeDocks({dock}, {letters * letter}, Qt::Horizontal);
    }
}

QJsonObject MainWindow::saveLayout() const {
    const auto text = [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); };
    QJsonObject layout{{"docks", text(saveState(layoutVersion))},
                       {"tab", m_tabs->currentWidget()->objectName()},
                       {"tabsShown", !m_tabs->isHidden() || m_tabs->property("isAside").toBool()},
                       {"analysis", m_analysis->save()}};
    for (const QSplitter* splitter : findChildren<QSplitter*>()) {
        if (!splitter->objectName().isEmpty())
            layout[splitter->objectName()] = text(splitter->saveState());
    }
    for (const TablePanel* table : m_tables)
        layout[table->objectName() + " filter"] = table->filter();
    return layout;
}

void MainWindow::restoreLayout(const QJsonObject& layout) {
    const auto bytes = [&](const QString& key) { return QByteArray::fromBase64(layout[key].toString().toLatin1()); };
    restoreState(bytes("docks"), layoutVersion);
    m_tabs->setVisible(layout["tabsShown"].toBool(true));
    m_analysis->restore(layout["analysis"].toObject());
    for (QSplitter* splitter : findChildren<QSplitter*>())
        splitter->restoreState(bytes(splitter->objectName()));
    for (int tab = 0; tab < m_tabs->count(); ++tab) {
        if (m_tabs->widget(tab)->objectName() == layout["tab"].toString())
            m_tabs->setCurrentIndex(tab);
    }
    for (TablePanel* table : m_tables)
        table->setFilter(layout[table->objectName() + " filter"].toString(table->filter()));
}

QJsonObject MainWindow::saveTrials() const {
    QJsonObject trials;
    for (const TrialPanel* panel : m_trialPanels) {
        if (panel->hasResults())
            trials[panel->objectName()] = panel->saveResults();
    }
    return trials;
}

void MainWindow::restoreTrials(const QJsonObject& trials) {
    for (TrialPanel* panel : m_trialPanels)
        m_files.attempt([&] { panel->restoreResults(trials[panel->objectName()].toObject()); });
}

bool MainWindow::isSettled() const {
    return !m_state.isBusy() && !m_state.isSurveying() && !Teaching::of(*this).isBusy() && m_views->isUpToDate() &&
           !playerOf(*this).isBusy();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files.mayDiscard(allWork));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedPaths(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->acceptProposedAction();
    // Later, since opening may ask a question, and the other program waits for the drop to end.
    QTimer::singleShot(0, this, [this, paths = droppedPaths(*event->mimeData())] { m_files.open(paths); });
}

} // namespace tracklens
