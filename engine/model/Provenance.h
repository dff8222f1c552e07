#pragma once

#include "engine/model/Field.h"

#include <optional>
#include <string>
#include <vector>

namespace tracklens {

/// Where the value of a condition comes from. An earlier one wins over a later.
enum class Source : std::uint8_t { Given, File, Measured, Assumed };

constexpr std::string_view sourceName(Source source) {
    constexpr std::string_view names[] = {"given", "file", "measured", "assumed"};
    return names[static_cast<std::size_t>(source)];
}

/// What a conditions.toml says.
struct StatedConditions {
    std::optional<Field> field = {};
    std::optional<Vector3> beamSpot = {}; ///< cm
    std::optional<double> cmPerUnit = {};
    bool fieldFollowsTruth = false; ///< the field is to be taken from how the true particles bend

    bool operator==(const StatedConditions&) const = default;
};

/// One of the sets of hits that an event's files hold.
struct HitCollection {
    std::string name;
    bool isUsed = false;
};

/// What an event's files say about it, and how they were read.
struct Provenance {
    StatedConditions stated = {};
    bool detectorIsDerived = false;
    Source unitSource = Source::Assumed; ///< of the hits' positions
    double cmPerUnit = 0.1;
    double cmPerErrorUnit = 0; ///< 0 if the hits file has no errors
    double cmPerVertexUnit = 0.1;
    double gevPerUnit = 1;
    std::string statingFiles = {};               ///< where `stated` is from, unless that is conditions.toml alone
    std::vector<HitCollection> collections = {}; ///< empty if there is no choice
    std::string ownTracks = {};                  ///< the name of the tracks that came with the hits, if any did

    std::string statedIn() const { return statingFiles.empty() ? "conditions.toml" : statingFiles; }
};

} // namespace tracklens
