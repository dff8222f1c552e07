#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracklens {

/// The whole text as a number, with a decimal point or comma. "nan" and "inf" are numbers here.
std::optional<double> parseReal(std::string_view text);

struct WholeNumber {
    std::uint64_t magnitude = 0;
    bool negative = false;
    bool digitsLost = false; ///< a long number in a short form, as spreadsheets write it: 4.50367E+15
};

/// Exactly, also from "8.0" and "8e0". Nothing if the text is no whole number or needs more than 64 bits.
std::optional<WholeNumber> parseWholeNumber(std::string_view text);

} // namespace tracklens
