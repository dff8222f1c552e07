#pragma once

#include "engine/model/Portable.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace tracklens {

/// Pairs things that have a `z` one to one, the nearest first, if they are nearer than `window`.
/// Returns for each of `first` its partner in `second`, or noIndex.
template <class First, class Second>
std::vector<Index> pairNearestInZ(const First& first, const Second& second, double window) {
    std::vector<std::tuple<double, Index, Index>> near;
    near.reserve(2 * second.size());
    for (Index a = 0; a < first.size(); ++a) {
        for (Index b = 0; b < second.size(); ++b) {
            if (const double distance = std::abs(double{first[a].z} - second[b].z); distance < window)
                near.emplace_back(distance, a, b);
        }
    }
    std::ranges::sort(near);
    std::vector<Index> partners(first.size(), noIndex);
    std::vector<bool> taken(second.size());
    for (const auto& [distance, a, b] : near) {
        if (partners[a] == noIndex && !taken[b]) {
            partners[a] = b;
            taken[b] = true;
        }
    }
    return partners;
}

} // namespace tracklens
