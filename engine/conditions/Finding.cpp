#include "engine/conditions/Finding.h"

#include "engine/io/text/Strings.h"

#include <array>

namespace tracklens {

std::string_view findingKindName(FindingKind kind) {
    constexpr std::array<std::string_view, 13> names{
        "beam-spot", "field",    "no-bending", "momentum-unit", "vertex-unit", "hit-errors", "cluster-lengths",
        "truth",     "detector", "preset",     "occupancy",     "layer",       "selector"};
    return names[static_cast<std::size_t>(kind)];
}

std::string Mend::text() const {
    std::vector<std::string> options;
    const auto add = [&](std::string_view option, const std::string& value) {
        if (!value.empty())
            options.push_back(concat(option, ' ', shellWord(value)));
    };
    if (fieldTesla)
        options.push_back(concat(*fieldTesla < 0 ? "--field=" : "--field ", *fieldTesla));
    if (beamSpot)
        options.push_back(concat("--beam-spot ", beamSpot->x, ' ', beamSpot->y, ' ', beamSpot->z));
    add("--detector", detector);
    add("--preset", preset);
    for (const std::string& assignment : assignments)
        add("--set", assignment);
    for (const std::string& column : columns)
        add("--column", column);
    for (const Mask& mask : masks)
        add(mask.kind == MaskKind::Shift ? "--shift" : "--mask",
            mask.kind == MaskKind::Shift ? maskText(mask).substr(6) : maskText(mask));
    return joined(options, " ");
}

std::string Finding::text() const {
    return concat(seen, " (Evidence: ", certainty, ".)", mend.empty() ? "" : " Mend it with " + mend.text());
}

} // namespace tracklens
