#pragma once

#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace tracklens {

/// Of what `valueOf` gives for each item; 0 if there is none.
template <class Items, class ValueOf>
double medianOf(const Items& items, ValueOf valueOf) {
    std::vector<double> values;
    values.reserve(std::size(items));
    for (const auto& item : items)
        values.push_back(std::invoke(valueOf, item));
    if (values.empty())
        return 0;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

/// σ of a Gaussian over its median absolute deviation.
inline constexpr double sigmaPerMad = 1.4826;

/// To `digits` significant digits, for a sentence: 1020, not 1.02e+03.
inline std::string roughText(double number, int digits) {
    return roundedText(parseReal(roundedText(number, digits)).value_or(number), 6);
}

} // namespace tracklens
