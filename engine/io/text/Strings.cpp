#include "engine/io/text/Strings.h"

#include <algorithm>
#include <charconv>

namespace tracklens {
namespace {

template <class... Arguments>
std::string toText(Arguments... arguments) {
    char buffer[40];
    return {buffer, std::to_chars(std::begin(buffer), std::end(buffer), arguments...).ptr};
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
    std::string safe(text);
    std::ranges::replace_if(safe, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, '?');
    return safe;
}

std::string excerpt(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) // inside a UTF-8 character
        --length;
    std::string piece = printable(text.substr(0, length));
    std::ranges::replace(piece, '\n', ' ');
    return "'" + piece + (length < text.size() ? "…'" : "'");
}

} // namespace tracklens
