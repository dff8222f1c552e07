#pragma once

#include "gui/model/TableSpec.h"

#include <QAbstractTableModel>

namespace tracklens::gui {

/// Sorts and filters a list of indices by itself: a proxy model would be slow at 100,000 rows.
class ObjectTableModel : public QAbstractTableModel {
public:
    explicit ObjectTableModel(TableSpec spec, QObject* parent = nullptr);

    const TableSpec& spec() const { return m_spec; }
    const Snapshot& snapshot() const { return m_snapshot; }
    void setSnapshot(const Snapshot& snapshot);

    /// See parseFilter(). Throws Error, and then keeps the filter that it had.
    void setFilter(const QString& filter);

    Index objectAt(int row) const { return m_rows[row]; }
    /// By object; −1 for one that is filtered out.
    std::vector<int> rowsOfObjects() const;
    std::size_t unfilteredCount() const { return m_snapshot.event ? m_spec.rowCount(m_snapshot) : 0; }

    /// The keys and the given rows (all, if none) at full precision. No text can be taken for a formula.
    QString toText(QChar separator, const std::vector<int>& rows = {}) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : std::ssize(m_rows); }
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    void rebuild(const std::function<void()>& change);

    TableSpec m_spec;
    Snapshot m_snapshot;
    RowCondition m_passes;
    Qt::SortOrder m_order = Qt::AscendingOrder;
    std::vector<Index> m_rows;
};

} // namespace tracklens::gui
