#include "engine/io/OutputFile.h"
#include "engine/model/Error.h"
#include "gui/model/Text.h"
#include "gui/widgets/Encoding.h"
#include "gui/widgets/PlotPainter.h"
#include "gui/widgets/Theme.h"

#include <QPainter>

namespace tracklens::gui {

void savePlot(const std::filesystem::path& file, const PlotPicture& picture) {
    const QString extension = toQString(file.extension().string()).toLower();
    if (extension == ".csv")
        return writeFileAtomically(file, formatPlotCsv(picture.plot));
    const QSize size(640, 440);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        QFont font = painter.font();
        font.setPixelSize(14);
        painter.setFont(font);
        painter.fillRect(QRect({}, size), Qt::white);
        paintPlot(painter, QRectF({}, size).adjusted(6, 4, -4, -4), picture, Theme::light());
    };
    if (extension == ".pdf")
        return writeFileAtomically(file, toPdf(toQString(picture.plot.title), size, paintOn));
    if (extension != ".png")
        throw Error(file.string() + ": a plot is saved as .pdf, .png or .csv");
    constexpr int magnification = 3;
    QImage image(size * magnification, QImage::Format_RGB32);
    image.setDevicePixelRatio(magnification);
    paintOn(image);
    writeFileAtomically(file, toPng(image));
}

} // namespace tracklens::gui
