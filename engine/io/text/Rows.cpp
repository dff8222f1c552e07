#include "engine/io/text/Rows.h"

#include "engine/io/Limits.h"
#include "engine/io/text/FileError.h"

#include <algorithm>

namespace tracklens {
namespace {

bool isComment(std::string_view line) {
    if (line.empty() || (line[0] >= '-' && line[0] <= '9' && line[0] != '/'))
        return false;
    line = withoutPadding(line);
    if (line.starts_with('"'))
        line.remove_prefix(1);
    // A spreadsheet's error in the first column is a bad value, not a comment.
    for (const std::string_view error : {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (line.starts_with(error))
            return false;
    }
    return line.starts_with('#') || line.starts_with('%') || line.starts_with("//") || line == "\x1a";
}

/// False if the line may hold quotes or padding.
bool isSimple(std::string_view line, char separator) {
    unsigned char special = 0;
    for (const char c : line)
        special |= static_cast<signed char>(c) <= '"' && c != separator;
    return special == 0 && separator != ' ';
}

} // namespace

Rows::Rows(std::string_view text, std::string origin, char separator, std::size_t firstLine)
    : m_rest(text), m_origin(std::move(origin)), m_separator(separator), m_nextLine(firstLine) {}

std::string_view Rows::takeLine(std::string_view& text) {
    // In blocks, so that a file with only one kind of line end is not searched to its end for the other.
    std::size_t end = 0;
    for (std::size_t found = std::string_view::npos; found == std::string_view::npos && end < text.size();) {
        const std::string_view block = text.substr(end, 256);
        const std::size_t feed = block.find('\n');
        found = std::min(feed, block.substr(0, feed).find('\r'));
        end += std::min(found, block.size());
    }
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    return line;
}

bool Rows::next() {
    while (!m_rest.empty()) {
        m_line = m_nextLine++;
        const std::string_view before = m_rest;
        const std::string_view line = takeLine(m_rest);
        if (line.size() > limits::lineBytes)
            failAt(m_origin, m_line, "the line is longer than the limit of ", limits::lineBytes, " bytes");
        if (line.empty() || isComment(line))
            continue;
        m_fields.clear();
        if (isSimple(line, m_separator)) {
            splitSimple(line);
        } else {
            m_rest = before;
            splitGeneral();
        }
        if (!std::ranges::all_of(m_fields, &std::string_view::empty))
            return true;
    }
    return false;
}

void Rows::splitSimple(std::string_view line) {
    const char separator = m_separator;
    const char* start = line.begin();
    for (const char& c : line) {
        if (c == separator) {
            m_fields.emplace_back(start, &c);
            start = &c + 1;
        }
    }
    m_fields.emplace_back(start, line.end());
}

void Rows::splitGeneral() {
    const auto isBlank = [this](char c) { return c == ' ' || (c == '\t' && m_separator != '\t'); };
    const auto atLineEnd = [this] { return m_rest.empty() || m_rest[0] == '\n' || m_rest[0] == '\r'; };
    const auto atFieldEnd = [&] {
        return atLineEnd() || (m_separator == ' ' ? isBlank(m_rest[0]) : m_rest[0] == m_separator);
    };
    const char* const rowStart = m_rest.data();
    while (true) {
        while (!m_rest.empty() && isBlank(m_rest[0]))
            m_rest.remove_prefix(1);
        if (m_separator == ' ' && atLineEnd())
            break;
        const char* const start = m_rest.data();
        const bool quoted = m_rest.starts_with('"');
        const std::string_view inside = quoted ? takeQuoted() : "";
        const char* const afterQuote = m_rest.data();
        while (!atFieldEnd())
            m_rest.remove_prefix(1);
        const bool onlyQuoted = quoted && withoutPadding({afterQuote, m_rest.begin()}).empty();
        m_fields.push_back(withoutPadding(onlyQuoted ? inside : std::string_view(start, m_rest.begin())));
        if (static_cast<std::size_t>(m_rest.data() - rowStart) > limits::lineBytes)
            failAt(m_origin, m_line, "the row is longer than the limit of ", limits::lineBytes, " bytes");
        if (atLineEnd())
            break;
        m_rest.remove_prefix(1);
    }
    takeLine(m_rest);
}

/// Doubled quotes stay doubled: no value that we use can hold one.
std::string_view Rows::takeQuoted() {
    std::size_t end = m_rest.find('"', 1);
    while (end != std::string_view::npos && m_rest.substr(end).starts_with("\"\""))
        end = m_rest.find('"', end + 2);
    if (end > limits::lineBytes)
        failAt(m_origin, m_line, "a quote is opened and not closed");
    const std::string_view inside = m_rest.substr(1, end - 1);
    m_nextLine += std::ranges::count(inside, '\n');
    m_rest.remove_prefix(end + 1);
    return inside;
}

} // namespace tracklens
