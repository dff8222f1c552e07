#include "gui/model/TableSpec.h"

#include "engine/model/Error.h"
#include "gui/model/Text.h"

#include <QRegularExpression>

namespace tracklens::gui {
namespace {

RowCondition parseComparison(const TableSpec& spec, const QString& key, bool absolute, const QString& relation,
                             const QString& operand) {
    auto column = std::ranges::find_if(spec.columns, [&](const TableColumn& each) {
        return each.key.compare(key, Qt::CaseInsensitive) == 0 || each.title.compare(key, Qt::CaseInsensitive) == 0;
    });
    if (column == spec.columns.end())
        column = std::ranges::find_if(
            spec.columns, [&](const TableColumn& each) { return each.key.startsWith(key, Qt::CaseInsensitive); });
    if (column == spec.columns.end()) {
        QStringList keys;
        for (const TableColumn& each : spec.columns)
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

} // namespace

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

RowCondition parseFilter(const TableSpec& spec, const QString& filter) {
    static const QRegularExpression term(R"((\|?)([^\s|<>=!]+)\1\s*(<=|>=|!=|==|=|<|>)\s*(\S+)|\S+)");
    std::vector<RowCondition> conditions;
    for (const QRegularExpressionMatch& match : term.globalMatch(filter)) {
        if (match.hasCaptured(3)) {
            conditions.push_back(parseComparison(spec, match.captured(2), match.capturedLength(1) > 0,
                                                 match.captured(3), match.captured(4)));
            continue;
        }
        conditions.emplace_back(
            [columns = spec.columns, word = match.captured()](const Snapshot& snapshot, Index object) {
                return std::ranges::any_of(columns, [&](const TableColumn& column) {
                    return (isText(column) || &column == &columns.front()) &&
                           textOf(column, snapshot, object).contains(word, Qt::CaseInsensitive);
                });
            });
    }
    return [conditions](const Snapshot& snapshot, Index object) {
        return std::ranges::all_of(conditions, [&](const RowCondition& holds) { return holds(snapshot, object); });
    };
}

} // namespace tracklens::gui
