#pragma once

#include <string_view>

namespace tracklens {

/// Throws Error, naming the format and a way out, if these first bytes are those of a known binary format.
void refuseKnownBinary(std::string_view start, std::string_view origin);

} // namespace tracklens
