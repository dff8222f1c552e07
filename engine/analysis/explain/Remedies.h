#pragma once

#include "engine/analysis/explain/Explainer.h"

namespace tracklens {

using Remedy = std::vector<Change>;

/// Changes that would remove the obstacles now in sight. Only a new run can tell what lies behind those.
struct Remedies {
    /// Each lets one path through every cut and rule that it fails; the path of the explanation first.
    std::vector<Remedy> loosening;
    /// Each turns off a step that removed a path, or tightens a cut so that its rival fails and the path does not.
    std::vector<Remedy> others;
};

Remedies remediesFor(const Explainer& explainer, std::span<const Index> hits);

} // namespace tracklens
