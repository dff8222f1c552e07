#include "gui/model/ObjectTableModel.h"

#include "engine/model/Error.h"
#include "gui/model/Text.h"

#include <QRegularExpression>

namespace tracklens::gui {
namespace {

bool isText(const TableColumn& column) {
    return column.text || !column.names.isEmpty();
}

QString textOf(const TableColumn& column, const Snapshot& snapshot, Index object) {
    if (column.text)
        return column.text(snapshot, object);
    const double value = column.value(snapshot, object);
    if (std::isnan(value))
        return {};
    return column.names.isEmpty() ? fixedText(value, column.decimals) : column.names.value(static_cast<int>(value));
}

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

ObjectTableModel::Condition ObjectTableModel::parseComparison(const QString& key, bool absolute,
                                                              const QString& relation, const QString& operand) const {
    auto column = std::ranges::find_if(m_spec.columns, [&](const TableColumn& each) {
        return each.key.compare(key, Qt::CaseInsensitive) == 0 || each.title.compare(key, Qt::CaseInsensitive) == 0;
    });
    if (column == m_spec.columns.end())
        column = std::ranges::find_if(
            m_spec.columns, [&](const TableColumn& each) { return each.key.startsWith(key, Qt::CaseInsensitive); });
    if (column == m_spec.columns.end()) {
        QStringList keys;
        for (const TableColumn& each : m_spec.columns)
            keys << each.key;
        throw Error(("There is no column " + key + ". The columns are " + keys.join(", ") + ".").toStdString());
    }
    const bool less = relation.startsWith(u'<') || relation == "!=";
    const bool more = relation.startsWith(u'>') || relation == "!=";
    const bool equal = relation.endsWith(u'=') && relation != "!=";
    if (column->text && less == more) {
        return [=, text = column->text](const Snapshot& snapshot, Index object) {
            return (text(snapshot, object).compare(operand, Qt::CaseInsensitive) == 0) == equal;
        };
    }
    bool isNumber = false;
    double limit = parsableNumber(operand).toDouble(&isNumber);
    if (const auto name = column->names.indexOf(operand, 0, Qt::CaseInsensitive); name >= 0)
        limit = static_cast<double>(name);
    else if (!isNumber)
        throw Error(
            (operand + " is not " + (column->names.isEmpty() ? "a number" : "one of " + column->names.join(", ")))
                .toStdString());
    // Equal means equal as shown.
    const double tolerance = less == more ? 0.5 * std::pow(10.0, -column->decimals) : 0;
    return [=, valueOf = column->value](const Snapshot& snapshot, Index object) {
        const double value = absolute ? std::abs(valueOf(snapshot, object)) : valueOf(snapshot, object);
        return std::abs(value - limit) <= tolerance ? equal : value < limit ? less : value > limit && more;
    };
}

void ObjectTableModel::setFilter(const QString& filter) {
    static const QRegularExpression term(R"((\|?)([^\s|<>=!]+)\1\s*(<=|>=|!=|==|=|<|>)\s*(\S+)|\S+)");
    std::vector<Condition> conditions;
    for (const QRegularExpressionMatch& match : term.globalMatch(filter)) {
        if (match.hasCaptured(3)) {
            conditions.push_back(
                parseComparison(match.captured(2), match.capturedLength(1) > 0, match.captured(3), match.captured(4)));
            continue;
        }
        conditions.emplace_back([this, word = match.captured()](const Snapshot& snapshot, Index object) {
            return std::ranges::any_of(m_spec.columns, [&](const TableColumn& column) {
                return (isText(column) || &column == &m_spec.columns.front()) &&
                       textOf(column, snapshot, object).contains(word, Qt::CaseInsensitive);
            });
        });
    }
    rebuild([&] { m_conditions = std::move(conditions); });
}

void ObjectTableModel::rebuild(const std::function<void()>& change) {
    beginResetModel();
    change();
    const TableColumn& column = m_spec.columns[m_spec.sortColumn];
    std::vector<std::pair<double, Index>> keyed;
    for (Index object = 0, count = unfilteredCount(); object < count; ++object) {
        if (!std::ranges::all_of(m_conditions, [&](const Condition& holds) { return holds(m_snapshot, object); }))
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
