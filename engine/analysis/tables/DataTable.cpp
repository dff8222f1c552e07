#include "engine/analysis/tables/DataTable.h"

#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <algorithm>
#include <numeric>

namespace tracklens {

std::string DataColumn::text(Index row) const {
    if (std::isnan(number(row)))
        return {};
    if (isNamed())
        return names[static_cast<std::size_t>(values[row])];
    if (type == ColumnType::Number)
        return decimals == 0 ? std::to_string(std::llround(values[row])) : exactText(values[row]);
    return type == ColumnType::SignedId ? std::to_string(static_cast<std::int64_t>(ids[row]))
                                        : std::to_string(ids[row]);
}

const DataColumn* DataTable::find(std::string_view name) const {
    const std::string wanted = lowerCased(name);
    auto found = std::ranges::find(columns, wanted, &DataColumn::key);
    if (found == columns.end())
        found = std::ranges::find(columns, wanted, [](const DataColumn& each) { return lowerCased(each.title); });
    if (found == columns.end())
        found = std::ranges::find_if(columns, [&](const DataColumn& each) { return each.key.starts_with(wanted); });
    return found == columns.end() ? nullptr : &*found;
}

const DataColumn& DataTable::column(std::string_view name) const {
    if (const DataColumn* found = find(name))
        return *found;
    std::vector<std::string> keys;
    std::ranges::transform(columns, std::back_inserter(keys), &DataColumn::key);
    throw Error(concat("There is no column ", name, ". The columns are ", joined(keys), "."));
}

std::size_t DataTable::bytes() const {
    std::size_t sum = std::span(objects).size_bytes();
    for (const DataColumn& each : columns) {
        sum += sizeof each + std::span(each.values).size_bytes() + std::span(each.ids).size_bytes();
        for (const std::string& name : each.names)
            sum += sizeof(std::string) + name.capacity();
    }
    return sum;
}

DataColumn& DataTable::add(DataColumn column) {
    if (std::ranges::all_of(column.values, [](float value) { return std::isnan(value); }))
        column.values = std::vector<float>();
    return columns.emplace_back(std::move(column));
}

void sortRows(const TableParts& parts, std::size_t column, bool descending, std::vector<RowRef>& rows) {
    const auto columnOf = [&](RowRef at) -> const DataColumn& { return parts[at.part]->columns[column]; };
    const auto filled = std::ranges::stable_partition(rows, [&](RowRef at) {
                            return !std::isnan(columnOf(at).number(at.row));
                        }).begin();
    const auto sortBy = [&](const auto& keyOf) {
        std::vector<std::pair<decltype(keyOf(RowRef())), RowRef>> keyed;
        std::transform(rows.begin(), filled, std::back_inserter(keyed),
                       [&](RowRef at) { return std::pair(keyOf(at), at); });
        std::ranges::stable_sort(
            keyed, [&](const auto& a, const auto& b) { return descending ? b.first < a.first : a.first < b.first; });
        std::ranges::transform(keyed, rows.begin(), [](const auto& entry) { return entry.second; });
    };
    const ColumnType type = parts.empty() ? ColumnType::Number : parts[0]->columns[column].type;
    if (type == ColumnType::Text)
        sortBy([&](RowRef at) {
            return std::string_view(columnOf(at).names[static_cast<std::size_t>(columnOf(at).values[at.row])]);
        });
    else if (type == ColumnType::UnsignedId)
        sortBy([&](RowRef at) { return columnOf(at).ids[at.row]; });
    else
        sortBy([&](RowRef at) { return columnOf(at).number(at.row); });
}

std::vector<std::size_t> columnOrder(const DataTable& table, bool withEvent) {
    std::vector<std::size_t> order(table.columns.size() - 1);
    std::iota(order.begin(), order.end(), 0);
    if (withEvent)
        order.insert(order.begin(), order.size());
    return order;
}

std::string formatKeys(const DataTable& table, std::span<const std::size_t> columns, char separator) {
    std::string line;
    for (const std::size_t index : columns)
        (line += table.columns[index].key) += separator;
    line.back() = '\n';
    return line;
}

std::string formatRow(const DataTable& table, Index row, std::span<const std::size_t> columns, char separator) {
    std::string line;
    for (const std::size_t index : columns) {
        const DataColumn& column = table.columns[index];
        (line += column.isNamed() ? csvText(column.text(row), separator) : column.text(row)) += separator;
    }
    line.back() = '\n';
    return line;
}

} // namespace tracklens
