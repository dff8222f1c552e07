#include "gui/widgets/FrameRenderer.h"

#include "engine/model/Error.h"

#include <QElapsedTimer>
#include <QSemaphore>

namespace tracklens::gui {

FrameRenderer::~FrameRenderer() {
    // Not QThreadPool::clear() and waitForDone(): they would drop other renderers' frames, and end the thread to
    // which their OpenGL contexts belong.
    m_isClosing = true;
    runAndWait([this] { m_canvases = {}; });
}

void FrameRenderer::runAndWait(const std::function<void()>& work) {
    QSemaphore finished;
    m_thread.start([&] {
        work();
        finished.release();
    });
    finished.acquire();
}

QString FrameRenderer::paint(Frame& frame) {
    Canvas& canvas = m_canvases[static_cast<std::size_t>(frame.projection.view)];
    QElapsedTimer timer;
    timer.start();
    try {
        frame.scene = canvas.projections.apply(frame.fullProjection(), frame.scene);
        if (!canvas.rasterizer && m_failure.isEmpty())
            canvas.rasterizer = std::make_unique<Rasterizer>();
        frame.error = m_failure;
        if (!canvas.rasterizer)
            return {};
        frame.options.smooth = frame.options.smooth || !canvas.rasterizer->isSoftware();
        const Image image = canvas.rasterizer->draw(frame.scene, frame.viewport(), frame.options);
        frame.image = QImage(reinterpret_cast<const uchar*>(image.pixels.data()), image.width, image.height,
                             QImage::Format_RGBX8888)
                          .convertToFormat(QImage::Format_RGB32);
        frame.image.setDevicePixelRatio(frame.options.pixelRatio);
        frame.milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
        return QString::fromStdString(canvas.rasterizer->device());
    } catch (const Error& error) {
        frame.error = m_failure = QString::fromUtf8(error.what());
    } catch (const std::bad_alloc&) {
        frame.error = "There is not enough memory to draw this picture.";
    }
    return {};
}

void FrameRenderer::draw(Frame request, std::function<void(Frame)> done) {
    const int seen = request.options.smooth ? m_quickRequests.load() : ++m_quickRequests;
    m_thread.start([this, seen, frame = std::move(request), done = std::move(done)]() mutable {
        if (m_isClosing)
            return;
        const bool givesWay = frame.options.smooth && seen != m_quickRequests;
        const QString device = givesWay ? QString() : paint(frame);
        const auto finish = [this, device, frame, done] {
            if (!device.isEmpty())
                m_device = device;
            done(frame);
        };
        QMetaObject::invokeMethod(&m_receiver, finish, Qt::QueuedConnection);
    });
}

Frame FrameRenderer::drawAndWait(Frame request) {
    runAndWait([&] { paint(request); });
    return request;
}

} // namespace tracklens::gui
