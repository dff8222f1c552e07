#include "engine/conditions/SelectorCheck.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace tracklens {

TrainingSample describeSample(std::span<const std::shared_ptr<const Event>> events) {
    TrainingSample sample{.fewestHits = INFINITY};
    std::vector<float> errors;
    std::size_t sized = 0;
    for (const std::shared_ptr<const Event>& event : events) {
        const std::size_t before = errors.size();
        for (const Hit& hit : event->hits) {
            if (hit.layer == noLayer)
                continue;
            errors.push_back(hit.sigmaU);
            sized += hit.sizeY > 0;
        }
        sample.fewestHits = std::min(sample.fewestHits, static_cast<double>(errors.size() - before));
        sample.mostHits = std::max(sample.mostHits, static_cast<double>(errors.size() - before));
    }
    if (errors.empty())
        return sample;
    const auto middle = errors.begin() + std::ssize(errors) / 2;
    std::ranges::nth_element(errors, middle);
    sample.hitError = *middle;
    sample.sizedShare = static_cast<double>(sized) / static_cast<double>(errors.size());
    return sample;
}

std::vector<std::string> departuresFrom(const TrainingSample& trained, const TrainingSample& seen) {
    std::vector<std::string> found;
    if (seen.mostHits == 0)
        return found;
    if (seen.fewestHits > 1.5 * trained.mostHits || seen.mostHits < trained.fewestHits / 3)
        found.push_back(std::format("{:.0f} hits in an event, against {:.0f} to {:.0f}",
                                    seen.fewestHits > trained.mostHits ? seen.fewestHits : seen.mostHits,
                                    trained.fewestHits, trained.mostHits));
    if (std::abs(seen.sizedShare - trained.sizedShare) > 0.3)
        found.push_back(std::format("cluster lengths on {:.0f} % of the hits, against {:.0f} %", 100 * seen.sizedShare,
                                    100 * trained.sizedShare));
    if (seen.hitError > 2 * trained.hitError || seen.hitError < trained.hitError / 2)
        found.push_back(
            std::format("hit errors of {:.3g} µm, against {:.3g} µm", 1e4 * seen.hitError, 1e4 * trained.hitError));
    if (std::abs(seen.field - trained.field) > 0.1 * trained.field)
        found.push_back(std::format("a field of {:.3g} T, against {:.3g} T", seen.field, trained.field));
    return found;
}

} // namespace tracklens
