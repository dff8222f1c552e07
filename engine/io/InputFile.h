#pragma once

#include "engine/io/Limits.h"

#include <filesystem>
#include <memory>
#include <string>

namespace tracklens {

/// A file on disk or inside a zip archive, either of which may be gzipped, or a text in memory.
struct InputFile {
    std::filesystem::path path;
    std::string member = {};                      ///< its name in the archive at `path`; empty for a file on disk
    std::shared_ptr<const std::string> text = {}; ///< if set, `path` only names it

    static InputFile inMemory(std::filesystem::path name, std::string text);

    /// For messages: "events/a.csv" or "events.zip/a.csv".
    std::string displayName() const;
    explicit operator bool() const { return !path.empty(); }
    bool operator==(const InputFile&) const = default;
};

/// The whole file as UTF-8, decompressed and without a byte-order mark. Throws Error, naming the file.
std::string readText(const InputFile& file, std::size_t maxBytes = limits::fileBytes);

/// See decodeStart(). The file must be a regular one on disk. Throws Error.
std::string readStart(const std::filesystem::path& file);

} // namespace tracklens
