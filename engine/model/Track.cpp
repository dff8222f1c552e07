#include "engine/model/Track.h"

namespace tracklens {

std::string_view qualityName(Quality quality) {
    constexpr std::array<std::string_view, allQualities.size()> names{"bad",    "edup",  "dup",       "loose",
                                                                      "strict", "tight", "highPurity"};
    return names[static_cast<std::size_t>(quality)];
}

std::optional<Quality> parseQuality(std::string_view name) {
    for (const Quality quality : allQualities) {
        if (qualityName(quality) == name)
            return quality;
    }
    return std::nullopt;
}

} // namespace tracklens
