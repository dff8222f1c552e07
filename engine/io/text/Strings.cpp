#include "engine/io/text/Strings.h"

#include "engine/io/text/Numbers.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <locale>

namespace tracklens {
namespace {

template <class... Arguments>
std::string toText(Arguments... arguments) {
    char buffer[40];
    return {buffer, std::to_chars(std::begin(buffer), std::end(buffer), arguments...).ptr};
}

/// The bytes of the first character; 0 if it is a control character or not UTF-8.
std::size_t printableLength(std::string_view text) {
    using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
    static const Utf8& utf8 = std::use_facet<Utf8>(std::locale::classic());
    const auto* const first = reinterpret_cast<const char8_t*>(text.data());
    const char8_t* next = first;
    std::mbstate_t state{};
    char32_t code = 0;
    char32_t* end = nullptr;
    utf8.in(state, first, first + text.size(), next, &code, &code + 1, end);
    const bool isControl = (code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0);
    const bool isSurrogate = code >= 0xd800 && code <= 0xdfff; // older libraries let them through
    return isControl || isSurrogate ? 0 : next - first;
}

} // namespace

std::string exactText(float number) {
    return toText(number);
}

std::string exactText(double number) {
    return toText(number);
}

std::string roundedText(double number, int digits) {
    return toText(number, std::chars_format::general, digits);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data())
            text += separator;
        text += part;
    }
    return text;
}

std::string lowerCased(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    }
    return lower;
}

std::string_view withoutPadding(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\u00a0"}) {
            if (text.starts_with(space))
                text.remove_prefix(space.size());
            if (text.ends_with(space))
                text.remove_suffix(space.size());
        }
    }
    return text;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        safe += length > 0 ? text.substr(0, length) : "?";
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

std::string csvText(std::string text, char separator) {
    if (text.find_first_of("=+-@\t\r") == 0 && !(text.starts_with('-') && parseReal(text)))
        text.insert(0, "'");
    if (text.find_first_of({separator, '"', '\n', '\r'}) == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char letter : text)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

void appendCsvNumbers(std::string& row, std::initializer_list<float> numbers) {
    for (const float number : numbers)
        (row += ',') += exactText(number);
}

std::string shellWord(const std::string& text) {
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("_-+=.,:/").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, isPlain))
        return text;
    std::string quoted = "'";
    for (const char c : text)
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string excerpt(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // inside a UTF-8 character
        --length;
    std::string piece = printable(text.substr(0, length));
    const auto replaced = std::ranges::count(piece, '?') - std::ranges::count(text.substr(0, length), '?') -
                          std::ranges::count(text.substr(0, length), '\t');
    if (replaced >= 4 && 4 * replaced >= std::ssize(piece))
        return "data that is not text";
    std::ranges::replace(piece, '\n', ' ');
    return "'" + piece + (length < text.size() ? "…'" : "'");
}

} // namespace tracklens
