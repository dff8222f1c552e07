#include "engine/io/text/Header.h"

#include "engine/io/Limits.h"
#include "engine/io/text/FileError.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Units.h"

#include <algorithm>
#include <tuple>

namespace tracklens {
namespace {

constexpr std::size_t mostLinesAboveHeader = 1000;

std::string keyOf(std::string_view name) {
    std::string key = lowerCased(name);
    std::erase_if(key, [](char c) { return std::string_view(" \t_-.'\"").find(c) != std::string_view::npos; });
    return key;
}

bool isKnownUnit(std::string_view word) {
    return unitSize(word, Dimension::Length) || unitSize(word, Dimension::Momentum) ||
           unitSize(word, Dimension::FluxDensity);
}

/// No fields if the line cannot be split this way.
std::vector<std::string_view> splitLine(std::string_view line, char separator) {
    try {
        Rows rows(line, "", separator);
        if (rows.next())
            return rows.fields();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a title may hold a lone quote
    }
    return {};
}

std::vector<ColumnTitle> titlesOf(const std::vector<std::string_view>& fields, char separator) {
    std::vector<ColumnTitle> titles;
    for (const std::string_view field : fields) {
        if (separator == ' ' && !titles.empty() && titles.back().unit().empty() &&
            (field.starts_with('[') || field.starts_with('(')))
            titles.back() = ColumnTitle(concat(titles.back().written(), field));
        else
            titles.emplace_back(field);
    }
    return titles;
}

std::size_t countNamed(const std::vector<ColumnTitle>& titles, const std::vector<Names>& required) {
    return std::ranges::count_if(required, [&](const Names& names) {
        return std::ranges::any_of(names, [&](std::string_view name) {
            return std::ranges::any_of(titles, [&](const ColumnTitle& title) { return title.isWithUnit(name); });
        });
    });
}

/// A title is looked for as it is written, and then as an earlier renaming left it.
std::vector<std::string> rename(std::vector<ColumnTitle>& titles, const std::vector<Renaming>& renamings) {
    std::vector<std::string> renamed;
    for (const auto& [name, title] : renamings) {
        auto found =
            std::ranges::find_if(titles, [&](const ColumnTitle& t) { return ColumnTitle(t.written()).is(title); });
        if (found == titles.end())
            found = std::ranges::find_if(titles, [&](const ColumnTitle& t) { return t.isWithUnit(title); });
        if (found == titles.end())
            continue;
        const ColumnTitle wanted(name);
        const std::string bare = name.substr(0, wanted.unit().empty() ? name.size() : name.find_last_of("_[( /-"));
        for (ColumnTitle& other : titles) {
            if (&other != &*found && other.isWithUnit(bare))
                other.rename("none");
        }
        found->rename(name);
        renamed.push_back(title);
    }
    return renamed;
}

} // namespace

ColumnTitle::ColumnTitle(std::string_view written) : m_written(written), m_key(keyOf(written)) {
    const bool bracketed = written.ends_with(']') || written.ends_with(')');
    const std::size_t mark = written.find_last_of(bracketed ? "[(" : "_ /-");
    if (mark == std::string_view::npos)
        return;
    const std::string_view unit = withoutPadding(written.substr(mark + 1, written.size() - mark - 1 - bracketed));
    if (bracketed || isKnownUnit(unit)) {
        m_unit = unit;
        m_keyWithoutUnit = keyOf(written.substr(0, mark));
    }
}

void ColumnTitle::rename(std::string_view name) {
    ColumnTitle other(name);
    if (other.m_unit.empty() && !m_unit.empty())
        other = ColumnTitle(concat(name, '[', m_unit, ']'));
    other.m_written = std::move(m_written);
    other.m_isRenamed = true;
    *this = std::move(other);
}

bool ColumnTitle::is(std::string_view name) const {
    return m_key == keyOf(name);
}

bool ColumnTitle::isWithUnit(std::string_view name) const {
    const std::string key = keyOf(name);
    return m_key == key || m_keyWithoutUnit == key;
}

std::optional<Header> findHeader(std::string_view text, const std::string& origin, const std::vector<Names>& required,
                                 const std::vector<Renaming>& renamings) {
    std::optional<Header> best;
    std::tuple<std::size_t, bool, std::size_t> bestRank{0, true, ~std::size_t{0}};
    for (std::size_t number = 1, filled = 0; !text.empty() && filled < mostLinesAboveHeader; ++number) {
        std::string_view line = Rows::takeLine(text);
        if (line.size() > limits::lineBytes)
            failAt(origin, number, "the line is longer than the limit of ", limits::lineBytes, " bytes");
        if (line.empty())
            continue;
        ++filled;
        // NumPy writes its header as a comment.
        const bool commented = line.starts_with('#') || line.starts_with('%');
        if (commented)
            line.remove_prefix(1);
        for (const char separator : fieldSeparators) {
            const std::vector<std::string_view> fields = splitLine(line, separator);
            if (best && !commented && separator == best->rows.separator() &&
                std::ranges::count_if(fields, [](auto field) { return parseReal(field).has_value(); }) >= 2)
                return best;
            std::vector<ColumnTitle> titles = titlesOf(fields, separator);
            std::vector<std::string> renamed = rename(titles, renamings);
            const std::tuple rank{countNamed(titles, required), !commented, number};
            if (rank > bestRank) {
                bestRank = rank;
                best = Header{std::move(titles), number, Rows(text, origin, separator, number + 1), std::move(renamed)};
            }
        }
    }
    return best;
}

} // namespace tracklens
