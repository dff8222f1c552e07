#include "gui/shell/Panels.h"

#include "gui/shell/PipelineStrip.h"
#include "gui/shell/StatusWidgets.h"
#include "gui/widgets/Widgets.h"

#include <QMenu>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>

namespace tracklens::gui {

constexpr int layoutVersion = 1;
constexpr double usualTabsShare = 0.3;
constexpr double tallTabsShare = 0.45;
constexpr double analysisTabsShare = 0.35;

Panels::Panels(Model& model, QMainWindow& window, Actions& actions)
    : m_viewState(model.views), m_scene(model.scene), m_window(window), m_actions(actions),
      m_panelsMenu(*actions.addMenu({"view.panels", Group::Layout, "&Panels"})),
      m_views(new ViewArea(model.scene, model.views)), m_tabs(new QTabWidget),
      m_splitter(makeSplitter("views and tabs", Qt::Vertical, m_views, m_tabs)), m_hiddenParent(new QWidget(&window)),
      m_strip(new PipelineStrip(model.scene, actions)), m_smallView(new QDockWidget("View", &window)),
      m_splitters(m_views->splitters()) {
    m_splitters.push_back(m_splitter);
    m_hiddenParent->hide();
    m_tabs->setObjectName("tabs");
    m_tabs->setMinimumHeight(110);
    window.setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(window.centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* top = new QHBoxLayout;
    addSlot("window.top", *top);
    top->addWidget(m_spotlight, 2);
    top->setStretch(0, 3);
    layout->addLayout(top);
    layout->addWidget(m_strip);
    layout->addWidget(new MessageBar(model.state));
    addSlot("views.above", *layout);
    layout->addWidget(m_splitter, 1);
    addSlot("views.below", m_views->column());
    addTables(model);
    m_smallView->setObjectName("View dock");
    m_smallView->setFeatures({});
    m_smallView->setTitleBarWidget(new QWidget);
    window.addDockWidget(Qt::RightDockWidgetArea, m_smallView);
    m_smallView->hide();
    for (const ViewKind kind : allViews)
        connect(&m_views->view(kind), &EventView::menuWanted, this, [this](const QPoint& at) { m_actions.popUp(at); });
    connect(&model.views, &ViewState::layoutChanged, this, &Panels::followWorkspace);
    connect(&model.session, &SessionState::capturing, this, &Panels::store);
    connect(&model.session, &SessionState::restoring, this, &Panels::restore);
}

void Panels::addDock(const DockSpec& spec, QWidget* content, QWidget* button) {
    auto* header = new QWidget;
    auto* line = new QHBoxLayout(header);
    line->setContentsMargins(8, button ? 2 : 6, 4, button ? 0 : 4);
    QLabel* name = makeLabel(spec.title);
    name->setProperty("role", "title");
    line->addWidget(name);
    line->addWidget(makeLabel(spec.subtitle, "muted"), 1);
    if (button)
        line->addWidget(button);
    QDockWidget* added = m_docks.emplace_back(spec, new QDockWidget(spec.title, &m_window)).second;
    added->setObjectName(spec.id.left(1).toUpper() + spec.id.mid(1) + " dock"); // as sessions store it
    added->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    added->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
    added->setTitleBarWidget(header);
    added->setWidget(content);
    m_window.addDockWidget(spec.area, added);
    m_panelsMenu.addAction(added->toggleViewAction());
    if (spec.beside.isEmpty())
        return;
    added->hide();
    // Only when it opens: docks that are tabbed before the window shows leave a stray tab bar.
    const auto join = [this, added, id = spec.beside] {
        if (added->isVisible() && dock(id) && dock(id)->isVisible() && m_window.tabifiedDockWidgets(added).isEmpty()) {
            m_window.tabifyDockWidget(dock(id), added);
            added->raise();
        }
    };
    connect(added->toggleViewAction(), &QAction::toggled, this, join, Qt::QueuedConnection);
}

QDockWidget* Panels::dock(const QString& id) const {
    const auto found = std::ranges::find(m_docks, id, [](const auto& entry) { return entry.first.id; });
    return found == m_docks.end() ? nullptr : found->second;
}

void Panels::showDock(const QString& id) {
    if (QDockWidget* found = dock(id)) {
        found->show();
        found->raise();
    }
}

void Panels::showOnlyDocks(const QStringList& ids) {
    m_lessonDocks = ids;
    arrange([&] {
        for (const auto& [spec, each] : m_docks)
            each->setVisible(ids.contains(spec.id));
    });
}

void Panels::followWorkspace() {
    m_tabs->setVisible(m_viewState.areTabsShown() && (!isBare() || m_lessonDocks));
    const bool isSmall = m_viewState.workspace() == WorkspaceKind::Analysis;
    m_strip->setVisible(!isSmall && !isBare());
    if (isSmall == (m_views->parentWidget() == m_smallView))
        return;
    if (isSmall) {
        m_smallView->setWidget(m_views);
        if (m_leadingTab) {
            if (m_tabs->currentWidget() == m_leadingTab)
                m_tabs->setCurrentIndex(0);
            m_tabs->removeTab(m_leadingPlace.first);
            m_splitter->insertWidget(0, m_leadingTab);
            m_leadingTab->show();
            setTabsShare(analysisTabsShare);
        }
    } else {
        if (m_leadingTab)
            m_tabs->insertTab(m_leadingPlace.first, m_leadingTab, m_leadingPlace.second);
        m_splitter->insertWidget(0, m_views);
        setTabsShare(usualTabsShare);
    }
    m_views->show();
    arrange([&] {
        m_smallView->setVisible(isSmall);
        for (const auto& [spec, each] : m_docks) {
            if (spec.isForDisplay)
                each->setVisible(!isSmall);
        }
        placeDocks();
    });
}

void Panels::setBare(bool bare) {
    if (bare == isBare())
        return;
    if (bare) {
        m_viewState.setWorkspace(WorkspaceKind::Display);
        m_normalLayout = m_window.saveState(layoutVersion);
    } else {
        m_window.restoreState(*std::exchange(m_normalLayout, {}), layoutVersion);
    }
    for (QWidget* part : std::initializer_list<QWidget*>{m_window.menuBar(), m_window.statusBar(), m_tabs->tabBar(),
                                                         m_tabs->cornerWidget()})
        part->setVisible(!bare);
    m_spotlight->setOn(bare);
    arrange([] {});
    followWorkspace();
}

void Panels::arrange(const std::function<void()>& change) {
    if (!isBare())
        return change();
    m_window.restoreState(*m_normalLayout, layoutVersion);
    change();
    m_normalLayout = m_window.saveState(layoutVersion);
    m_actions.toolBar().hide();
    for (const auto& [spec, each] : m_docks)
        each->setVisible(m_lessonDocks && m_lessonDocks->contains(spec.id) && !m_spotlight->isFrom(*each));
}

void Panels::fitDocks() {
    const int letter = m_window.fontMetrics().horizontalAdvance(u'0');
    for (const auto& [spec, each] : m_docks) {
        const int letters = m_window.dockWidgetArea(each) == Qt::LeftDockWidgetArea ? 38 : 39;
        if (!each->isHidden())
            m_window.resizeDocks({each}, {letters * letter}, Qt::Horizontal);
    }
}

void Panels::addTab(QWidget* page, const QString& title, bool isTall) {
    m_tabs->addTab(page, title);
    m_actions.find("analysis.tabs")->menu()->addAction(title, this, [this, page, isTall] {
        showTab(page->objectName(), isTall ? tallTabsShare : 0);
    });
    connect(m_tabs, &QTabWidget::tabBarClicked, this, [this, page, isTall](int tab) {
        if (isTall && m_splitter->count() > 1 && m_tabs->widget(tab) == page &&
            3 * m_tabs->height() < 2 * m_views->height())
            setTabsShare(tallTabsShare);
    });
}

void Panels::addTables(Model& model) {
    using enum TableKind;
    auto* more = new QToolButton;
    more->setText("More");
    more->setToolTip("All tables and tools");
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(m_actions.addMenu({"analysis.tabs", Group::Truth, "Tables and t&ools"}));
    m_tabs->setCornerWidget(more);
    for (const TableKind kind : {Tracks, Vertices, Particles, Hits, Events, Crossings, Collisions, Counters}) {
        TablePanel* table = m_tables.emplace_back(new TablePanel(kind, model));
        addTab(table, table->title());
        connect(table, &TablePanel::menuWanted, this,
                [this](const QPoint& at, const QList<QAction*>& own) { m_actions.popUp(at, own); });
        m_tabs->setTabVisible(m_tabs->count() - 1, kind < Crossings || kind == Events);
    }
    more->menu()->addSeparator();
    connect(&model.tables, &TableState::tableWanted, this,
            [this](TableKind kind) { showTab(toQString(tableName(kind))); });
}

void Panels::setLeadingTab(QWidget* page) {
    m_leadingTab = page;
    m_leadingPlace = {m_tabs->indexOf(page), m_tabs->tabText(m_tabs->indexOf(page))};
}

void Panels::selectTab(const QString& id) {
    if (const auto tab = static_cast<int>(tabIds().indexOf(id)); tab >= 0 && tab < m_tabs->count()) {
        m_tabs->setTabVisible(tab, true);
        m_tabs->setCurrentIndex(tab);
    }
}

QStringList Panels::tabIds() const {
    QStringList ids;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        ids << m_tabs->widget(tab)->objectName();
    if (m_leadingTab && m_tabs->indexOf(m_leadingTab) < 0)
        ids << m_leadingTab->objectName();
    return ids;
}

void Panels::showTab(const QString& id, double share) {
    const bool wasHidden = m_tabs->isHidden();
    selectTab(id);
    m_viewState.setTabsShown(true);
    m_tabs->show();
    if (wasHidden || m_tabs->height() < share * m_splitter->height())
        setTabsShare(std::max(share, usualTabsShare));
}

bool Panels::isTabShown(const QString& id) const {
    return m_tabs->isVisible() && m_tabs->currentWidget()->objectName() == id;
}

void Panels::setTabsShare(double share) {
    m_splitter->setSizes({qRound(10000 * (1 - share)), qRound(10000 * share)});
}

void Panels::addSlot(const QString& id, QBoxLayout& host) {
    host.addLayout(m_slots[id] = new QVBoxLayout);
}

void Panels::addToSlot(const QString& id, QWidget* widget) {
    if (m_slots.contains(id))
        m_slots.at(id)->insertWidget(0, widget);
    else
        widget->setParent(m_hiddenParent);
}

void Panels::placeDocks() {
    const int lineHeight = m_window.fontMetrics().height();
    QList<QDockWidget*> column;
    QList<int> heights;
    int left = m_window.height() - 90;
    const auto add = [&](QDockWidget* each, int lines) {
        const int own = std::min(lines * lineHeight, m_window.height() * 45 / 100);
        if (each->isHidden() || m_window.dockWidgetArea(each) != Qt::RightDockWidgetArea)
            return;
        column << each;
        heights << (own > 0 ? own : left);
        left -= own;
    };
    add(m_smallView, 17);
    for (const auto& [spec, each] : m_docks)
        add(each, spec.lines);
    fitDocks();
    m_window.resizeDocks(column, heights, Qt::Vertical);
}

void Panels::resetLayout() {
    m_viewState.setTabsShown(false);
    m_viewState.setShownViews(everyView);
    arrange([this] {
        for (const auto& [spec, each] : m_docks) {
            if (spec.beside.isEmpty())
                m_window.addDockWidget(spec.area, each);
            each->setVisible(spec.beside.isEmpty());
        }
        placeDocks();
    });
    setTabsShare(usualTabsShare);
    m_views->resetLayout();
}

void Panels::store(Session& session) const {
    const auto text = [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); };
    session.layout["docks"] = text(m_normalLayout.value_or(m_window.saveState(layoutVersion)));
    session.layout["tab"] = m_tabs->currentWidget()->objectName();
    for (const QSplitter* splitter : m_splitters)
        session.layout[splitter->objectName()] = text(splitter->saveState());
    for (const TablePanel* table : m_tables)
        session.layout[table->objectName() + " filter"] = table->filter();
}

void Panels::restore(const Session& session) {
    const QJsonObject& layout = session.layout;
    const auto bytes = [&](const QString& key) { return QByteArray::fromBase64(layout[key].toString().toLatin1()); };
    m_lessonDocks.reset();
    if (isBare())
        m_viewState.setWorkspace(WorkspaceKind::Display);
    arrange([&] { m_window.restoreState(bytes("docks"), layoutVersion); });
    m_smallView->setVisible(m_viewState.workspace() == WorkspaceKind::Analysis);
    for (QSplitter* splitter : m_splitters)
        splitter->restoreState(bytes(splitter->objectName()));
    selectTab(layout["tab"].toString());
    for (TablePanel* table : m_tables)
        table->setFilter(layout[table->objectName() + " filter"].toString(table->filter()));
}

} // namespace tracklens::gui
