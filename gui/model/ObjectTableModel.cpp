#include "gui/model/ObjectTableModel.h"

#include "gui/model/Text.h"

namespace tracklens::gui {
namespace {

QString fieldOf(const TableColumn& column, const Snapshot& snapshot, Index object, QChar separator) {
    if (!isText(column)) {
        const double value = column.value(snapshot, object);
        return std::isnan(value) ? "" : QString::number(value, 'g', column.decimals == 0 ? 17 : 7);
    }
    QString text = textOf(column, snapshot, object);
    bool isNumber = false;
    text.toLongLong(&isNumber);
    if (!isNumber && !text.isEmpty() && QString("=+-@\t\r").contains(text.front()))
        text.prepend(u'\'');
    if (text.contains(separator) || text.contains(u'"') || text.contains(u'\n') || text.contains(u'\r'))
        text = u'"' + text.replace("\"", "\"\"") + u'"';
    return text;
}

} // namespace

ObjectTableModel::ObjectTableModel(TableSpec spec, QObject* parent)
    : QAbstractTableModel(parent), m_spec(std::move(spec)) {}

void ObjectTableModel::setSnapshot(const Snapshot& snapshot) {
    rebuild([&] { m_snapshot = snapshot; });
}

void ObjectTableModel::sort(int column, Qt::SortOrder order) {
    if (column < 0 || column >= columnCount())
        return;
    rebuild([&] {
        m_spec.sortColumn = column;
        m_order = order;
    });
}

void ObjectTableModel::setFilter(const QString& filter) {
    rebuild([this, parsed = parseFilter(m_spec, filter)] { m_passes = parsed; });
}

void ObjectTableModel::rebuild(const std::function<void()>& change) {
    beginResetModel();
    change();
    const TableColumn& column = m_spec.columns[m_spec.sortColumn];
    std::vector<std::pair<double, Index>> keyed;
    for (Index object = 0, count = unfilteredCount(); object < count; ++object) {
        if (m_passes && !m_passes(m_snapshot, object))
            continue;
        const double value = column.value(m_snapshot, object);
        keyed.emplace_back(std::isnan(value) ? INFINITY : m_order == Qt::AscendingOrder ? value : -value, object);
    }
    std::ranges::sort(keyed);
    m_rows.resize(keyed.size());
    std::ranges::transform(keyed, m_rows.begin(), &std::pair<double, Index>::second);
    endResetModel();
}

std::vector<int> ObjectTableModel::rowsOfObjects() const {
    std::vector<int> rows(unfilteredCount(), -1);
    for (int row = 0; row < rowCount(); ++row)
        rows[m_rows[row]] = row;
    return rows;
}

QString ObjectTableModel::toText(QChar separator, const std::vector<int>& rows) const {
    QString text;
    const auto addLine = [&](const auto& field) {
        for (const TableColumn& column : m_spec.columns)
            text += field(column) + (&column == &m_spec.columns.back() ? QChar(u'\n') : separator);
    };
    addLine([](const TableColumn& column) { return column.key; });
    for (std::size_t i = 0; i < (rows.empty() ? m_rows.size() : rows.size()); ++i) {
        const Index object = m_rows[rows.empty() ? i : rows[i]];
        addLine([&](const TableColumn& column) { return fieldOf(column, m_snapshot, object, separator); });
    }
    return text;
}

int ObjectTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : std::ssize(m_spec.columns);
}

QVariant ObjectTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return textOf(m_spec.columns[index.column()], m_snapshot, m_rows[index.row()]);
    return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role) : QVariant();
}

QVariant ObjectTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const TableColumn& column = m_spec.columns[section];
    if (role == Qt::TextAlignmentRole)
        return ((isText(column) ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
    if (role == Qt::ToolTipRole)
        return "In a filter: " + column.key;
    return role == Qt::DisplayRole ? column.title : QVariant();
}

} // namespace tracklens::gui
