#pragma once

#include "engine/io/text/Decoding.h"

#include <filesystem>
#include <memory>
#include <vector>

struct zip;

namespace tracklens {

/// A zip file, open for reading. All functions throw Error.
class ZipArchive {
public:
    struct Member {
        std::string name;
        std::size_t size = 0;
    };

    explicit ZipArchive(const std::filesystem::path& file);

    /// By its first bytes, not by its name.
    static bool isArchive(const std::filesystem::path& file);

    /// Without folders and the hidden files that macOS adds.
    std::vector<Member> members() const;

    std::string readText(const std::string& member, std::size_t maxBytes) const;
    /// The stream must not outlive the archive.
    ByteStream open(const std::string& member) const;

private:
    std::string m_name;
    std::shared_ptr<zip> m_archive;
};

} // namespace tracklens
