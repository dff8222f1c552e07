#pragma once

#include "render/Camera.h"

namespace tracklens {

/// Opaque pixels, row by row from the top.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Rgba> pixels;
};

struct RasterOptions {
    Rgba background;
    double pixelRatio = 1;    ///< pixels of the image for each of the viewport
    float lineWidthScale = 1; ///< see Collection::crowded
    bool smooth = false;      ///< multisampling, which is slow without a graphics card
};

/// Draws scenes with VTK, off screen. It belongs to the thread that made it.
class Rasterizer {
public:
    /// Throws Error, saying what to do, if there is no usable OpenGL.
    Rasterizer();
    ~Rasterizer();

    /// `scene` is already projected. A collection that the last scene held too is not uploaded again.
    Image draw(const Scene& scene, const Viewport& viewport, const RasterOptions& options);

    /// OpenGL's name for the device.
    const std::string& device() const;
    bool isSoftware() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tracklens
