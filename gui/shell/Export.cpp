#include "gui/shell/Export.h"

#include "engine/io/OutputFile.h"
#include "gui/model/Text.h"
#include "gui/widgets/Encoding.h"
#include "gui/widgets/Theme.h"
#include "render/export/SceneFiles.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QSvgGenerator>

namespace tracklens::gui {
namespace {

/// A large picture is a magnified one: its lines and letters keep their proportion.
Frame frameFor(Panels& panels, const ExportRequest& request) {
    const QSize size = request.size;
    if (!isExportSize(size))
        throw Error("each side of a picture must have from " + std::to_string(smallestExportSide) + " to " +
                    std::to_string(largestExportSide) + " pixels");
    const double ratio = std::max(1.0, std::sqrt(1.0 * size.width() * size.height()) / 750);
    Frame frame = panels.views().view(request.view).frameRequest(QSizeF(size) / ratio, ratio);
    frame.options.smooth = true;
    return frame;
}

QStringList captionOf(Model& model, const Frame& frame) {
    const Snapshot& snapshot = frame.snapshot;
    const Detector& detector = *snapshot.event->detector;
    const bool isCurrent = snapshot.event == model.state.currentEvent() && snapshot.settings == model.state.settings();
    QStringList lines{toQString(snapshot.event->name),
                      QString("%1, %2 T")
                          .arg(toQString(detector.title.empty() ? detector.name : detector.title))
                          .arg(snapshot.settings.field.at(snapshot.settings.beamSpot).z, 0, 'g', 3),
                      !snapshot.hasResult() ? "Not reconstructed"
                      : isCurrent           ? "Preset " + cutsName(model.state.cuts().values())
                                            : "Cuts before the last change"};
    const Scene& scene = model.scene.scene();
    if (const SceneOptions& shown = model.scene.options(); shown.minPt == 0 && shown.filter.empty())
        lines << countText(scene.countObjects(ObjectKind::Track)) + " tracks";
    if (!scene.omissions.empty())
        lines << toQString(scene.omissions);
    for (const Scene* part : {&scene, &model.scene.highlight()}) {
        for (const std::string& note : part->notes)
            lines << toQString(note);
    }
    return lines;
}

void decorate(QPainter& painter, const Frame& frame, Model& model, const ExportRequest& request) {
    SceneState& scene = model.scene;
    paintHighlight(painter, frame, scene.highlight(), !scene.options().isolate);
    paintAnnotations(painter, frame, scene.palette(),
                     {.axes = scene.options().axes,
                      .legends = scene.options().legend,
                      .isOnScreen = false,
                      .caption = request.caption ? captionOf(model, frame) : QStringList()},
                     scene.highlight());
}

QImage picture(Model& model, const ExportRequest& request, Frame wanted) {
    // A renderer of its own, since OpenGL may hold on to the buffers of a large picture.
    Frame frame = FrameRenderer(model.state.tasks()).drawAndWait(std::move(wanted));
    if (frame.image.isNull())
        throw Error(frame.error.isEmpty() ? "there is not enough memory for this picture" : frame.error.toStdString());
    QPainter painter(&frame.image);
    decorate(painter, frame, model, request);
    painter.end();
    return frame.image;
}

std::string drawing(Model& model, Panels& panels, const ExportRequest& request, bool asPdf) {
    Frame frame = frameFor(panels, request);
    frame.scene = frame.fullProjection().apply(frame.scene);
    const QString title = toQString(frame.snapshot.event->name) + ", " + viewTitle(request.view);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(QRectF({}, frame.size), toQColor(frame.options.background));
        paintScene(painter, frame.scene, frame.viewport(), frame.options.lineWidthScale);
        decorate(painter, frame, model, request);
    };
    if (asPdf)
        return toPdf(title, frame.size, paintOn);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setTitle(title);
    generator.setDescription("Drawn by TrackLens");
    generator.setResolution(96);
    generator.setSize(request.size);
    generator.setViewBox(QRectF({}, frame.size));
    paintOn(generator);
    return buffer.data().toStdString();
}

std::string table(Panels& panels, const QString& id) {
    QStringList ids;
    for (TablePanel* panel : panels.tables()) {
        if (panel->objectName() == id)
            return panel->csvOfThisEvent();
        ids << panel->objectName();
    }
    throw Error(("there is no table " + id + "; the tables are " + ids.join(", ")).toStdString());
}

std::string contentOf(Model& model, Panels& panels, const ExportRequest& request) {
    const ExportFormat& format = exportFormatOf(request.file);
    const std::string_view extension = format.extension;
    if (format.content == ExportContent::Picture)
        return toPng(pictureOf(model, panels, request));
    if (format.content == ExportContent::Drawing)
        return drawing(model, panels, request, extension == ".pdf");
    if (format.content == ExportContent::Table)
        return table(panels, request.table);
    const Frame frame = panels.views().view(ViewKind::Space).frameRequest({1, 1}, 1);
    const Scene scene = frame.fullProjection().apply(frame.scene);
    if (extension == ".gltf")
        return formatGltf(scene);
    return (extension == ".vtp" ? formatVtkPolyData : formatPhoenix)(scene, frame.snapshot);
}

} // namespace

const ExportFormat& exportFormatOf(const std::filesystem::path& file) {
    std::string known;
    for (const ExportFormat& format : exportFormats) {
        if (hasExtension(file, format.extension))
            return format;
        known += std::string(" ") + format.extension;
    }
    throw Error(file.string() + ": the name of an exported file must end in one of" + known);
}

void exportFile(Model& model, Panels& panels, const ExportRequest& request) {
    if (!model.state.snapshot().event)
        throw Error("there is no event to export");
    writeFileAtomically(request.file, contentOf(model, panels, request));
}

QImage pictureOf(Model& model, Panels& panels, const ExportRequest& request) {
    return picture(model, request, frameFor(panels, request));
}

QImage previewOf(Model& model, Panels& panels, const ExportRequest& request, QSize room) {
    Frame frame = frameFor(panels, request);
    frame.options.pixelRatio = 1;
    return picture(model, request, frame).scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

void saveScreenshot(Shell& shell, const std::filesystem::path& file) {
    for (const ViewKind kind : allViews) {
        EventView& view = shell.panels().views().view(kind);
        if (!view.isVisible())
            continue;
        view.finishNow();
        if (!view.frame().error.isEmpty())
            throw Error(view.frame().error.toStdString());
    }
    writeFileAtomically(file, toPng(shell.window().grab().toImage()));
}

} // namespace tracklens::gui
