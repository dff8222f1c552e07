#pragma once

#include "engine/io/text/FileError.h"
#include "engine/io/text/Header.h"
#include "engine/io/text/Units.h"
#include "engine/model/Portable.h"
#include "engine/model/Vector3.h"

#include <span>

namespace tracklens {

struct Column {
    std::size_t index = 0;
    double scale = 1; ///< to cm, GeV or T
    bool unitStated = false;
};

using VectorColumns = std::array<Column, 3>;

/// Whole lines of a text.
struct RowSpan {
    std::string_view text;
    std::size_t firstLine = 0;
};

struct TableOptions {
    std::vector<Renaming> renamings = {};
    std::optional<std::span<const RowSpan>> rows = {}; ///< the part of the text to read, if not all
};

/// Reads a delimited file row by row, by the names of its columns. Every Error names the file, the line and the
/// cause. The text must outlive it.
class Table {
public:
    /// Finds the header by the required columns, and throws if one is missing.
    Table(std::string_view text, const std::string& origin, const std::vector<Names>& required,
          const TableOptions& options = {});
    explicit Table(Header header);

    std::optional<Column> find(const Names& names) const;
    Column require(const Names& names) const;
    /// `byDefault` is the size of the unit if the title states none.
    std::optional<Column> find(const Names& names, Dimension dimension, double byDefault) const;
    Column require(const Names& names, Dimension dimension, double byDefault) const;
    /// The columns PREFIXx, PREFIXy and PREFIXz.
    VectorColumns requireVector(std::string_view prefix, Dimension dimension, double byDefault) const;

    /// An upper bound on the rows to come. Throws if there are more than `limit`, which it calls `what`.
    std::size_t rowsAtMost(std::size_t limit, std::string_view what) const;

    /// Moves to the next row; false at the end.
    bool next();

    std::string_view text(const Column& column) const { return m_header.rows.fields()[column.index]; }
    bool filled(const std::optional<Column>& column) const { return column && !text(*column).empty(); }
    /// Finite as a float, in cm, GeV or T.
    double real(const Column& column);
    /// A real that is within the size of any detector.
    float length(const Column& column);
    Vector3 position(const VectorColumns& columns);
    Vector3 vector(const VectorColumns& columns);
    std::int64_t integer(const Column& column) const;
    /// From 0 to 2³² − 2.
    Index index(const Column& column) const;
    /// 64 bits, whether written with a sign or without.
    std::uint64_t bits(const Column& column) const;

    /// What is still to be read, of a table that is read whole.
    RowSpan rest() const { return {m_header.rows.rest(), m_header.rows.nextLine()}; }
    const std::string& title(const Column& column) const { return m_header.titles[column.index].written(); }
    const std::vector<std::string>& renamed() const { return m_header.renamed; }
    std::size_t line() const { return m_header.rows.line(); }
    const std::string& origin() const { return m_header.rows.origin(); }
    [[noreturn]] void failValue(const Column& column, std::string_view problem) const;

private:
    std::optional<std::size_t> indexOf(const Names& names, bool withUnit) const;
    [[noreturn]] void failMissing(const Names& names) const;
    void checkDecimalMark(const Column& column);

    Header m_header;
    std::size_t m_namedCount;         ///< columns up to the last that has a title
    std::span<const RowSpan> m_spans; ///< still to come
    char m_otherDecimalMark = 0;
    std::size_t m_decimalMarkLine = 0;
};

} // namespace tracklens
