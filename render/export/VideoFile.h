#pragma once

#include "render/Rasterizer.h"

#include <filesystem>

namespace tracklens {

/// Writes pictures of one size into an Ogg Theora file. Each function throws Error.
class VideoFile {
public:
    VideoFile(const std::filesystem::path& file, int width, int height, int framesPerSecond);
    ~VideoFile();

    void add(const Image& picture);
    /// Ends the file, checks that it holds every picture, and returns its content.
    std::string finish();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tracklens
