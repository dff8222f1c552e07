#include "engine/analysis/tables/Filter.h"

#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"
#include "engine/io/text/Units.h"
#include "engine/model/Error.h"

#include <algorithm>

namespace tracklens {
namespace {

constexpr std::string_view filterSpace = " \t\r\n";
constexpr std::string_view endOfName = " \t\r\n<>=!";

/// Takes what comes before one of `ends` off the text, or what stands in quotes; and the space after it.
std::string takeWord(std::string_view& text, std::string_view ends) {
    const bool isQuoted = text.starts_with('"') || text.starts_with('\'');
    const std::size_t end = isQuoted ? text.find(text.front(), 1) : std::min(text.find_first_of(ends), text.size());
    if (end == std::string_view::npos)
        throw Error(concat("The quotation mark of ", printable(text), " is not closed"));
    std::string word(isQuoted ? text.substr(1, end - 1) : text.substr(0, end));
    if (!isQuoted && word.ends_with(','))
        word.pop_back();
    text.remove_prefix(std::min(text.find_first_not_of(filterSpace, end + (isQuoted ? 1 : 0)), text.size()));
    return word;
}

std::string takeRelation(std::string_view& text) {
    const std::string relation(text.substr(0, text.find_first_not_of("<>=!")));
    if (!relation.empty() && std::string_view(" < <= > >= = == != ").find(' ' + relation + ' ') == std::string::npos)
        throw Error(relation + " is not one of <, <=, >, >=, = and !=");
    text.remove_prefix(std::min(text.find_first_not_of(filterSpace, relation.size()), text.size()));
    return relation;
}

void keepWithWord(const DataTable& table, const std::string& word, std::vector<char>& passes) {
    const auto hasWord = [wanted = lowerCased(word)](const std::string& text) {
        return lowerCased(text).find(wanted) != std::string::npos;
    };
    std::vector<char> found(passes.size());
    for (const DataColumn& column : std::span(table.columns).first(table.columns.size() - 1)) {
        const bool isFirst = &column == table.columns.data();
        if (column.values.empty() || !(isFirst || (column.isNamed() && column.isListed)))
            continue;
        std::vector<char> byName(column.names.size());
        std::ranges::transform(column.names, byName.begin(), hasWord);
        for (Index row = 0; row < table.rowCount(); ++row) {
            if (const double value = column.number(row); !std::isnan(value))
                found[row] = found[row] ||
                             (column.isNamed() ? byName[static_cast<std::size_t>(value)] : hasWord(column.text(row)));
        }
    }
    std::ranges::transform(passes, found, passes.begin(), std::logical_and());
}

/// The number that an operand stands for in a column.
double limitOf(const DataColumn& column, const std::string& operand) {
    std::string name = lowerCased(operand);
    name = name == "true" ? "yes" : name == "false" ? "no" : name;
    if (const auto found = std::ranges::find(column.names, name, lowerCased); found != column.names.end())
        return static_cast<double>(found - column.names.begin());
    if (const std::optional<double> number = parseReal(operand); number && !std::isnan(*number))
        return *number;
    throw Error(printable(operand) + " is not " +
                (column.type == ColumnType::Category ? "one of " + joined(column.names) : "a number"));
}

} // namespace

Filter::Filter(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(filterSpace), text.size()));
    while (!text.empty()) {
        std::string name = takeWord(text, endOfName);
        const std::string relation = takeRelation(text);
        if (relation.empty()) {
            const bool followsComparison =
                !m_alternatives.back().empty() && !m_alternatives.back().back().column.empty();
            if (const std::string word = lowerCased(name); word == "or" || word == "||")
                m_alternatives.emplace_back();
            else if (word == "not")
                throw Error("\"not\" is not known; write, for instance, truth != fake");
            else if (followsComparison && (unitSize(word, Dimension::Length) || unitSize(word, Dimension::Momentum)))
                throw Error("Leave out " + name + ": a number is in the unit that its column's key ends in");
            else if (word != "and" && word != "&&" && !word.empty())
                m_alternatives.back().push_back({{}, false, {}, name});
            continue;
        }
        if (name.empty() || text.empty())
            throw Error(concat(relation, name.empty() ? " needs a column before it" : " needs a value after it"));
        const bool isAbsolute = name.size() > 2 && name.starts_with('|') && name.ends_with('|');
        m_alternatives.back().push_back(
            {isAbsolute ? name.substr(1, name.size() - 2) : name, isAbsolute, relation, takeWord(text, filterSpace)});
    }
    if (m_alternatives.size() > 1 && std::ranges::any_of(m_alternatives, &std::vector<Condition>::empty))
        throw Error("\"or\" needs a condition on each side");
}

void Filter::narrow(const DataTable& table, const Condition& condition, std::vector<char>& passes) {
    if (condition.column.empty())
        return keepWithWord(table, condition.operand, passes);
    const DataColumn& column = table.column(condition.column);
    const bool less = condition.relation.starts_with('<') || condition.relation == "!=";
    const bool more = condition.relation.starts_with('>') || condition.relation == "!=";
    const bool equal = condition.relation.ends_with('=') && condition.relation != "!=";
    const auto keep = [&](bool keepsEmpty, const auto& holds) {
        for (Index row = 0; row < table.rowCount(); ++row) {
            const double value = column.number(row);
            passes[row] = passes[row] && (std::isnan(value) ? keepsEmpty : holds(row, value));
        }
    };
    const std::string operand = lowerCased(condition.operand);
    const std::optional<WholeNumber> whole = parseWholeNumber(operand);
    if (less == more && operand == "none") {
        keep(equal, [&](Index, double) { return !equal; });
    } else if (less == more && column.type == ColumnType::Text) {
        std::vector<char> isSame;
        isSame.reserve(column.names.size());
        for (const std::string& name : column.names)
            isSame.push_back(lowerCased(name) == operand ? 1 : 0);
        keep(!equal, [&](Index, double value) { return (isSame[static_cast<std::size_t>(value)] != 0) == equal; });
    } else if (less == more && column.isId() && whole) {
        const std::uint64_t id = whole->negative ? ~whole->magnitude + 1 : whole->magnitude;
        keep(false, [&](Index row, double) { return (column.ids[row] == id) == equal; });
    } else if (column.type == ColumnType::Text && !(whole && column.key == "layer")) {
        throw Error(column.key + " is text, and goes only with = and !=");
    } else {
        const double exact = limitOf(column, condition.operand);
        const double limit = column.isId() ? exact : static_cast<float>(exact);
        // Equal means equal as shown.
        const double tolerance = less == more ? 0.5 * std::pow(10.0, -column.decimals) : 0;
        keep(false, [&](Index, double own) {
            const double value = condition.isAbsolute ? std::abs(own) : own;
            return std::abs(value - limit) <= tolerance ? equal : value < limit ? less : more;
        });
    }
}

std::vector<char> Filter::rowsOf(const DataTable& table) const {
    std::vector<char> any(table.rowCount());
    for (const std::vector<Condition>& conditions : m_alternatives) {
        std::vector<char> passes(table.rowCount(), 1);
        for (const Condition& condition : conditions)
            narrow(table, condition, passes);
        std::ranges::transform(any, passes, any.begin(), std::logical_or());
    }
    return any;
}

bool Filter::suits(const DataTable& table) const {
    return std::ranges::all_of(m_alternatives, [&](const std::vector<Condition>& conditions) {
        return std::ranges::all_of(conditions, [&](const Condition& condition) {
            return std::ranges::count(table.columns, condition.column, &DataColumn::key) > 0;
        });
    });
}

std::vector<RowRef> rowsPassing(const TableParts& parts, std::span<const Filter> filters) {
    std::vector<RowRef> rows;
    for (Index part = 0; part < parts.size(); ++part) {
        std::vector<char> passes(parts[part]->rowCount(), 1);
        for (const Filter& filter : filters)
            std::ranges::transform(passes, filter.rowsOf(*parts[part]), passes.begin(), std::logical_and());
        for (Index row = 0; row < passes.size(); ++row) {
            if (passes[row])
                rows.push_back({part, row});
        }
    }
    return rows;
}

std::string filterOperand(const std::string& text) {
    if (!text.empty() && text.find_first_of(" \t\"',<>=!") == std::string::npos)
        return text;
    const char mark = text.find('"') == std::string::npos ? '"' : '\'';
    return mark + text + mark;
}

} // namespace tracklens
