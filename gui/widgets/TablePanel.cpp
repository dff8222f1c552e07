#include "gui/widgets/TablePanel.h"

#include "engine/io/OutputFile.h"
#include "gui/widgets/CellDelegate.h"
#include "gui/widgets/ScopeBox.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QAction>
#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

namespace tracklens::gui {
namespace {

constexpr std::size_t mostRowsCopied = 250'000;

struct TableLook {
    const char* title;
    ObjectKind object; ///< that a row selects
    const char* example;
    const char* filter = "";
    std::size_t sortColumn = 0;
};

const TableLook& lookOf(TableKind kind) {
    static constexpr std::array<TableLook, tableNames.size()> looks{
        {{"Tracks", ObjectKind::Track, "pt > 2  |eta| < 1  truth = fake", "quality = highPurity", 1},
         {"Vertices", ObjectKind::Vertex, "tracks > 10  |z| < 5"},
         {"Particles", ObjectKind::Particle, "found = no  pt > 2, or a cut's name", "selected = yes", 1},
         {"Hits", ObjectKind::Hit, "r < 5  |z| > 10, or a layer's name"},
         {"Crossings", ObjectKind::Track, "hole = yes  layer = BPix2"},
         {"Collisions", ObjectKind::Vertex, "visible = yes  found = no"},
         {"Events", ObjectKind::None, "efficiency < 0.9"},
         {"Counters", ObjectKind::None, "cells"}}};
    return looks[static_cast<std::size_t>(kind)];
}

} // namespace

TablePanel::TablePanel(TableKind kind, Model& model)
    : m_kind(kind), m_model(model), m_tableModel(new ObjectTableModel(kind, this)), m_view(new QTableView),
      m_filter(new QLineEdit), m_count(makeLabel({}, "muted")), m_baseline(new QCheckBox("Baseline's")),
      m_sortColumn(lookOf(kind).sortColumn) {
    setObjectName(toQString(tableName(kind)));
    setUpView();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(makeBar());
    layout->addWidget(m_view);

    connect(m_filter, &QLineEdit::textChanged, this, &TablePanel::applyFilter);
    connect(m_baseline, &QCheckBox::toggled, this, &TablePanel::refresh);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TablePanel::selectRows);
    connect(&model.tables, &TableState::changed, this, &TablePanel::refresh);
    connect(&model.state.selection(), &SelectionState::changed, this, [this] { showSelection(true); });
    setFilter(lookOf(kind).filter);
}

void TablePanel::setUpView() {
    m_view->setObjectName(objectName() + " table");
    m_view->setModel(m_tableModel);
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
    m_view->installEventFilter(this);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_view, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& at) { emit menuWanted(m_view->viewport()->mapToGlobal(at), m_view->actions()); });
    QHeaderView* header = m_view->horizontalHeader();
    header->setHighlightSections(false);
    header->setSectionsClickable(true);
    header->setSortIndicatorShown(true);
    disconnect(header, nullptr, m_view, SLOT(selectColumn(int)));
    connect(header, &QHeaderView::sortIndicatorChanged, this, [this](int section, Qt::SortOrder order) {
        if (m_selecting || section < 0 || section >= m_tableModel->columnCount())
            return;
        m_sortColumn = m_tableModel->columns()[section];
        m_descending = order == Qt::DescendingOrder;
        refresh();
    });
}

QLayout* TablePanel::makeBar() {
    m_filter->setObjectName(objectName() + " filter");
    m_filter->setPlaceholderText(QString("Filter, such as  ") + lookOf(m_kind).example);
    m_filter->setToolTip(plainToolTip(m_filter->placeholderText()));
    m_filter->addAction(themedIcon("filter"), QLineEdit::LeadingPosition);
    m_filter->setClearButtonEnabled(true);
    m_count->setObjectName(objectName() + " count");
    // With a size that is not its text's, a new text does not lay out and repaint the whole window.
    m_count->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_baseline->setObjectName(objectName() + " of the baseline");
    m_baseline->setToolTip("List the baseline's tracks in place of ours. A row selects its hits.");
    auto* line = new QHBoxLayout;
    line->setContentsMargins(6, 3, 6, 3);
    line->setSpacing(5);
    line->addWidget(makeScopeBox(objectName(), m_model));
    line->addWidget(m_baseline);
    m_baseline->hide();
    line->addWidget(m_filter, 4);
    line->addWidget(m_count, 3);
    const auto addButton = [&](const char* icon, const QString& text, const char* name,
                               const std::function<void()>& act) {
        auto* action = new QAction(themedIcon(icon), text, this);
        connect(action, &QAction::triggered, this, [this, act] { m_model.state.attempt(act); });
        m_view->addAction(action);
        auto* button = new QToolButton;
        button->setObjectName(objectName() + " " + name);
        button->setDefaultAction(action);
        line->addWidget(button);
    };
    addButton("copy", "Copy the selected rows, or all", "copy", [this] { copyRows(); });
    addButton("save", "Save the rows as CSV…", "save", [this] { saveRows(); });
    if (m_kind < TableKind::Events)
        addButton("filter", "Narrow the views and the other tabs to this filter", "narrow",
                  [this] { m_model.tables.setFocus(m_kind, m_validFilter); });
    return line;
}

QString TablePanel::title() const {
    return lookOf(m_kind).title;
}

void TablePanel::setFilter(const QString& filter) {
    m_filter->setText(filter);
}

QString TablePanel::filter() const {
    return m_filter->text();
}

bool TablePanel::isOfBaseline() const {
    return m_kind == TableKind::Tracks && m_baseline->isChecked() && m_model.analysis.baselineChoice();
}

TablePanel::Request TablePanel::request(bool all) {
    return {m_model.tables.parts(m_kind, all, isOfBaseline() ? Side::Baseline : Side::Current),
            all,
            m_validFilter,
            {m_model.scene.options().filterTable, m_model.scene.options().filter},
            m_sortColumn,
            m_descending};
}

std::function<TableView()> TablePanel::workFor(const Request& wanted) const {
    return [wanted, filters = std::array{Filter(wanted.filter), m_model.tables.focusOn(m_kind)}] {
        TableView view{wanted.parts, rowsPassing(wanted.parts, filters), wanted.all};
        sortRows(view.parts, wanted.sortColumn, wanted.descending, view.rows);
        return view;
    };
}

std::string TablePanel::csvOfThisEvent() {
    return workFor(request(false))().toText(m_kind, ',');
}

void TablePanel::refresh() {
    if (!isVisible())
        return;
    m_baseline->setVisible(m_kind == TableKind::Tracks && m_model.analysis.baselineChoice());
    const Request wanted = request(m_model.tables.coversAll());
    if (std::exchange(m_requested, wanted) == wanted)
        return showCount();
    m_job.cancel();
    if (!wanted.all)
        return show(workFor(wanted)());
    m_job.start(
        [this, work = workFor(wanted)](const std::stop_token&) {
            return [this, view = std::make_shared<TableView>(work())] { show(std::move(*view)); };
        },
        [this](const QString& problem) { m_count->setText(problem); });
}

void TablePanel::show(TableView view) {
    const auto eventsOf = [](const TableView& of) {
        return std::pair(of.parts.size(), of.parts.empty() ? "" : of.parts[0]->columns.back().names[0]);
    };
    const bool isNew = eventsOf(view) != eventsOf(m_tableModel->view()) || m_tableModel->rowCount() == 0;
    const bool keepsPlace = !isNew || (view.withEvent && m_tableModel->view().withEvent);
    const int scrolled = m_view->verticalScrollBar()->value();
    {
        const QScopedValueRollback guard(m_selecting, true);
        m_tableModel->setView(std::make_shared<TableView>(std::move(view)));
        const std::vector<std::size_t>& columns = m_tableModel->columns();
        const TableParts& parts = m_tableModel->view().parts;
        // Past the first few, a column that is empty throughout is left out, such as the truth of real data.
        for (int section = 0; const std::size_t index : columns) {
            const bool isEmpty =
                std::ranges::all_of(parts, [&](const auto& part) { return part->columns[index].values.empty(); });
            m_view->setColumnHidden(section++, !emptyTable(m_kind)->columns[index].isListed || (isEmpty && index > 3));
        }
        m_view->horizontalHeader()->setSortIndicator(
            static_cast<int>(std::ranges::find(columns, m_sortColumn) - columns.begin()),
            m_descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    }
    m_view->verticalScrollBar()->setValue(keepsPlace ? scrolled : 0);
    if (isNew)
        fitColumns();
    showCount();
    showSelection(false);
}

void TablePanel::fitColumns() {
    const QFontMetrics metrics = m_view->fontMetrics();
    const int step = std::max(1, m_tableModel->rowCount() / 30);
    for (int column = 0; column < m_tableModel->columnCount(); ++column) {
        int width =
            metrics.horizontalAdvance(m_tableModel->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
        for (int row = 0; row < m_tableModel->rowCount(); row += row < 15 ? 1 : step)
            width = std::max(width, metrics.horizontalAdvance(m_tableModel->index(row, column).data().toString()));
        m_view->setColumnWidth(column, width + 18);
    }
}

void TablePanel::showEvent(QShowEvent*) {
    refresh();
    showSelection(true);
}

bool TablePanel::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
        return false;
    m_model.state.attempt([this] { copyRows(); });
    return true;
}

void TablePanel::applyFilter() {
    try {
        Filter(m_filter->text().toStdString()).check(*emptyTable(m_kind));
        m_validFilter = m_filter->text().toStdString();
        setTone(m_filter, "");
        m_view->verticalScrollBar()->setValue(0);
        refresh();
    } catch (const Error& error) {
        setTone(m_filter, "bad");
        m_count->setText(toQString(error.what()));
        m_count->setToolTip(plainToolTip(m_count->text()));
    }
}

void TablePanel::showCount() {
    if (m_filter->property("tone") == "bad")
        return;
    const TableView& view = m_tableModel->view();
    std::size_t all = 0;
    for (const auto& part : view.parts)
        all += part->rowCount();
    const QString rows = m_kind == TableKind::Tracks && view.withEvent ? " counted tracks"
                         : all == 1                                    ? " row"
                                                                       : " rows";
    const QString text = (view.rows.size() == all ? "" : countText(view.rows.size()) + " of ") + countText(all) + rows;
    const bool lacksTruth =
        (m_kind == TableKind::Particles || m_kind == TableKind::Collisions) && !m_model.analysis.current().truth();
    m_count->setText(lacksTruth || (view.parts.empty() && m_model.tables.coversAll())
                         ? m_model.tables.whyNone(!lacksTruth)
                     : view.withEvent ? text + " in " + m_model.tables.coverage(m_kind, true)
                                      : text);
    m_count->setToolTip(plainToolTip(m_count->text()));
}

void TablePanel::showSelection(bool scroll) {
    const ObjectKind kind = lookOf(m_kind).object;
    // Several rows may stand for one track there, so those tables only give a selection.
    if (m_selecting || !isVisible() || kind == ObjectKind::None || m_kind >= TableKind::Crossings || isOfBaseline())
        return;
    const QScopedValueRollback guard(m_selecting, true);
    std::vector<Index> objects;
    for (const ObjectRef& object : m_model.state.selection().objects()) {
        if (object.kind == kind)
            objects.push_back(object.index);
    }
    std::ranges::sort(objects);
    const TableView& view = m_tableModel->view();
    const auto shown = std::ranges::find(view.parts, m_model.state.run().eventIndex(),
                                         [](const auto& part) { return static_cast<int>(part->event); });
    const auto part = view.withEvent ? static_cast<Index>(shown - view.parts.begin()) : 0;
    std::vector<int> rows;
    for (int row = 0; !objects.empty() && row < m_tableModel->rowCount(); ++row) {
        if (view.rows[row].part == part && std::ranges::binary_search(objects, m_tableModel->objectAt(row)))
            rows.push_back(row);
    }
    if (rows == selectedRows() || (rows.empty() && view.withEvent && m_model.state.selection().objects().empty()))
        return;
    QItemSelection selection;
    for (std::size_t first = 0, last = 0; first < rows.size(); first = ++last) {
        while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1)
            ++last;
        selection.select(m_tableModel->index(rows[first], 0),
                         m_tableModel->index(rows[last], m_tableModel->columnCount() - 1));
    }
    m_view->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (scroll && !rows.empty())
        m_view->selectionModel()->setCurrentIndex(m_tableModel->index(rows.front(), 0), QItemSelectionModel::NoUpdate);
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
    const bool all = m_tableModel->view().withEvent;
    const std::vector<int> rows = m_selecting ? std::vector<int>() : selectedRows();
    if (m_selecting || (all && rows.empty()))
        return;
    // Rows of several events stay with the shown one, if that is among them.
    const auto isShown = [&](int row) {
        return !all || std::cmp_equal(m_tableModel->partAt(row).event, m_model.state.events().index());
    };
    const auto lead = std::ranges::find_if(rows, isShown);
    const Index event = rows.empty() ? 0 : m_tableModel->partAt(lead == rows.end() ? rows.front() : *lead).event;
    std::vector<ObjectRef> objects;
    for (const int row : rows) {
        if (m_tableModel->partAt(row).event == event && m_tableModel->objectAt(row) != noIndex &&
            lookOf(m_kind).object != ObjectKind::None)
            objects.push_back({lookOf(m_kind).object, m_tableModel->objectAt(row)});
    }
    const auto select = [this, objects, all, parts = m_tableModel->view().parts, isOther = isOfBaseline()] {
        // The numbers in a table of other cuts are those of other tracks.
        if (parts != request(all).parts || (all && !m_model.sample.isCurrent()) ||
            (isOther && !m_model.analysis.baseline()))
            return;
        std::vector<ObjectRef> hits;
        for (const ObjectRef& track : isOther ? objects : std::vector<ObjectRef>()) {
            const Result& other = *m_model.analysis.baseline()->snapshot().result;
            for (const Index hit : other.hitsOf(other.tracks[track.index]))
                hits.push_back({ObjectKind::Hit, hit});
        }
        const QScopedValueRollback guard(m_selecting, true);
        m_model.state.selection().set(isOther ? hits : objects);
    };
    if (all)
        m_model.tables.visit(event, select);
    else if (lookOf(m_kind).object != ObjectKind::None)
        select();
}

void TablePanel::copyRows() {
    const std::vector<int> rows = selectedRows();
    if ((rows.empty() ? m_tableModel->view().rows.size() : rows.size()) > mostRowsCopied)
        throw Error("At most " + groupedDigits(mostRowsCopied) + " rows can be copied; save them as CSV instead.");
    QGuiApplication::clipboard()->setText(toQString(m_tableModel->view().toText(m_kind, '\t', rows)));
}

void TablePanel::saveRows() {
    const QString file = askForNewFile(this, "Save the rows", objectName() + ".csv", "CSV table");
    if (file.isEmpty())
        return;
    m_saving.start(
        [view = m_tableModel->sharedView(), kind = m_kind, path = toPath(file)](const std::stop_token&) {
            writeFileAtomically(path, view->toText(kind, ','));
            return [] {};
        },
        [this](const QString& problem) { emit m_model.state.failed(problem); });
}

} // namespace tracklens::gui
