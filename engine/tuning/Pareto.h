#pragma once

#include <span>
#include <vector>

namespace tracklens {

struct Fitness {
    std::vector<double> costs; ///< lower is better
    double violation = 0;      ///< how far it misses the constraints
};

/// A smaller violation wins. Between equal ones, `a` must be no worse in any cost and better in one.
bool dominates(const Fitness& a, const Fitness& b);

/// The indices of the points, in layers: those that nothing dominates, those that only the first dominate, and so on.
/// Within a layer the loneliest come first, by NSGA-II's crowding distance. Of equal points, all but the first lie
/// deeper.
std::vector<std::vector<std::size_t>> paretoLayers(std::span<const Fitness> points);

} // namespace tracklens
