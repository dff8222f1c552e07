#pragma once

#include "engine/io/text/Rows.h"

#include <optional>

namespace tracklens {

/// The names that one column goes by, the usual one first.
using Names = std::vector<std::string_view>;

/// A column's title. Letter case, spaces and punctuation do not count: "Hit ID" is "hit_id".
class ColumnTitle {
public:
    explicit ColumnTitle(std::string_view written);

    const std::string& written() const { return m_written; }
    bool is(std::string_view name) const;
    /// Also true for "x_cm", "x [cm]" or "x/cm" if `name` is "x".
    bool isWithUnit(std::string_view name) const;
    /// In brackets any word, else only a known unit. May be empty.
    const std::string& unit() const { return m_unit; }

    /// It now goes by this name, with its own unit unless the name has one. written() stays.
    void rename(std::string_view name);
    bool isRenamed() const { return m_isRenamed; }

private:
    std::string m_written;
    std::string m_key;
    std::string m_keyWithoutUnit;
    std::string m_unit;
    bool m_isRenamed = false;
};

/// The column of this title is read under this name. One that had the name before is not read.
struct Renaming {
    std::string name;
    std::string title;
};

struct Header {
    std::vector<ColumnTitle> titles;
    std::size_t line = 0;
    Rows rows;                             ///< those below it
    std::vector<std::string> renamed = {}; ///< the titles of the renamings that found their column
};

/// Finds the separator, and the line that names the required columns below any titles and comments. If no line
/// names them all, it gives the one that names the most; nothing if none names any.
std::optional<Header> findHeader(std::string_view text, const std::string& origin, const std::vector<Names>& required,
                                 const std::vector<Renaming>& renamings = {});

} // namespace tracklens
