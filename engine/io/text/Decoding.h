#pragma once

#include "engine/io/Limits.h"

#include <functional>
#include <span>
#include <string>

namespace tracklens {

/// Fills as much of the buffer as it can, and returns how much; 0 at the end.
using ByteStream = std::function<std::size_t(std::span<char>)>;

/// Reads the stream that `open` starts, of about `size` bytes, as UTF-8 without a byte-order mark. It may be gzipped
/// or UTF-16. A large one is first checked against the limits in constant memory, and is then opened again.
std::string decodeText(const std::function<ByteStream()>& open, std::size_t size, const std::string& origin,
                       std::size_t maxBytes = limits::fileBytes);

/// The first few kilobytes, inflated if they are gzipped but otherwise as they are. Damage is not reported.
std::string decodeStart(const ByteStream& read);

} // namespace tracklens
