#pragma once

#include "gui/model/Tasks.h"
#include "render/Projection.h"
#include "render/Rasterizer.h"

#include <QImage>

#include <atomic>

namespace tracklens::gui {

/// A picture, with all that is needed to draw over it and to pick in it.
struct Frame {
    Snapshot snapshot;
    Scene scene; ///< in the detector's frame in a request, projected in a finished frame
    Projection projection;
    Camera camera;
    QSizeF size;
    RasterOptions options;
    QImage image = {}; ///< null if it could not be drawn
    QString error = {};
    double milliseconds = 0; ///< that it took to draw

    /// With the detector cut away on the camera's side.
    Projection fullProjection() const {
        return {projection.view, projection.fisheye, projection.extent, camera.towardsEye()};
    }
    Viewport viewport() const { return {projection.view, camera, size.width(), size.height()}; }
};

/// Draws frames on the drawing thread, so that slow OpenGL never holds up the mouse or the widgets.
class FrameRenderer {
public:
    explicit FrameRenderer(TaskPool& tasks) : m_thread(tasks.threads(Pace::Drawing)) {}
    ~FrameRenderer();

    /// `done` is called on the GUI thread. A graphics card smooths every frame. A request that asks for smoothing
    /// gives way to any later one that does not, and is then done with neither image nor error.
    void draw(Frame request, std::function<void(Frame)> done);
    /// From any thread but the drawing one.
    Frame drawAndWait(Frame request);

    /// OpenGL's name for the device, once a frame was drawn.
    const QString& device() const { return m_device; }

private:
    struct Canvas {
        std::unique_ptr<Rasterizer> rasterizer;
        ProjectionCache projections;
    };

    void runAndWait(const std::function<void()>& work);
    /// Returns the name of the device.
    QString paint(Frame& frame);

    std::array<Canvas, allViews.size()> m_canvases; ///< this and the next belong to the drawing thread
    QString m_failure;
    QString m_device;
    std::atomic<int> m_quickRequests = 0;
    std::atomic<bool> m_isClosing = false; ///< frames that are still queued are skipped
    QThreadPool& m_thread;
    QObject m_receiver;
};

} // namespace tracklens::gui
