#pragma once

#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

namespace tracklens {

/// "FILE, line N: cause". Lines count from 1.
template <class... Parts>
[[noreturn]] void failAt(std::string_view file, std::size_t line, const Parts&... cause) {
    throw Error(concat(file, ", line ", line, ": ", cause...));
}

/// "FILE: cause".
template <class... Parts>
[[noreturn]] void failIn(std::string_view file, const Parts&... cause) {
    throw Error(concat(file, ": ", cause...));
}

} // namespace tracklens
