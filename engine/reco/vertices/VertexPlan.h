#pragma once

#include "engine/config/VertexParameters.h"

#include <compare>

namespace tracklens {

/// The choices that decide which steps the Vertices stage consists of.
struct VertexPlan {
    bool useMixture = false;
    bool usePeakSearch = false;

    auto operator<=>(const VertexPlan&) const = default;
};

inline VertexPlan vertexPlanOf(const VertexParameters& parameters) {
    return {parameters.useMixture, parameters.usePeakSearch};
}

} // namespace tracklens
