#include "gui/model/ObjectTableModel.h"

#include "gui/model/Text.h"

namespace tracklens::gui {

std::string TableView::toText(TableKind kind, char separator, const std::vector<int>& chosen) const {
    const std::vector<std::size_t> columns = columnOrder(*emptyTable(kind), withEvent);
    std::string text = formatKeys(*emptyTable(kind), columns, separator);
    for (std::size_t i = 0; i < (chosen.empty() ? rows.size() : chosen.size()); ++i) {
        const RowRef at = rows[chosen.empty() ? i : chosen[i]];
        text += formatRow(*parts[at.part], at.row, columns, separator);
    }
    return text;
}

ObjectTableModel::ObjectTableModel(TableKind kind, QObject* parent)
    : QAbstractTableModel(parent), m_blank(*emptyTable(kind)), m_columns(columnOrder(m_blank, false)) {}

void ObjectTableModel::setView(std::shared_ptr<const TableView> view) {
    beginResetModel();
    m_view = std::move(view);
    m_columns = columnOrder(m_blank, m_view->withEvent);
    endResetModel();
}

int ObjectTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_view->rows.size());
}

int ObjectTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant ObjectTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    if (role != Qt::DisplayRole)
        return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role) : QVariant();
    const DataColumn& column = partAt(index.row()).columns[m_columns[index.column()]];
    const Index row = m_view->rows[index.row()].row;
    const bool isReal = column.type == ColumnType::Number && !std::isnan(column.number(row));
    return isReal ? fixedText(column.number(row), column.decimals) : toQString(column.text(row));
}

QVariant ObjectTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const DataColumn& column = m_blank.columns[m_columns[section]];
    if (role == Qt::TextAlignmentRole)
        return ((column.isNamed() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt();
    if (role == Qt::ToolTipRole)
        return "In a filter: " + toQString(column.key);
    if (role == Qt::InitialSortOrderRole)
        return column.key == "pt_gev" || column.key == "sum_pt2" ? Qt::DescendingOrder : Qt::AscendingOrder;
    return role == Qt::DisplayRole ? toQString(column.title) : QVariant();
}

} // namespace tracklens::gui
