#pragma once

#include <array>
#include <string>
#include <vector>

namespace tracklens {

/// A space stands for any run of spaces and tabs.
inline constexpr std::array fieldSeparators{',', ';', '\t', '|', ' '};

/// Splits delimited text into rows of fields, without their quotes and padding. Lines end in LF, CRLF or CR.
/// Empty rows and comments are passed over. The text must outlive it.
class Rows {
public:
    Rows(std::string_view text, std::string origin, char separator, std::size_t firstLine = 1);

    /// False at the end. Throws Error for an unclosed quote or an overlong line.
    bool next();

    /// Valid until the next row is read.
    const std::vector<std::string_view>& fields() const { return m_fields; }
    std::size_t line() const { return m_line; }
    std::size_t nextLine() const { return m_nextLine; }
    const std::string& origin() const { return m_origin; }
    std::string_view rest() const { return m_rest; }
    char separator() const { return m_separator; }

    /// Takes the first line off `text`.
    static std::string_view takeLine(std::string_view& text);

private:
    void splitSimple(std::string_view line);
    void splitGeneral();
    std::string_view takeQuoted();

    std::string_view m_rest;
    std::string m_origin;
    char m_separator;
    std::size_t m_line = 0;
    std::size_t m_nextLine;
    std::vector<std::string_view> m_fields;
};

} // namespace tracklens
