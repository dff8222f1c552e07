#pragma once

#include <filesystem>

namespace tracklens {

/// A folder that this process alone writes to, for as long as the object lives.
class OutputFolder {
public:
    /// Makes the folder if need be. Throws Error if it cannot be written to, or another run is using it.
    explicit OutputFolder(const std::filesystem::path& path);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    /// Nothing happens if there is no such file. Throws Error.
    void remove(const std::string& name) const;

private:
    std::filesystem::path m_path;
    int m_descriptor = -1;
};

/// Throws the Error that writing this file would, before any work is spent on it.
void checkWritable(const std::filesystem::path& file);

} // namespace tracklens
