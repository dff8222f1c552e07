#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace tracklens {

/// Of what `valueOf` gives for each item; 0 if there is none.
template <class Items, class ValueOf = std::identity>
double medianOf(const Items& items, ValueOf valueOf = {}) {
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

} // namespace tracklens
