#include "gui/widgets/Encoding.h"

#include "engine/model/Error.h"

#include <QBuffer>
#include <QPdfWriter>

namespace tracklens::gui {

std::string toPng(const QImage& image) {
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw Error("the picture could not be encoded as PNG");
    return buffer.data().toStdString();
}

std::string toPdf(const QString& title, const QSizeF& size, const std::function<void(QPagedPaintDevice&)>& paint) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    {
        QPdfWriter writer(&buffer);
        writer.setTitle(title);
        writer.setCreator("TrackLens");
        writer.setResolution(72);
        writer.setPageSize(QPageSize(size, QPageSize::Point, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(writer);
    }
    return buffer.data().toStdString();
}

} // namespace tracklens::gui
