#include "engine/io/FieldFile.h"

#include "engine/io/InputFile.h"
#include "engine/io/field/FieldGridding.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Table.h"

#include <algorithm>

namespace tracklens {
namespace {

bool isNumber(std::string_view text) {
    return parseReal(text).has_value();
}

/// Lines such as "R(mm)= 0 Z(mm)= -160 Bz(tesla)= 3.8", with each '=' already made a space.
std::optional<Header> headerOfKeyedRows(std::string_view text, const std::string& origin) {
    const Rows start(text, origin, ' ');
    Rows rows = start;
    if (!rows.next() || rows.fields().size() < 8 || rows.fields().size() % 2 != 0)
        return std::nullopt;
    Header header{{}, rows.line(), start};
    for (std::size_t i = 0; i < rows.fields().size(); i += 2) {
        if (isNumber(rows.fields()[i]) || !isNumber(rows.fields()[i + 1]))
            return std::nullopt;
        header.titles.emplace_back("key");
        header.titles.emplace_back(rows.fields()[i]);
    }
    return header;
}

/// Four or six numbers on a line, below any title.
Header headerOfBareRows(std::string_view text, const std::string& origin) {
    for (std::size_t line = 1; !text.empty() && line <= 1000; ++line) {
        const std::string_view fromHere = text;
        const std::string_view first = Rows::takeLine(text);
        for (const char separator : {';', '\t', '|', ' ', ','}) {
            Rows rows(first, origin, separator, line);
            if (!rows.next())
                continue;
            std::vector<std::string_view> fields = rows.fields();
            while (fields.back().empty())
                fields.pop_back();
            if ((fields.size() != 4 && fields.size() != 6) || !std::ranges::all_of(fields, isNumber))
                continue;
            const Names names =
                fields.size() == 4 ? Names{"r", "z", "Br", "Bz"} : Names{"x", "y", "z", "Bx", "By", "Bz"};
            return {std::vector<ColumnTitle>(names.begin(), names.end()), line,
                    Rows(fromHere, origin, separator, line)};
        }
    }
    failAt(origin, 1, "this is no field map: no line has the four numbers r z Br Bz or the six x y z Bx By Bz");
}

/// Nothing if no line names the columns; a comment that merely mentions them does not.
std::optional<Header> namedHeader(std::string_view text, const std::string& origin) {
    const std::vector<Names> required{{"r", "x"}, {"z"}, {"br", "bx"}, {"bz"}};
    std::optional<Header> header = findHeader(text, origin, required);
    if (!header)
        return std::nullopt;
    const auto has = [&](std::string_view name) {
        return std::ranges::any_of(header->titles, [&](const ColumnTitle& title) { return title.isWithUnit(name); });
    };
    Rows rows = header->rows;
    return has("z") && has("bz") && rows.next() && rows.fields().size() >= header->titles.size() ? header
                                                                                                 : std::nullopt;
}

FieldSamples readSamples(Table table, std::optional<double> cmPerUnit) {
    using enum Dimension;
    FieldSamples samples;
    samples.origin = table.origin();
    const double unit = cmPerUnit.value_or(1);
    const bool cartesian = table.find({"bx"}, FluxDensity, 1).has_value();
    samples.kind = cartesian ? FieldKind::Cartesian : FieldKind::Cylindrical;
    const std::optional<Column> columns[] = {
        table.require({cartesian ? "x" : "r"}, Length, unit),
        cartesian ? std::optional(table.require({"y"}, Length, unit)) : std::nullopt,
        table.require({"z"}, Length, unit),
        table.require({cartesian ? "bx" : "br"}, FluxDensity, 1),
        cartesian ? table.require({"by"}, FluxDensity, 1) : table.find({"bphi"}, FluxDensity, 1),
        table.require({"bz"}, FluxDensity, 1)};
    for (const std::optional<Column>& other : {columns[1], columns[2]}) {
        if (other && !cmPerUnit && other->unitStated != columns[0]->unitStated)
            failIn(table.origin(), "only some of the coordinates state their unit");
    }
    samples.unitKnown = cmPerUnit || columns[0]->unitStated;
    samples.points.reserve(table.rowsAtMost(limits::fieldPoints, "field points"));
    while (table.next()) {
        float v[6];
        for (std::size_t i = 0; i < 6; ++i) {
            v[i] = columns[i] ? static_cast<float>(table.real(*columns[i])) : 0;
            if (i >= 3 && std::fabs(v[i]) > limits::fieldTesla)
                table.failValue(*columns[i], concat("is above ", limits::fieldTesla,
                                                    " T; if it is in gauss, say so in a header: Bz[G]"));
        }
        samples.points.push_back({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, static_cast<Index>(table.line())});
    }
    return samples;
}

/// Nothing unless the text is made of numbers.
std::optional<Field> parseConstant(const std::string& text) {
    std::string numbers = text;
    if (numbers.ends_with('T'))
        numbers.pop_back();
    if (numbers.find_first_of("\"\r\n") != std::string::npos)
        return std::nullopt;
    std::ranges::replace(numbers, ',', ' ');
    Rows rows(numbers, "--field", ' ');
    if (!rows.next() || !std::ranges::all_of(rows.fields(), isNumber))
        return std::nullopt;
    std::vector<float> values;
    for (const std::string_view field : rows.fields()) {
        const double tesla = *parseReal(field);
        if (!(std::fabs(tesla) <= limits::fieldTesla))
            throw Error(concat("the field ", excerpt(text), " is not within ±", limits::fieldTesla, " T"));
        values.push_back(static_cast<float>(tesla));
    }
    if (values.size() != 1 && values.size() != 3)
        throw Error(concat("the field ", excerpt(text), " must be one number or Bx,By,Bz; decimals take a point"));
    return values.size() == 1 ? Field::alongZ(values[0]) : Field{{values[0], values[1], values[2]}, nullptr};
}

} // namespace

FieldMap parseFieldMap(std::string_view text, const std::string& origin, std::optional<double> cmPerUnit,
                       std::vector<std::string>& notes) {
    std::string withoutEquals;
    std::optional<Header> header;
    if (text.find('=') != std::string_view::npos) {
        withoutEquals = text;
        std::ranges::replace(withoutEquals, '=', ' ');
        header = headerOfKeyedRows(withoutEquals, origin);
    }
    if (!header)
        header = namedHeader(text, origin);
    FieldSamples samples = readSamples(Table(header ? *header : headerOfBareRows(text, origin)), cmPerUnit);
    std::vector<std::string> titles;
    for (const ColumnTitle& title : header ? header->titles : std::vector<ColumnTitle>())
        titles.push_back(title.written());
    samples.hasActsHeader = header && header->rows.separator() != ' ' &&
                            (joined(titles, ",") == "r,z,Br,Bz" || joined(titles, ",") == "x,y,z,Bx,By,Bz");
    return arrangeOnGrid(samples, notes);
}

Field loadField(const std::string& valueOrFile, std::optional<double> cmPerUnit, std::vector<std::string>& notes) {
    if (std::optional<Field> constant = parseConstant(valueOrFile))
        return *constant;
    if (std::error_code ignored; !std::filesystem::exists(valueOrFile, ignored))
        throw Error(concat("the field '", valueOrFile, "' is neither a number of tesla, nor Bx,By,Bz, nor a file"));
    return {{}, std::make_shared<FieldMap>(parseFieldMap(readText({valueOrFile}), valueOrFile, cmPerUnit, notes))};
}

} // namespace tracklens
