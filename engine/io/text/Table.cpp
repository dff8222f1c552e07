#include "engine/io/text/Table.h"

#include "engine/io/Limits.h"
#include "engine/io/text/Numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tracklens {
namespace {

/// For the columns that --column can name.
std::string columnAdvice(const Names& names) {
    for (const std::string_view name :
         {"x", "y", "z", "layer_id", "hit_id", "particle_id", "vx", "vy", "vz", "px", "py", "pz", "q"}) {
        if (name == names[0])
            return concat("; if it has another title, pass --column ", name, "=TITLE");
    }
    return "";
}

Header requireHeader(std::string_view text, const std::string& origin, const std::vector<Names>& required,
                     const std::vector<Renaming>& renamings) {
    if (std::optional<Header> header = findHeader(text, origin, required, renamings))
        return std::move(*header);
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
        failAt(origin, 1, "the file is empty");
    if (text.substr(0, 1000).find('\0') != std::string_view::npos)
        failAt(origin, 1, "this is not a text file");
    std::vector<std::string> wanted;
    wanted.reserve(required.size());
    for (const Names& names : required)
        wanted.emplace_back(names[0]);
    failAt(origin, 1, "no header names the columns ", joined(wanted), "; the file begins with ",
           excerpt(Rows::takeLine(text)), columnAdvice(required[0]));
}

WholeNumber wholeNumberIn(const Table& table, const Column& column) {
    const std::optional<WholeNumber> number = parseWholeNumber(table.text(column));
    if (!number)
        table.failValue(column, "is not a whole number of at most 64 bits");
    if (number->digitsLost)
        table.failValue(column, "has lost digits, as when a spreadsheet rounds it; save the column as text");
    return *number;
}

} // namespace

Table::Table(std::string_view text, const std::string& origin, const std::vector<Names>& required,
             const TableOptions& options)
    : Table(requireHeader(text, origin, required, options.renamings)) {
    if (options.rows) {
        m_spans = *options.rows;
        m_header.rows = Rows("", origin, m_header.rows.separator());
    }
    for (const Names& names : required) {
        if (!indexOf(names, true))
            failMissing(names);
    }
}

Table::Table(Header header) : m_header(std::move(header)), m_namedCount(m_header.titles.size()) {
    while (m_namedCount > 0 && m_header.titles[m_namedCount - 1].written().empty())
        --m_namedCount;
}

std::optional<std::size_t> Table::indexOf(const Names& names, bool withUnit) const {
    const std::vector<ColumnTitle>& titles = m_header.titles;
    for (const ColumnTitle& title : titles) {
        if (title.isRenamed() &&
            std::ranges::any_of(names, [&](std::string_view name) { return title.isWithUnit(name); }))
            return &title - titles.data();
    }
    for (const std::string_view name : names) {
        const auto matches = [&](const ColumnTitle& t) { return withUnit ? t.isWithUnit(name) : t.is(name); };
        const auto first = std::ranges::find_if(titles, matches);
        if (first == titles.end())
            continue;
        if (const auto second = std::find_if(first + 1, titles.end(), matches); second != titles.end())
            failAt(origin(), m_header.line, "two columns, ", excerpt(first->written()), " and ",
                   excerpt(second->written()), ", both give ", name);
        return first - titles.begin();
    }
    return std::nullopt;
}

void Table::failMissing(const Names& names) const {
    std::vector<std::string> present;
    for (std::size_t i = 0; i < std::min<std::size_t>(m_namedCount, 30); ++i)
        present.push_back(excerpt(m_header.titles[i].written()));
    failAt(origin(), m_header.line, "there is no column '", names[0], "'; the columns are ", joined(present),
           columnAdvice(names));
}

void Table::failValue(const Column& column, std::string_view problem) const {
    const std::string title = printable(m_header.titles[column.index].written());
    if (text(column).empty())
        failAt(origin(), line(), title, " is empty");
    failAt(origin(), line(), title, " = ", excerpt(text(column)), " ", problem);
}

std::optional<Column> Table::find(const Names& names) const {
    const auto found = indexOf(names, false);
    return found ? std::optional(Column{*found}) : std::nullopt;
}

std::optional<Column> Table::find(const Names& names, Dimension dimension, double byDefault) const {
    const auto found = indexOf(names, true);
    if (!found)
        return std::nullopt;
    const ColumnTitle& title = m_header.titles[*found];
    if (std::ranges::any_of(names, [&](std::string_view name) { return title.is(name); }))
        return Column{*found, byDefault};
    if (const auto size = unitSize(title.unit(), dimension))
        return Column{*found, *size, true};
    failAt(origin(), m_header.line, "the unit of the column ", excerpt(title.written()), " is not one of ",
           dimension == Dimension::Length     ? "um, mm, cm, m"
           : dimension == Dimension::Momentum ? "MeV, GeV"
                                              : "T, mT, G, kG");
}

Column Table::require(const Names& names) const {
    if (const auto found = indexOf(names, false))
        return {*found};
    if (const auto found = indexOf(names, true)) // such as "q [e]"
        return {*found};
    failMissing(names);
}

Column Table::require(const Names& names, Dimension dimension, double byDefault) const {
    if (const auto column = find(names, dimension, byDefault))
        return *column;
    failMissing(names);
}

VectorColumns Table::requireVector(std::string_view prefix, Dimension dimension, double byDefault) const {
    VectorColumns columns;
    for (std::size_t axis = 0; axis < 3; ++axis)
        columns[axis] = require({concat(prefix, "xyz"[axis])}, dimension, byDefault);
    const auto stated = std::ranges::find(columns, true, &Column::unitStated);
    for (const Column& column : columns) {
        if (stated != columns.end() && !column.unitStated && column.scale != stated->scale)
            failAt(origin(), m_header.line, excerpt(m_header.titles[stated->index].written()), " states a unit and ",
                   excerpt(m_header.titles[column.index].written()), " does not; state it for all three axes");
    }
    return columns;
}

std::size_t Table::rowsAtMost(std::size_t limit, std::string_view what) const {
    std::size_t lines = 0;
    for (const RowSpan& span : m_spans) {
        for (Rows rows(span.text, "", m_header.rows.separator(), span.firstLine); rows.next();) {
            if (++lines > limit)
                failAt(origin(), rows.line(), "the event has more ", what, " than the limit of ", limit);
        }
    }
    for (std::string_view rest = m_header.rows.rest(); !rest.empty() && lines <= limit; ++lines)
        Rows::takeLine(rest);
    if (lines <= limit)
        return lines;
    std::size_t count = 0;
    for (Rows rows = m_header.rows; rows.next();) {
        if (++count > limit)
            failAt(origin(), rows.line(), "the file has more ", what, " than the limit of ", limit);
    }
    return count;
}

bool Table::next() {
    Rows& rows = m_header.rows;
    for (; !rows.next(); m_spans = m_spans.subspan(1)) {
        if (m_spans.empty())
            return false;
        rows = Rows(m_spans[0].text, origin(), rows.separator(), m_spans[0].firstLine);
    }
    std::size_t count = rows.fields().size();
    while (count > m_namedCount && rows.fields()[count - 1].empty())
        --count;
    if (count < m_namedCount)
        failAt(origin(), line(), "the row has ", count, " of ", m_namedCount, " fields",
               rows.rest().empty() ? "; the file seems to be cut short" : "");
    if (count > m_header.titles.size())
        failAt(origin(), line(), "the row has ", count, " fields where ", m_namedCount, " are expected",
               rows.separator() == ',' ? "; decimal commas need quotes or another separator" : "");
    return true;
}

/// "1,234" is read as 1.234, so a file in which other numbers have a point must be refused.
void Table::checkDecimalMark(const Column& column) {
    const std::string_view value = text(column);
    if (m_otherDecimalMark == 0) {
        if (const std::size_t mark = value.find_first_of(".,"); mark != std::string_view::npos) {
            m_otherDecimalMark = value[mark] == '.' ? ',' : '.';
            m_decimalMarkLine = line();
        }
    } else if (std::ranges::find(value, m_otherDecimalMark) != value.end()) {
        failValue(column, concat("has another decimal mark than line ", m_decimalMarkLine,
                                 "; use one mark, and no thousands separator"));
    }
}

double Table::real(const Column& column) {
    const std::optional<double> number = parseReal(text(column));
    if (!number)
        failValue(column, "is not a number");
    const double scaled = *number * column.scale;
    if (!(std::fabs(scaled) <= std::numeric_limits<float>::max()))
        failValue(column, "is not a finite number");
    checkDecimalMark(column);
    return scaled;
}

float Table::length(const Column& column) {
    const double cm = real(column);
    if (std::fabs(cm) > limits::lengthCm)
        failValue(column, concat("is beyond ", limits::lengthCm / 100, " m; is the unit right?"));
    return static_cast<float>(cm);
}

Vector3 Table::position(const VectorColumns& columns) {
    return {length(columns[0]), length(columns[1]), length(columns[2])};
}

Vector3 Table::vector(const VectorColumns& columns) {
    const auto component = [&](std::size_t axis) { return static_cast<float>(real(columns[axis])); };
    return {component(0), component(1), component(2)};
}

std::int64_t Table::integer(const Column& column) const {
    const WholeNumber number = wholeNumberIn(*this, column);
    if (number.magnitude >> 63 != 0)
        failValue(column, "is too large");
    const auto magnitude = static_cast<std::int64_t>(number.magnitude);
    return number.negative ? -magnitude : magnitude;
}

Index Table::index(const Column& column) const {
    const std::int64_t number = integer(column);
    if (number < 0 || number >= noIndex)
        failValue(column, concat("is not between 0 and ", noIndex - 1));
    return static_cast<Index>(number);
}

std::uint64_t Table::bits(const Column& column) const {
    const WholeNumber number = wholeNumberIn(*this, column);
    return number.negative ? 0 - number.magnitude : number.magnitude;
}

} // namespace tracklens
