#pragma once

#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Median.h"

#include <cmath>

namespace tracklens {

/// σ of a Gaussian over its median absolute deviation.
inline constexpr double sigmaPerMad = 1.4826;

/// To `digits` significant digits, for a sentence: 1020, not 1.02e+03.
inline std::string roughText(double number, int digits) {
    return roundedText(parseReal(roundedText(number, digits)).value_or(number), 6);
}

} // namespace tracklens
