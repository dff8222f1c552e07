#pragma once

#include "engine/model/Portable.h"

#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tracklens {

enum class ColumnType : std::uint8_t {
    Number,
    SignedId,
    UnsignedId,
    Category, ///< one of a fixed list of names, which have an order
    Text,
};

struct DataColumn {
    std::string key; ///< in filters and in CSV files
    std::string title;
    ColumnType type = ColumnType::Number;
    int decimals = 0;
    /// NaN where a row has no value, and empty if none has. For a category or a text, the index into `names`.
    std::vector<float> values = {};
    std::vector<std::uint64_t> ids = {};
    std::vector<std::string> names = {};
    bool isListed = true; ///< else a file has it, but the window leaves it out

    bool isNamed() const { return type >= ColumnType::Category; }
    bool isId() const { return type == ColumnType::SignedId || type == ColumnType::UnsignedId; }
    double number(Index row) const {
        if (values.empty() || std::isnan(values[row]))
            return NAN;
        return type == ColumnType::SignedId     ? static_cast<double>(static_cast<std::int64_t>(ids[row]))
               : type == ColumnType::UnsignedId ? static_cast<double>(ids[row])
                                                : values[row];
    }
    /// In full; empty if the row has no value.
    std::string text(Index row) const;
};

/// The objects of one kind in one event. The last column names the event.
struct DataTable {
    std::vector<Index> objects; ///< what each row stands for, such as an index into Result::tracks
    std::vector<DataColumn> columns = {};
    Index event = 0; ///< its place in the sample

    Index rowCount() const { return static_cast<Index>(objects.size()); }
    /// By its key or title, or else by the start of its key, in any letter case; null if there is none.
    const DataColumn* find(std::string_view name) const;
    /// Throws Error, listing the columns.
    const DataColumn& column(std::string_view name) const;
    std::size_t bytes() const;

    /// Each of these adds a column, whose value `of` gives for an object. NaN or nothing leaves a cell empty.
    template <class Of>
    DataColumn& addNumbers(std::string key, std::string title, int decimals, const Of& of) {
        std::vector<float> values(objects.size());
        for (std::size_t row = 0; row < values.size(); ++row)
            values[row] = static_cast<float>(of(objects[row]));
        return add({std::move(key), std::move(title), ColumnType::Number, decimals, std::move(values)});
    }

    template <class Of>
    DataColumn& addNames(std::string key, std::string title, ColumnType type, std::vector<std::string> names,
                         const Of& of) {
        DataColumn& added = addNumbers(std::move(key), std::move(title), 0, of);
        added.type = type;
        added.names = std::move(names);
        return added;
    }

    template <class Of>
    DataColumn& addFlags(std::string key, std::string title, const Of& of) {
        return addNames(std::move(key), std::move(title), ColumnType::Category, {"no", "yes"}, of);
    }

    /// `of` gives a std::string, which may be empty.
    template <class Of>
    DataColumn& addTexts(std::string key, std::string title, const Of& of) {
        std::vector<std::string> texts;
        DataColumn& added = addNames(std::move(key), std::move(title), ColumnType::Text, {}, [&](Index object) {
            std::string text = of(object);
            if (text.empty())
                return NAN;
            texts.push_back(std::move(text));
            return static_cast<float>(texts.size() - 1);
        });
        added.names = std::move(texts);
        return added;
    }

    /// `of` gives a std::optional of a 64-bit integer.
    template <class Of>
    DataColumn& addIds(std::string key, std::string title, const Of& of) {
        std::vector<std::uint64_t> ids;
        DataColumn& added = addNumbers(std::move(key), std::move(title), 0, [&](Index object) {
            const auto id = of(object);
            ids.push_back(static_cast<std::uint64_t>(id.value_or(0)));
            return id ? 0 : NAN;
        });
        added.type = std::is_signed_v<decltype(of(0).value_or(0))> ? ColumnType::SignedId : ColumnType::UnsignedId;
        if (!added.values.empty())
            added.ids.assign(ids.begin(), ids.end());
        return added;
    }

private:
    DataColumn& add(DataColumn column);
};

/// The tables of several events, which have the same columns.
using TableParts = std::vector<std::shared_ptr<const DataTable>>;

struct RowRef {
    Index part = 0;
    Index row = 0;

    auto operator<=>(const RowRef&) const = default;
};

/// Empty cells come last. Equal rows keep their order.
void sortRows(const TableParts& parts, std::size_t column, bool descending, std::vector<RowRef>& rows);

/// The indices of all columns, with that of the event first or not at all.
std::vector<std::size_t> columnOrder(const DataTable& table, bool withEvent);

/// The line of keys, and one line of values in full. No text can be taken for a spreadsheet's formula.
std::string formatKeys(const DataTable& table, std::span<const std::size_t> columns, char separator = ',');
std::string formatRow(const DataTable& table, Index row, std::span<const std::size_t> columns, char separator = ',');

} // namespace tracklens
