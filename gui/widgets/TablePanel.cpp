#include "gui/widgets/TablePanel.h"

#include "gui/model/Text.h"
#include "gui/widgets/CellDelegate.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

namespace tracklens::gui {

TablePanel::TablePanel(const TableSpec& spec, SceneState& scene)
    : m_scene(scene), m_model(new ObjectTableModel(spec, this)), m_view(new QTableView), m_filter(new QLineEdit),
      m_count(makeLabel({}, "muted")) {
    setObjectName(spec.id);
    m_view->setObjectName(spec.id + " table");
    m_view->setModel(m_model);
    m_view->setItemDelegate(new CellDelegate(this));
    m_view->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_view->setAlternatingRowColors(true);
    m_view->setShowGrid(false);
    m_view->setWordWrap(false);
    m_view->setTabKeyNavigation(false);
    m_view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_view->verticalHeader()->hide();
    m_view->verticalHeader()->setMinimumSectionSize(1);
    m_view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    m_view->horizontalHeader()->setHighlightSections(false);
    m_view->horizontalHeader()->setSortIndicator(spec.sortColumn, Qt::AscendingOrder);
    m_view->setSortingEnabled(true);
    m_view->installEventFilter(this);

    m_filter->setObjectName(spec.id + " filter");
    m_filter->setPlaceholderText("Filter, such as  " + spec.example);
    m_filter->setToolTip(plainToolTip(m_filter->placeholderText()));
    m_filter->addAction(themedIcon("filter"), QLineEdit::LeadingPosition);
    m_filter->setClearButtonEnabled(true);
    m_count->setObjectName(spec.id + " count");
    // With a fixed size, a new text does not lay out and repaint the whole window.
    m_count->setFixedSize(32 * fontMetrics().averageCharWidth(), fontMetrics().height());

    auto* copy = new QAction(themedIcon("copy"), "Copy the selected rows, or all", this);
    connect(copy, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(m_model->toText(u'\t', selectedRows())); });
    m_view->addAction(copy);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_view, &QWidget::customContextMenuRequested, this,
            [this, copy](const QPoint& at) { emit menuWanted(m_view->viewport()->mapToGlobal(at), copy); });
    auto* copyButton = new QToolButton;
    copyButton->setDefaultAction(copy);

    auto* line = new QHBoxLayout;
    line->setContentsMargins(6, 3, 6, 3);
    line->setSpacing(8);
    line->addWidget(m_filter, 1);
    line->addWidget(m_count);
    line->addWidget(copyButton);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(line);
    layout->addWidget(m_view);

    connect(m_filter, &QLineEdit::textChanged, this, &TablePanel::applyFilter);
    connect(m_model, &QAbstractItemModel::modelReset, this, [this] { showSelection(false); });
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TablePanel::selectRows);
    connect(&scene.state().run(), &RunState::snapshotChanged, this, &TablePanel::invalidate);
    connect(&scene.state().selection(), &SelectionState::changed, this, [this] { showSelection(true); });
    setFilter(spec.filter);
}

const ObjectTableModel& TablePanel::model() {
    if (std::exchange(m_stale, false)) {
        const Snapshot& snapshot = m_scene.state().snapshot();
        const bool sameEvent = m_model->snapshot().event == snapshot.event;
        const int scrolled = m_view->verticalScrollBar()->value();
        m_model->setSnapshot(snapshot);
        m_view->verticalScrollBar()->setValue(sameEvent ? scrolled : 0);
        if (!sameEvent)
            fitColumns();
        showCount();
    }
    return *m_model;
}

void TablePanel::fitColumns() {
    const QFontMetrics metrics = m_view->fontMetrics();
    const int step = std::max(1, m_model->rowCount() / 50);
    for (int column = 0; column < m_model->columnCount(); ++column) {
        int width = metrics.horizontalAdvance(m_model->spec().columns[column].title) + 22;
        for (int row = 0; row < m_model->rowCount(); row += row < 30 ? 1 : step)
            width = std::max(width, metrics.horizontalAdvance(m_model->index(row, column).data().toString()) + 22);
        m_view->setColumnWidth(column, width);
    }
}

void TablePanel::setFilter(const QString& filter) {
    m_filter->setText(filter);
}

QString TablePanel::filter() const {
    return m_filter->text();
}

void TablePanel::invalidate() {
    m_stale = true;
    if (isVisible())
        model();
}

void TablePanel::showEvent(QShowEvent*) {
    model();
    showSelection(true);
}

bool TablePanel::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
        return false;
    m_view->actions().front()->trigger();
    return true;
}

void TablePanel::applyFilter() {
    try {
        m_model->setFilter(m_filter->text());
        setTone(m_filter, "");
        m_count->setToolTip({});
        showCount();
    } catch (const Error& error) {
        setTone(m_filter, "bad");
        m_count->setText(toQString(error.what()));
        m_count->setToolTip(plainToolTip(m_count->text()));
    }
}

void TablePanel::showCount() {
    if (m_filter->property("tone") == "bad")
        return;
    const std::size_t shown = m_model->rowCount();
    const std::size_t all = m_model->unfilteredCount();
    m_count->setText((shown == all ? "" : countText(shown) + " of ") + countText(all) + (all == 1 ? " row" : " rows"));
}

void TablePanel::showSelection(bool scroll) {
    const ObjectKind kind = m_model->spec().kind;
    const std::vector<ObjectRef>& objects = m_scene.state().selection().objects();
    if (m_selecting || m_stale || kind == ObjectKind::None)
        return;
    const QScopedValueRollback guard(m_selecting, true);
    const std::vector<int> rowOf = objects.empty() ? std::vector<int>() : m_model->rowsOfObjects();
    std::vector<int> rows;
    for (const ObjectRef& object : objects) {
        if (object.kind == kind && object.index < rowOf.size() && rowOf[object.index] >= 0)
            rows.push_back(rowOf[object.index]);
    }
    std::ranges::sort(rows);
    if (rows == selectedRows())
        return;
    QItemSelection selection;
    for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
        while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1)
            ++last;
        selection.select(m_model->index(rows[first], 0), m_model->index(rows[last], m_model->columnCount() - 1));
    }
    m_view->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (scroll && !rows.empty())
        m_view->selectionModel()->setCurrentIndex(m_model->index(rows.front(), 0), QItemSelectionModel::NoUpdate);
}

std::vector<int> TablePanel::selectedRows() const {
    std::vector<int> rows;
    for (const QItemSelectionRange& range : m_view->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.push_back(row);
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
}

void TablePanel::selectRows() {
    const ObjectKind kind = m_model->spec().kind;
    if (m_selecting || m_stale || kind == ObjectKind::None)
        return;
    const QScopedValueRollback guard(m_selecting, true);
    std::vector<ObjectRef> objects;
    for (const int row : selectedRows())
        objects.push_back({kind, m_model->objectAt(row)});
    m_scene.state().selection().set(objects);
}

} // namespace tracklens::gui
