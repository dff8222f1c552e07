#include "gui/features/playback/PlaybackExport.h"

#include "engine/io/OutputFile.h"
#include "gui/features/playback/Caption.h"
#include "gui/model/Player.h"
#include "gui/model/Text.h"
#include "gui/widgets/ViewArea.h"
#include "render/export/VideoFile.h"
#include "render/playback/StepScene.h"

#include <QPainter>
#include <QTemporaryDir>

namespace tracklens::gui {
namespace {

namespace fs = std::filesystem;

constexpr double pictureHeight = 540; // before magnification
constexpr double bandHeight = 112;

/// Draws steps as whole pictures: the views above, the sentence and the timeline below.
class StepPainter {
public:
    StepPainter(const PlaybackExport& request, FrameRenderer& renderer)
        : m_request(request), m_playback(*request.playback), m_renderer(renderer), m_theme(*request.theme),
          m_ratio(request.size.height() / pictureHeight), m_width(request.size.width() / m_ratio) {}

    QImage picture(int position, double progress) {
        const PlaybackStep& step = m_playback.steps[position];
        m_builder.substitute = [&](Scene& scene, const Snapshot&, const Palette& palette) {
            addStep(scene, m_playback, step, palette, progress);
        };
        const Snapshot snapshot{m_playback.event, m_playback.settings, m_playback.result};
        const Scene scene = m_builder.build(snapshot, m_request.options, *m_theme.scene);
        QImage image(m_request.size, QImage::Format_RGB32);
        if (image.isNull())
            throw Error("there is not enough memory for a picture of this size");
        image.setDevicePixelRatio(m_ratio);
        image.fill(m_theme.window);
        QPainter painter(&image);
        bool leads = true;
        for (const auto& [view, area] : areasOf(step)) {
            const Projection projection{view, m_request.options.fisheye, m_builder.extent()};
            Camera camera = stepCamera(m_playback, step, projection, m_request.direction);
            if (position > 0 && m_playback.steps[position - 1].view == step.view)
                camera = cameraBetween(stepCamera(m_playback, m_playback.steps[position - 1], projection, camera),
                                       camera, progress);
            const float lineWidthScale = view == ViewKind::Space || step.closeUp ? 0.8F : 0.5F;
            draw(painter, area, std::exchange(leads, false),
                 {snapshot,
                  scene,
                  projection,
                  camera,
                  area.size(),
                  {m_theme.scene->background, m_ratio, lineWidthScale, progress == 1}});
        }
        QFont font = painter.font();
        font.setPixelSize(17);
        painter.setFont(font);
        paintCaption(painter, {16, pictureHeight - bandHeight + 8, m_width - 32, 66}, toQString(step.title),
                     toQString(step.sentence), m_theme);
        font.setPixelSize(12);
        painter.setFont(font);
        paintTimeline(painter, {16, pictureHeight - 34, m_width - 32, 29}, m_playback, position, m_theme);
        painter.end();
        return image;
    }

private:
    std::vector<std::pair<ViewKind, QRectF>> areasOf(const PlaybackStep& step) const {
        const double height = pictureHeight - bandHeight;
        if (step.view == StepView::BeamLine)
            return {{ViewKind::BeamLine, {0, 0, m_width, height}}};
        const double left = std::round(m_width * (step.view == StepView::Detector ? 0.6 : 0.5));
        const double right = m_width - left - 1;
        if (step.view == StepView::Projections)
            return {{ViewKind::RPhi, {0, 0, left, height}}, {ViewKind::RZ, {left + 1, 0, right, height}}};
        const double top = std::round(0.68 * height);
        return {{ViewKind::Space, {0, 0, left, height}},
                {ViewKind::RPhi, {left + 1, 0, right, top}},
                {ViewKind::RZ, {left + 1, top + 1, right, height - top - 1}}};
    }

    void draw(QPainter& painter, const QRectF& area, bool leads, Frame request) {
        const Frame frame = m_renderer.drawAndWait(std::move(request));
        if (frame.image.isNull())
            throw Error(frame.error.isEmpty() ? "a view could not be drawn" : frame.error.toStdString());
        painter.save();
        painter.setClipRect(area);
        painter.translate(area.topLeft());
        painter.drawImage(QPointF(), frame.image);
        paintAnnotations(painter, frame, *m_theme.scene,
                         {m_request.options.axes, m_request.options.legend, leads, false});
        painter.restore();
    }

    const PlaybackExport& m_request;
    const Playback& m_playback;
    FrameRenderer& m_renderer;
    const Theme& m_theme;
    double m_ratio;
    double m_width;
    SceneBuilder m_builder;
};

Image toImage(const QImage& picture) {
    const QImage bytes = picture.convertToFormat(QImage::Format_RGBX8888);
    const auto* first = reinterpret_cast<const Rgba*>(bytes.constBits());
    return {bytes.width(), bytes.height(), {first, first + bytes.width() * bytes.height()}};
}

void check(const PlaybackExport& request) {
    const QSize size = request.size;
    if (!request.playback || !request.theme)
        throw Error("there are no steps to export");
    if (size.height() < 180 || size.width() < size.height() || size.width() > 7680 || size.width() % 2 ||
        size.height() % 2)
        throw Error("a picture of the playback has even sides, from 180 to 7680 pixels, and is not taller than wide");
    if (!(request.speed >= 0.1))
        throw Error("the speed of a playback must be at least 0.1");
    std::error_code absent;
    const bool isFolder = fs::is_directory(request.target, absent);
    if (request.format == PlaybackFormat::Video && (isFolder || !hasExtension(request.target, ".ogv")))
        throw Error(request.target.string() + ": a video is a file whose name ends in .ogv");
    if (request.format == PlaybackFormat::Frames && fs::exists(request.target, absent) &&
        !(isFolder && fs::is_empty(request.target, absent)))
        throw Error(request.target.string() + " exists already; numbered pictures need a new or empty folder");
}

} // namespace

PlaybackExport exportOf(Model& model) {
    return {.target = {},
            .speed = model.player.speed(),
            .playback = model.player.playback(),
            .options = model.scene.options(),
            .direction = model.views.camera(ViewKind::Space),
            .theme = &Theme::current()};
}

void exportPlayback(const PlaybackExport& request, FrameRenderer& renderer, const std::stop_token& stop,
                    const std::function<void(int)>& stepsDone) {
    check(request);
    const fs::path target = fs::absolute(request.target.has_filename() ? request.target : request.target.parent_path());
    const QTemporaryDir drafts(toQString((target.parent_path() / ".tracklens-XXXXXX").string()));
    if (!drafts.isValid())
        throw Error(target.string() + ": cannot write there: " + drafts.errorString().toStdString());
    const fs::path draft = toPath(drafts.filePath("draft"));
    std::optional<VideoFile> video;
    if (request.format == PlaybackFormat::Video)
        video.emplace(draft, request.size.width(), request.size.height(), videoFramesPerSecond);
    else
        fs::create_directory(draft);

    const auto throwIfCancelled = [&] {
        if (stop.stop_requested())
            throw Cancelled();
    };
    const auto framesIn = [&](double seconds) {
        return std::max(1, static_cast<int>(std::lround(seconds / request.speed * videoFramesPerSecond)));
    };
    StepPainter stepPainter(request, renderer);
    const QEasingCurve easing(QEasingCurve::InOutQuad);
    for (int position = 0; position < std::ssize(request.playback->steps); ++position) {
        const int moving = video && request.withMotion ? framesIn(Player::motionSeconds) : 1;
        for (int frame = 1; frame < moving; ++frame) {
            throwIfCancelled();
            video->add(toImage(stepPainter.picture(position, easing.valueForProgress(1.0 * frame / moving))));
        }
        throwIfCancelled();
        const QImage still = stepPainter.picture(position, 1);
        if (video) {
            const Image image = toImage(still);
            for (int frame = moving; frame <= framesIn(Player::secondsFor(request.playback->steps[position]));
                 ++frame) {
                throwIfCancelled();
                video->add(image);
            }
        } else if (!still.save(toQString(draft.string()) + QString("/step-%1.png").arg(position + 1, 3, 10, u'0'))) {
            throw Error(target.string() + ": cannot write a picture; the disk may be full");
        }
        if (stepsDone)
            stepsDone(position + 1);
    }
    throwIfCancelled();
    if (video)
        return writeFileAtomically(target, video->finish());
    std::error_code problem;
    fs::rename(draft, target, problem);
    if (problem)
        throw Error(target.string() + ": cannot make the folder: " + problem.message());
}

} // namespace tracklens::gui
