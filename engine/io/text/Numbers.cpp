#include "engine/io/text/Numbers.h"

#include <fast_float/fast_float.h>

#include <string>

namespace tracklens {
namespace {

/// Removes the sign and tells whether it was a minus.
bool takeSign(std::string_view& text) {
    for (const std::string_view sign : {"-", "−", "+"}) {
        if (text.starts_with(sign)) {
            text.remove_prefix(sign.size());
            return sign != "+";
        }
    }
    return false;
}

template <class Integer>
std::optional<Integer> parseDigits(std::string_view text) {
    Integer number = 0;
    const auto [end, problem] = fast_float::from_chars(text.begin(), text.end(), number);
    return problem == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Moves the decimal mark in the text itself, as a double holds only 53 bits.
[[gnu::noinline]] std::optional<WholeNumber> parseDecimalForm(std::string_view text, bool negative) {
    int exponent = 0;
    if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
        std::string_view exponentText = text.substr(mark + 1);
        const bool below = takeSign(exponentText);
        const auto size = parseDigits<unsigned>(exponentText);
        if (!size || *size > 100)
            return std::nullopt;
        exponent = below ? -static_cast<int>(*size) : static_cast<int>(*size);
        text = text.substr(0, mark);
    }
    std::string digits(text);
    if (const std::size_t mark = digits.find_first_of(".,"); mark != std::string::npos) {
        digits.erase(mark, 1);
        exponent -= static_cast<int>(digits.size() - mark);
    }
    if (digits.empty())
        return std::nullopt;
    for (; exponent < 0 && digits.ends_with('0'); ++exponent) {
        if (digits != "0")
            digits.pop_back();
    }
    if (exponent < 0)
        return std::nullopt;
    const auto magnitude = parseDigits<std::uint64_t>(digits.append(exponent, '0'));
    if (!magnitude)
        return std::nullopt;
    constexpr std::uint64_t firstThatSpreadsheetsShorten = 100'000'000'000;
    return WholeNumber{*magnitude, negative, exponent > 0 && *magnitude >= firstThatSpreadsheetsShorten};
}

/// With a comma, or with a sign that from_chars does not know.
[[gnu::noinline]] std::optional<double> parseUnusualReal(std::string_view text) {
    const bool negative = takeSign(text);
    for (const char decimalMark : {'.', ','}) {
        double number = 0;
        const fast_float::parse_options options(fast_float::chars_format::general, decimalMark);
        const auto [end, problem] = fast_float::from_chars_advanced(text.begin(), text.end(), number, options);
        // Out of range gives 0 or infinity.
        if (problem != std::errc::invalid_argument && end == text.end() && !text.starts_with('-'))
            return negative ? -number : number;
    }
    return std::nullopt;
}

} // namespace

// Inlined whole, fast_float sees that its options are constant, and runs faster.
[[gnu::flatten]] std::optional<double> parseReal(std::string_view text) {
    double number = 0;
    const auto [end, problem] = fast_float::from_chars(text.begin(), text.end(), number);
    return problem == std::errc{} && end == text.end() ? number : parseUnusualReal(text);
}

[[gnu::flatten]] std::optional<WholeNumber> parseWholeNumber(std::string_view text) {
    if (const auto plain = parseDigits<std::uint64_t>(text))
        return WholeNumber{*plain};
    const bool negative = takeSign(text);
    return parseDecimalForm(text, negative);
}

} // namespace tracklens
