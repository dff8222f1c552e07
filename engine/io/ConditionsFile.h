#pragma once

#include "engine/io/InputFile.h"
#include "engine/model/Provenance.h"

#include <vector>

namespace tracklens {

/// A file of this name holds for the events beside it.
inline constexpr std::string_view conditionsFileName = "conditions.toml";
/// Where saveConditions() puts a field map.
inline constexpr std::string_view fieldMapFileName = "field-map.txt";

/// False if the field along the beam is too weak to measure any momentum by.
inline bool bendsTracks(const Field& field) {
    return std::fabs(field.at({}).z) >= 1e-3F;
}

/// A field map is looked for beside `file`; what was assumed in reading it is added to `notes`. Throws Error.
StatedConditions parseConditions(const std::string& text, const InputFile& file, std::vector<std::string>& notes);
StatedConditions loadConditions(const InputFile& file, std::vector<std::string>& notes);

/// Writes conditions.toml, and field-map.txt if the field is a map. Throws Error.
void saveConditions(const std::filesystem::path& folder, const StatedConditions& conditions);

/// Whether saveConditions() would write the same for both.
bool describeTheSame(const StatedConditions& a, const StatedConditions& b);

} // namespace tracklens
