#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tracklens {

/// The shortest text that reads back as the same number, in any locale.
std::string exactText(float number);
std::string exactText(double number);

/// To `digits` significant digits, in any locale.
std::string roundedText(double number, int digits = 6);

/// Joins texts and numbers into a message.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>)
            text += roundedText(part, 6);
        else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>)
            text += std::to_string(part);
        else
            text += part;
    };
    (append(parts), ...);
    return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Only ASCII letters change.
std::string lowerCased(std::string_view text);

/// Without the spaces, tabs and no-break spaces around it.
std::string_view withoutPadding(std::string_view text);

/// Valid UTF-8 without control characters, which become "?". Line breaks stay.
std::string printable(std::string_view text);

/// A text as a field of a delimited file: in quotes if need be, and with "'" before what a spreadsheet would compute.
std::string csvText(std::string text, char separator = ',');

/// Appends each number to a row of a CSV file, after a comma.
void appendCsvNumbers(std::string& row, std::initializer_list<float> numbers);

/// As one word for a POSIX shell: in quotes if need be.
std::string shellWord(const std::string& text);

/// A short piece of a user's file, in quotes, for a message.
std::string excerpt(std::string_view text);

} // namespace tracklens
