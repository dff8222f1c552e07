#include "engine/tuning/Pareto.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

void sortByCrowding(std::vector<std::size_t>& layer, std::span<const Fitness> points) {
    std::vector<double> distance(points.size());
    for (std::size_t objective = 0; objective < points[layer.front()].costs.size(); ++objective) {
        const auto cost = [&](std::size_t point) { return points[point].costs[objective]; };
        std::ranges::stable_sort(layer, {}, cost);
        const double width = cost(layer.back()) - cost(layer.front());
        if (width == 0)
            continue;
        distance[layer.front()] = distance[layer.back()] = HUGE_VAL;
        for (std::size_t k = 1; k + 1 < layer.size(); ++k)
            distance[layer[k]] += (cost(layer[k + 1]) - cost(layer[k - 1])) / width;
    }
    std::ranges::stable_sort(layer, std::greater{}, [&](std::size_t point) { return distance[point]; });
}

} // namespace

bool dominates(const Fitness& a, const Fitness& b) {
    if (a.violation != b.violation)
        return a.violation < b.violation;
    return a.costs != b.costs && std::ranges::equal(a.costs, b.costs, std::less_equal{});
}

std::vector<std::vector<std::size_t>> paretoLayers(std::span<const Fitness> points) {
    std::vector<std::vector<std::size_t>> beaten(points.size());
    std::vector<std::size_t> beatenBy(points.size());
    std::vector<std::size_t> layer;
    for (std::size_t b = 0; b < points.size(); ++b) {
        for (std::size_t a = 0; a < points.size(); ++a) {
            const bool repeats =
                a < b && points[a].violation == points[b].violation && points[a].costs == points[b].costs;
            if (repeats || dominates(points[a], points[b])) {
                beaten[a].push_back(b);
                ++beatenBy[b];
            }
        }
        if (beatenBy[b] == 0)
            layer.push_back(b);
    }
    std::vector<std::vector<std::size_t>> layers;
    while (!layer.empty()) {
        sortByCrowding(layer, points);
        layers.push_back(std::move(layer));
        layer = {};
        for (const std::size_t a : layers.back()) {
            for (const std::size_t b : beaten[a]) {
                if (--beatenBy[b] == 0)
                    layer.push_back(b);
            }
        }
    }
    return layers;
}

} // namespace tracklens
