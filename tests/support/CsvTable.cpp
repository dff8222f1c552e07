#include "tests/support/CsvTable.h"

#include "engine/io/InputFile.h"

namespace tracklens::test {

namespace fs = std::filesystem;

CsvTable::CsvTable(const fs::path& file) {
    if (!fs::exists(file))
        return;
    for (const QString& line : QString::fromStdString(readText({file})).split(u'\n', Qt::SkipEmptyParts))
        rows << line.trimmed().split(u',');
    titles = rows.takeFirst();
}

qsizetype CsvTable::indexOf(const QString& title) const {
    if (!titles.contains(title))
        throw std::out_of_range("no column " + title.toStdString());
    return titles.indexOf(title);
}

QString& CsvTable::field(qsizetype row, const QString& title) {
    return rows[row][indexOf(title)];
}

double CsvTable::number(qsizetype row, const QString& title) const {
    return row < size() ? rows[row][indexOf(title)].toDouble() : qQNaN();
}

void CsvTable::transform(const QStringList& columns, const std::function<double(double)>& change) {
    for (const QString& title : columns) {
        for (qsizetype row = 0; row < size(); ++row)
            field(row, title) = QString::number(change(number(row, title)), 'g', 10);
    }
}

void CsvTable::add(const QString& title, const std::function<QString(qsizetype)>& value) {
    for (qsizetype row = 0; row < size(); ++row)
        rows[row] << value(row);
    titles << title;
}

void CsvTable::rename(const QString& title, const QString& newTitle) {
    titles[indexOf(title)] = newTitle;
}

void CsvTable::remove(const QString& title) {
    const qsizetype index = indexOf(title);
    for (QStringList& row : rows)
        row.removeAt(index);
    titles.removeAt(index);
}

std::string CsvTable::text() const {
    QString text = titles.join(u',') + u'\n';
    for (const QStringList& row : rows)
        text += row.join(u',') + u'\n';
    return text.toStdString();
}

EventCopy::EventCopy(const fs::path& stem) {
    for (const auto& [table, role] : {std::pair(&hits, "hits"), {&truth, "truth"}, {&particles, "particles"}}) {
        const std::string file = stem.string() + '-' + role + ".csv";
        *table = CsvTable(fs::exists(file) ? file : file + ".gz");
    }
}

void EventCopy::shiftBarrelLayer(int layer, const QString& axis, double mm) {
    for (qsizetype row = 0; row < hits.size(); ++row) {
        if (hits.number(row, "volume_id") == 1 && hits.number(row, "layer_id") == layer)
            hits.field(row, axis) = QString::number(hits.number(row, axis) + mm, 'f', 4);
    }
}

fs::path EventCopy::write(const ScratchFolder& folder, const std::string& name) const {
    for (const auto& [table, role] : {std::pair(&hits, "hits"), {&truth, "truth"}, {&particles, "particles"}}) {
        if (!table->titles.empty())
            folder.write(name + '-' + role + ".csv", table->text());
    }
    return folder.path(name).parent_path();
}

} // namespace tracklens::test
