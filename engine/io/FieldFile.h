#pragma once

#include "engine/model/Field.h"

#include <optional>

namespace tracklens {

/// "3.8" (T along z), "0.1,0,2" (a vector in T) or the name of a map file. `cmPerUnit` is the unit of a map's
/// lengths, if the file names none. What had to be assumed is added to `notes`. Throws Error.
Field loadField(const std::string& valueOrFile, std::optional<double> cmPerUnit, std::vector<std::string>& notes);

/// An r–z or x–y–z map; `origin` names the text in messages.
FieldMap parseFieldMap(std::string_view text, const std::string& origin, std::optional<double> cmPerUnit,
                       std::vector<std::string>& notes);

} // namespace tracklens
