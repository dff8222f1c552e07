#include "engine/io/text/Toml.h"

#include "engine/io/Limits.h"

#include <toml11/parser.hpp>
#include <toml11/types.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tracklens {

struct TomlTypes : toml::type_config {
    /// toml11's own reading follows the global locale.
    // NOLINTNEXTLINE(readability-identifier-naming): toml11's name
    static toml::result<double, toml::error_info> parse_float(const std::string& text,
                                                              const toml::source_location& place, bool) {
        double value = 0;
        if (std::from_chars(text.data() + text.starts_with('+'), text.data() + text.size(), value).ec != std::errc())
            return toml::err(toml::make_error_info("the number is out of range", place, "here"));
        return toml::ok(value);
    }
};

} // namespace tracklens

// After an error toml11 tries to find its place again, and can loop for ever in doing so, for instance on a comment.
// Only the first error is reported, so each of its ways to recover goes to the end of the file.
#define TL_GIVE_UP_IN(recovery)                                                                                        \
    template <>                                                                                                        \
    void toml::detail::recovery(location& place, const context<tracklens::TomlTypes>&) {                               \
        while (!place.eof())                                                                                           \
            place.advance();                                                                                           \
    }
// NOLINTBEGIN(readability-identifier-naming): toml11's names
TL_GIVE_UP_IN(skip_comment_block)
TL_GIVE_UP_IN(skip_key_value_pair)
TL_GIVE_UP_IN(skip_until_next_table)
TL_GIVE_UP_IN(skip_value)
// NOLINTEND(readability-identifier-naming)

namespace tracklens {
namespace {

using Parsed = toml::basic_value<TomlTypes>;

/// The position of the last character of the string that opens at `start`.
std::size_t endOfString(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string delimiter(text.substr(start).starts_with(std::string(3, quote)) ? 3 : 1, quote);
    std::size_t at = start + delimiter.size();
    while (at < text.size() && !text.substr(at).starts_with(delimiter) && (delimiter.size() == 3 || text[at] != '\n'))
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    while (delimiter.size() == 3 && at + 3 < text.size() && text[at + 3] == quote)
        ++at;
    return at + delimiter.size() - 1;
}

/// The parser recurses on brackets and dotted keys, and would run out of stack.
void checkNesting(std::string_view text, const std::string& origin) {
    constexpr int deepest = 8;
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'')
            at = endOfString(text, at);
        else if (c == '#')
            at = std::min(text.find('\n', at), text.size()) - 1;
        else if (c == '[' || c == '{')
            ++brackets;
        else if (c == ']' || c == '}')
            brackets = std::max(brackets - 1, 0);
        else if (c == '.')
            ++dots;
        else if (c == ',' || c == '=' || c == '\n')
            dots = 0;
        if (brackets > deepest || dots > deepest)
            failAt(origin, std::ranges::count(text.substr(0, at), '\n') + 1, "values are nested more than ", deepest,
                   " deep");
    }
}

TomlValue converted(const Parsed& value, const std::string& key, const std::string& origin) {
    using enum TomlValue::Kind;
    TomlValue result;
    result.key = key;
    result.origin = origin;
    result.line = std::max<std::size_t>(value.location().first_line_number(), 1);
    if (value.is_boolean()) {
        result.kind = Bool;
        result.number = value.as_boolean() ? 1 : 0;
    } else if (value.is_integer() || value.is_floating()) {
        result.kind = Number;
        result.number = value.is_integer() ? static_cast<double>(value.as_integer()) : value.as_floating();
    } else if (value.is_string()) {
        result.kind = Text;
        result.text = value.as_string();
    } else if (value.is_array()) {
        result.kind = Array;
        for (const Parsed& element : value.as_array())
            result.children.push_back(converted(element, key, origin));
    } else if (value.is_table()) {
        for (const auto& [childKey, child] : value.as_table())
            result.children.push_back(converted(child, childKey, origin));
        std::ranges::sort(result.children, {}, [](const TomlValue& v) { return std::tie(v.line, v.key); });
    } else {
        result.kind = Date;
    }
    return result;
}

[[noreturn]] void failSyntax(const toml::error_info& error, const std::string& origin) {
    std::string cause = error.title();
    if (const std::size_t colon = cause.find(": "); cause.starts_with("toml::") && colon != std::string::npos)
        cause.erase(0, colon + 2);
    if (error.locations().empty())
        failIn(origin, "not valid TOML: ", printable(cause));
    const toml::source_location& place = error.locations().front().first;
    failAt(origin, place.first_line_number(), "not valid TOML: ", printable(cause),
           place.lines().empty() ? "" : ", in " + excerpt(place.lines().front()));
}

} // namespace

const TomlValue* TomlValue::find(std::string_view childKey) const {
    const auto found = std::ranges::find(children, childKey, &TomlValue::key);
    return kind == Kind::Table && found != children.end() ? &*found : nullptr;
}

const TomlValue& TomlValue::at(std::string_view childKey) const {
    if (const TomlValue* child = find(childKey))
        return *child;
    fail("the key '", childKey, "' is missing");
}

void TomlValue::allowOnly(const std::vector<std::string>& keys) const {
    if (kind != Kind::Table)
        fail(key, " must hold tables, such as { ", keys[0], " = … }");
    for (const TomlValue& child : children) {
        if (std::ranges::find(keys, child.key) == keys.end())
            child.fail("unknown key ", excerpt(child.key), "; the keys here are ", joined(keys));
    }
}

bool TomlValue::asBool() const {
    if (kind != Kind::Bool)
        fail(key, " must be true or false");
    return number != 0;
}

const std::string& TomlValue::asText() const {
    if (kind != Kind::Text)
        fail(key, " must be a text in quotes");
    return text;
}

double TomlValue::asNumber(double min, double max) const {
    if (kind != Kind::Number)
        fail(key, " must be a number");
    if (!(number >= min && number <= max))
        fail(key, " = ", number, " is out of range: it must be from ", min, " to ", max);
    return number;
}

std::int64_t TomlValue::asInteger(std::int64_t min, std::int64_t max) const {
    if (asNumber(static_cast<double>(min), static_cast<double>(max)) != std::floor(number))
        fail(key, " must be a whole number, not ", number);
    return static_cast<std::int64_t>(number);
}

const std::vector<TomlValue>& TomlValue::asArray() const {
    if (kind != Kind::Array)
        fail(key, " must be a list");
    return children;
}

TomlValue parseVersionedToml(const std::string& text, const std::string& origin, int version,
                             std::optional<int> oldest) {
    if (text.size() > limits::tomlBytes)
        failIn(origin, "the file is larger than the limit of ", limits::tomlBytes >> 20, " MiB");
    checkNesting(text, origin);
    const auto parsed = toml::try_parse_str<TomlTypes>(text, toml::spec::v(1, 0, 0));
    if (parsed.is_err())
        failSyntax(parsed.unwrap_err().front(), origin);
    TomlValue root = converted(parsed.unwrap(), "", origin);
    const TomlValue* stated = root.find("version");
    if (!stated)
        failAt(origin, 1, root.children.empty() ? "the file is empty" : "the version is missing",
               "; it must begin with: version = ", version);
    if (const auto number = stated->asInteger(0, 1'000'000); number > version || number < oldest.value_or(version))
        stated->fail("the file has version ", stated->number, ", and this TrackLens reads version",
                     oldest ? "s " + std::to_string(*oldest) + " to " : " ", version);
    return root;
}

std::string tomlString(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : printable(text)) {
        if (c == '"' || c == '\\' || c == '\n')
            quoted += '\\';
        quoted += c == '\n' ? 'n' : c;
    }
    return quoted + '"';
}

} // namespace tracklens
