#pragma once

#include "engine/analysis/tables/ObjectTables.h"

#include <QAbstractTableModel>

namespace tracklens::gui {

/// Some rows of some tables, in the order in which they are shown.
struct TableView {
    TableParts parts = {};
    std::vector<RowRef> rows = {};
    bool withEvent = false;

    /// The keys and the given rows (all, if none) at full precision.
    std::string toText(TableKind kind, char separator, const std::vector<int>& chosen = {}) const;
};

class ObjectTableModel : public QAbstractTableModel {
public:
    explicit ObjectTableModel(TableKind kind, QObject* parent = nullptr);

    const TableView& view() const { return *m_view; }
    const std::shared_ptr<const TableView>& sharedView() const { return m_view; }
    void setView(std::shared_ptr<const TableView> view);

    const DataTable& partAt(int row) const { return *m_view->parts[m_view->rows[row].part]; }
    Index objectAt(int row) const { return partAt(row).objects[m_view->rows[row].row]; }
    /// Into DataTable::columns.
    const std::vector<std::size_t>& columns() const { return m_columns; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const DataTable& m_blank;
    std::shared_ptr<const TableView> m_view = std::make_shared<TableView>();
    std::vector<std::size_t> m_columns;
};

} // namespace tracklens::gui
