#include "gui/files/Export.h"

#include "engine/io/OutputFile.h"
#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/files/Encoding.h"
#include "gui/style/Theme.h"
#include "gui/tables/TablePanel.h"
#include "gui/views/ViewArea.h"
#include "render/export/SceneFiles.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace tracklens {
namespace {

/// A large picture is a magnified one: its lines and letters keep their proportion.
Frame frameFor(MainWindow& window, const ExportRequest& request) {
    const QSize size = request.size;
    if (!isExportSize(size))
        throw Error("each side of a picture must have from " + std::to_string(smallestExportSide) + " to " +
                    std::to_string(largestExportSide) + " pixels");
    const double ratio = std::max(1.0, std::sqrt(1.0 * size.width() * size.height()) / 1000);
    Frame frame = window.views().view(request.view).frameRequest(QSizeF(size) / ratio, ratio);
    frame.options.smooth = true;
    return frame;
}

void decorate(QPainter& painter, const Frame& frame, SceneState& scene) {
    paintHighlight(painter, frame, scene.highlight(), !scene.options().isolate);
    paintAnnotations(painter, frame, scene.palette(), {scene.options().axes, scene.options().legend});
}

std::string picture(MainWindow& window, const ExportRequest& request) {
    Frame frame = window.views().renderer().drawAndWait(frameFor(window, request));
    if (frame.image.isNull())
        throw Error(frame.error.isEmpty() ? "there is not enough memory for this picture" : frame.error.toStdString());
    {
        QPainter painter(&frame.image);
        decorate(painter, frame, window.scene());
    }
    return toPng(frame.image);
}

std::string drawing(MainWindow& window, const ExportRequest& request, bool asPdf) {
    Frame frame = frameFor(window, request);
    frame.scene = frame.projection.apply(frame.scene);
    const QString title = toQString(frame.snapshot.event->name) + ", " + viewTitle(request.view);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        painter.fillRect(QRectF({}, frame.size), toQColor(frame.options.background));
        paintScene(painter, frame.scene, frame.viewport(), frame.options.roominess);
        decorate(painter, frame, window.scene());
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

std::string table(MainWindow& window, const QString& id) {
    QStringList ids;
    for (TablePanel* panel : window.tables()) {
        if (panel->objectName() == id)
            return panel->model().toText(u',').toStdString();
        ids << panel->objectName();
    }
    throw Error(("there is no table " + id + "; the tables are " + ids.join(", ")).toStdString());
}

std::string contentOf(MainWindow& window, const ExportRequest& request) {
    const ExportFormat& format = exportFormatOf(request.file);
    const std::string_view extension = format.extension;
    if (format.content == ExportContent::Picture)
        return picture(window, request);
    if (format.content == ExportContent::Drawing)
        return drawing(window, request, extension == ".pdf");
    if (format.content == ExportContent::Table)
        return table(window, request.table);
    const Scene& scene = window.scene().scene();
    if (extension == ".gltf")
        return formatGltf(scene);
    return (extension == ".vtp" ? formatVtkPolyData : formatPhoenix)(scene, window.state().snapshot());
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

void exportFile(MainWindow& window, const ExportRequest& request) {
    if (!window.state().snapshot().event)
        throw Error("there is no event to export");
    writeFileAtomically(request.file, contentOf(window, request));
}

void saveScreenshot(MainWindow& window, const std::filesystem::path& file) {
    for (const ViewKind kind : allViews) {
        EventView& view = window.views().view(kind);
        if (!view.isVisible())
            continue;
        view.finishNow();
        if (!view.frame().error.isEmpty())
            throw Error(view.frame().error.toStdString());
    }
    writeFileAtomically(file, toPng(window.grab().toImage()));
}

} // namespace tracklens
