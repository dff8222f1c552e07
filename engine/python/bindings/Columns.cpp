#include "engine/python/bindings/Columns.h"

#include "engine/io/text/Strings.h"

#include <nanobind/stl/string.h>

#include <algorithm>

namespace tracklens::python {
namespace {

namespace nb = nanobind;

template <class Value, class Of>
nb::object gather(const DataColumn& column, const std::vector<Index>& rows, Value none, const Of& of) {
    std::vector<Value> values(rows.size(), none);
    for (std::size_t i = 0; i < rows.size() && !column.values.empty(); ++i) {
        if (!std::isnan(column.values[rows[i]]))
            values[i] = static_cast<Value>(of(rows[i]));
    }
    return arrayOf(std::move(values));
}

std::u32string codePointsOf(const std::string& text) {
    if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; }))
        return {text.begin(), text.end()};
    const nb::object decoded = nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
    std::u32string points(nb::len(decoded), 0);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = PyUnicode_ReadChar(decoded.ptr(), static_cast<Py_ssize_t>(i));
    return points;
}

/// NumPy's strings are code points, padded with zeros to one width.
nb::tuple textsOf(const DataColumn& column, const std::vector<Index>& rows) {
    std::vector<std::u32string> names(column.names.size());
    std::ranges::transform(column.names, names.begin(), codePointsOf);
    std::size_t width = 1;
    for (const std::u32string& name : names)
        width = std::max(width, name.size());
    std::vector<std::uint32_t> points(width * rows.size());
    for (std::size_t i = 0; i < rows.size() && !column.values.empty(); ++i) {
        if (const float name = column.values[rows[i]]; !std::isnan(name))
            std::ranges::copy(names[static_cast<std::size_t>(name)], &points[i * width]);
    }
    return nb::make_tuple(arrayOf(std::move(points)), concat('U', width));
}

nb::tuple columnOf(const DataColumn& column, const std::vector<Index>& rows, std::uint64_t noParticle) {
    const auto value = [&](Index row) { return column.values[row]; };
    const auto id = [&](Index row) { return column.ids[row]; };
    if (column.names == std::vector<std::string>{"no", "yes"})
        return nb::make_tuple(gather<std::uint8_t>(column, rows, 0, value), "bool");
    if (column.isNamed())
        return textsOf(column, rows);
    if (column.key == "particle_id")
        return nb::make_tuple(gather<std::uint64_t>(column, rows, noParticle, id), "uint64");
    if (column.isId())
        return nb::make_tuple(gather<std::int64_t>(column, rows, -1, id), "int64");
    if (column.decimals == 0 && column.key != "charge")
        return nb::make_tuple(gather<std::int64_t>(column, rows, -1, value), "int64");
    return nb::make_tuple(gather<float>(column, rows, NAN, value), "float32");
}

} // namespace

nb::dict columnsOf(const DataTable& table, const std::vector<char>& passes, std::uint64_t noParticle) {
    std::vector<Index> rows;
    for (Index row = 0; row < table.rowCount(); ++row) {
        if (passes[row])
            rows.push_back(row);
    }
    nb::dict columns;
    for (const std::size_t index : columnOrder(table, true))
        columns[table.columns[index].key.c_str()] = columnOf(table.columns[index], rows, noParticle);
    return columns;
}

} // namespace tracklens::python
