#include "gui/features/analysis/PickedBins.h"

#include "engine/analysis/tables/Filter.h"

#include <algorithm>

namespace tracklens::gui {

std::optional<Mask> maskOf(const PickedBins& picked, const std::string& layer) {
    // The spaces tell "L1" from "L10".
    if (!(picked.spec.among + ' ').starts_with("layer = " + filterOperand(layer) + ' '))
        return std::nullopt;
    const auto [low, high] = picked.x;
    const std::string& column = picked.spec.x.column;
    if (column == "module")
        return Mask{MaskKind::Modules, layer, static_cast<std::int64_t>(std::ceil(low)),
                    static_cast<std::int64_t>(std::max(std::ceil(low), high))};
    // Rounded outwards to three decimals, for a short text.
    const auto rangeOf = [](std::pair<double, double> edges, double most) {
        return MaskRange{std::max(std::floor(1e3 * edges.first) / 1e3, -most),
                         std::min(std::ceil(1e3 * edges.second) / 1e3, most)};
    };
    constexpr double halfTurn = 3.142; // π, rounded outwards too
    Mask mask{MaskKind::Region, layer};
    (column == "phi"    ? mask.phi
     : column == "z_cm" ? mask.z
                        : mask.r) = rangeOf(picked.x, column == "phi" ? halfTurn : HUGE_VAL);
    if (picked.y)
        mask.phi = rangeOf(*picked.y, halfTurn);
    return mask;
}

} // namespace tracklens::gui
