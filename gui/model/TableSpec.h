#pragma once

#include "render/Scene.h"
#include "render/Snapshot.h"

#include <QStringList>

#include <functional>

namespace tracklens::gui {

struct TableColumn {
    QString key; ///< in filters and in CSV files
    QString title;
    int decimals = 0;
    /// What a row is sorted and filtered by; NaN leaves the cell empty.
    std::function<double(const Snapshot&, Index)> value;
    QStringList names = {};                                   ///< if given, the value is shown as one of these
    std::function<QString(const Snapshot&, Index)> text = {}; ///< if given, this is shown
};

/// A table with a row for each object of a kind.
struct TableSpec {
    QString id; ///< as on the command line
    QString title;
    ObjectKind kind = ObjectKind::None; ///< None if the rows cannot be selected in the views
    std::function<std::size_t(const Snapshot&)> rowCount;
    std::vector<TableColumn> columns;
    QString filter = {}; ///< the one that it starts with
    int sortColumn = 0;
    QString example = {}; ///< of a filter
};

bool isText(const TableColumn& column);
/// As a cell shows it.
QString textOf(const TableColumn& column, const Snapshot& snapshot, Index object);

using RowCondition = std::function<bool(const Snapshot&, Index)>;

/// Comparisons such as "pt > 2" or "|eta| <= 1", and words to be found in a row's texts; all must hold.
/// A column goes by the start of its key. Throws Error.
RowCondition parseFilter(const TableSpec& spec, const QString& filter);

TableSpec trackTable();

/// Tracks, vertices, hits and counters.
std::vector<TableSpec> standardTables();

} // namespace tracklens::gui
