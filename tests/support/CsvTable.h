#pragma once

#include "tests/support/ScratchFolder.h"

#include <QStringList>

namespace tracklens::test {

/// A CSV file without quotes, to look into or to spoil. Rows count from 0, below the header.
class CsvTable {
public:
    CsvTable() = default;
    /// It may be gzipped; a file that does not exist gives an empty table.
    explicit CsvTable(const std::filesystem::path& file);

    qsizetype size() const { return rows.size(); }
    /// These two throw if there is no such column.
    QString& field(qsizetype row, const QString& title);
    double number(qsizetype row, const QString& title) const;

    void transform(const QStringList& columns, const std::function<double(double)>& change);
    void add(const QString& title, const std::function<QString(qsizetype row)>& value);
    void rename(const QString& title, const QString& newTitle);
    void remove(const QString& title);

    std::string text() const;

    QStringList titles;
    QList<QStringList> rows;

private:
    qsizetype indexOf(const QString& title) const;
};

/// The files of one event.
struct EventCopy {
    /// From the files `stem`-hits.csv and so on, gzipped or not.
    explicit EventCopy(const std::filesystem::path& stem);

    /// Moves the hits of a CMS barrel layer, counted from 1.
    void shiftBarrelLayer(int layer, const QString& axis, double mm);

    /// Writes `name`-hits.csv and the others that are not empty, and returns their folder.
    std::filesystem::path write(const ScratchFolder& folder, const std::string& name = "events/e") const;

    CsvTable hits;
    CsvTable truth;
    CsvTable particles;
};

} // namespace tracklens::test
