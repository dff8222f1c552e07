#include "gui/shell/Panels.h"

#include "gui/shell/PipelineStrip.h"
#include "gui/shell/StatusWidgets.h"
#include "gui/widgets/Widgets.h"

#include <QMenu>

namespace tracklens::gui {

constexpr int layoutVersion = 1;

Panels::Panels(Model& model, QMainWindow& window, QMenu& switches)
    : m_framing(model.views), m_scene(model.scene), m_window(window), m_switches(switches),
      m_views(new ViewArea(model.scene, model.views)), m_tabs(new QTabWidget),
      m_splitter(makeSplitter("views and tabs", Qt::Vertical, m_views, m_tabs)), m_unseen(new QWidget(&window)),
      m_splitters(m_views->splitters()) {
    m_splitters.push_back(m_splitter);
    m_unseen->hide();
    m_tabs->setObjectName("tabs");
    m_tabs->setMinimumHeight(110);
    window.setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(window.centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    addSlot("window.top", *layout);
    layout->addWidget(new PipelineStrip(model.scene));
    layout->addWidget(new MessageBar(model.state));
    addSlot("views.above", *layout);
    layout->addWidget(m_splitter, 1);
    addSlot("views.below", m_views->column());
    for (const TableSpec& spec : standardTables())
        addTable(spec);
    connect(&model.views, &ViewState::layoutChanged, this, [this] { m_tabs->setVisible(m_framing.areTabsShown()); });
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
    m_switches.addAction(added->toggleViewAction());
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
    dock(id)->show();
    dock(id)->raise();
}

void Panels::showOnlyDocks(const QStringList& ids) {
    for (const auto& [spec, each] : m_docks)
        each->setVisible(ids.contains(spec.id));
}

void Panels::fitDocks() {
    const int letter = m_window.fontMetrics().horizontalAdvance(u'0');
    for (const auto& [spec, each] : m_docks) {
        const int letters = m_window.dockWidgetArea(each) == Qt::LeftDockWidgetArea ? 38 : 39;
        if (!each->isHidden())
            m_window.resizeDocks({each}, {letters * letter}, Qt::Horizontal);
    }
}

void Panels::addTab(QWidget* page, const QString& title, bool isTall, int position) {
    m_tabs->insertTab(position, page, title);
    connect(m_tabs, &QTabWidget::tabBarClicked, this, [this, page, isTall](int tab) {
        if (isTall && m_tabs->widget(tab) == page && 3 * m_tabs->height() < 2 * m_views->height())
            setTabsShare(0.45);
    });
}

TablePanel* Panels::addTable(const TableSpec& spec, int position) {
    addTab(m_tables.emplace_back(new TablePanel(spec, m_scene)), spec.title, false, position);
    return m_tables.back();
}

QStringList Panels::tabIds() const {
    QStringList ids;
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        ids << m_tabs->widget(tab)->objectName();
    return ids;
}

void Panels::showTab(const QString& id, double share) {
    m_framing.setTabsShown(true);
    m_tabs->setCurrentIndex(static_cast<int>(tabIds().indexOf(id)));
    if (m_tabs->height() < share * m_splitter->height())
        setTabsShare(share);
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
        widget->setParent(m_unseen);
}

void Panels::resetLayout() {
    QList<QDockWidget*> column;
    QList<int> heights;
    int left = m_window.height() - 90;
    for (const auto& [spec, each] : m_docks) {
        if (spec.beside.isEmpty())
            m_window.addDockWidget(spec.area, each);
        each->setVisible(spec.beside.isEmpty());
        if (spec.area != Qt::RightDockWidgetArea)
            continue;
        const int own = std::min(spec.lines * m_window.fontMetrics().height(), m_window.height() * 35 / 100);
        column << each;
        heights << (own > 0 ? own : left);
        left -= own;
    }
    fitDocks();
    m_window.resizeDocks(column, heights, Qt::Vertical);
    m_framing.setTabsShown(true);
    setTabsShare(0.27);
    m_views->resetLayout();
}

void Panels::store(Session& session) const {
    const auto text = [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); };
    session.layout["docks"] = text(m_window.saveState(layoutVersion));
    session.layout["tab"] = m_tabs->currentWidget()->objectName();
    for (const QSplitter* splitter : m_splitters)
        session.layout[splitter->objectName()] = text(splitter->saveState());
    for (const TablePanel* table : m_tables)
        session.layout[table->objectName() + " filter"] = table->filter();
}

void Panels::restore(const Session& session) {
    const QJsonObject& layout = session.layout;
    const auto bytes = [&](const QString& key) { return QByteArray::fromBase64(layout[key].toString().toLatin1()); };
    m_window.restoreState(bytes("docks"), layoutVersion);
    for (QSplitter* splitter : m_splitters)
        splitter->restoreState(bytes(splitter->objectName()));
    m_tabs->setCurrentIndex(static_cast<int>(tabIds().indexOf(layout["tab"].toString())));
    for (TablePanel* table : m_tables)
        table->setFilter(layout[table->objectName() + " filter"].toString(table->filter()));
}

} // namespace tracklens::gui
