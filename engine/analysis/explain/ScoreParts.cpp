#include "engine/analysis/explain/ScoreParts.h"

#include "engine/reco/selector/Network.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace tracklens {

ScoreParts scorePartsOf(const Result& result, Index track, const Parameters& parameters) {
    if (track >= result.features.size() || result.tracks[track].score == unscored || !parameters.selector.use)
        return {};
    const Selector selector = selectorOf(parameters.selector);
    const FeatureScales& scales = selector.scales;
    const TrackFeatures& own = result.features[track];
    const bool hasContext = scoreAlone(selector, own) >= hopelessScore;
    const auto scoreOf = [&](const TrackFeatures& features) {
        const float first = scoreAlone(selector, features);
        return hasContext ? scoreInContext(selector, features, first) : first;
    };

    // The features take turns to go a small step from their mean to their own value, as in integrated gradients.
    constexpr int steps = 8;
    TrackFeatures features = scales.mean;
    ScoreParts score{scoreOf(features), {}};
    for (std::size_t k = 0; k < (hasContext ? featureCount : firstContextFeature); ++k)
        score.parts.push_back({static_cast<Feature>(k), 0});
    double reached = score.typical;
    for (int step = 1; step <= steps; ++step) {
        for (std::size_t k = 0; k < score.parts.size(); ++k) {
            const float target = lesser(greater(scales.low[k], own[k]), scales.high[k]);
            features[k] = std::lerp(scales.mean[k], target, static_cast<float>(step) / steps);
            const double before = std::exchange(reached, scoreOf(features));
            score.parts[k].change += reached - before;
        }
    }
    std::ranges::stable_sort(score.parts, {}, &ScorePart::change);
    return score;
}

std::string scorePartsText(const ScoreParts& score) {
    std::string text;
    const auto add = [&](std::string_view lead, auto&& parts, double sign) {
        std::string list;
        for (const ScorePart& part : parts | std::views::take(2)) {
            if (sign * part.change >= 0.05)
                list += std::format("{}{} ({}{:.1f})", list.empty() ? "" : " and ", featureTitle(part.feature),
                                    sign < 0 ? "−" : "+", sign * part.change);
        }
        if (!list.empty())
            text += std::format("{}{} {}", text.empty() ? "" : ", and ", lead, list);
    };
    add("lowered most by", score.parts, -1);
    add("raised most by", score.parts | std::views::reverse, 1);
    return text;
}

} // namespace tracklens
