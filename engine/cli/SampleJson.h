#pragma once

#include "engine/cli/SettledSamples.h"

#include <nlohmann/json.hpp>

namespace tracklens {

using Json = nlohmann::ordered_json;

/// With the shortest digits that give the same floats.
Json toJson(const Vector3& vector);
Json toJson(const std::vector<Finding>& findings);

/// `field`, `beam_spot` and `units`, each with its source.
Json toJson(const Conditions& conditions);

/// What `conditions --json` prints.
Json reportOf(const Sample& sample);

/// With a line break. Bytes of a name that are not UTF-8 are replaced.
std::string jsonText(const Json& json);

} // namespace tracklens
