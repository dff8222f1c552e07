#pragma once

#include "engine/analysis/tables/DataTable.h"

namespace tracklens {

/// Conditions on the rows of a table, such as `pt > 2 |eta| <= 1 or cause = "masked hit"`. Those side by side must
/// all hold, and "or" parts alternatives. A word alone is looked for in the first column and in those of text.
/// "none" stands for an empty cell, which fails every other comparison.
class Filter {
public:
    /// Throws Error.
    explicit Filter(std::string_view text = {});

    bool isEmpty() const { return m_alternatives.front().empty(); }
    /// For each row, whether it passes. Throws Error for a column or a name that the table lacks.
    std::vector<char> rowsOf(const DataTable& table) const;
    void check(const DataTable& table) const { rowsOf(table); }
    /// Whether the table has every column that is named, under that whole key.
    bool suits(const DataTable& table) const;

private:
    struct Condition {
        std::string column; ///< empty for a word
        bool isAbsolute = false;
        std::string relation;
        std::string operand;
    };

    static void narrow(const DataTable& table, const Condition& condition, std::vector<char>& passes);

    std::vector<std::vector<Condition>> m_alternatives{1};
};

/// Those that pass all the filters, in the order of the parts. Throws Error.
std::vector<RowRef> rowsPassing(const TableParts& parts, std::span<const Filter> filters);

/// `text`, in quotes if a filter needs them.
std::string filterOperand(const std::string& text);

} // namespace tracklens
