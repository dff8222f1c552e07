#include "gui/features/playback/Caption.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QPainter>

namespace tracklens::gui {
namespace {

/// The first step of each chapter, and the number of steps.
std::vector<int> chapterStarts(const Playback& playback) {
    std::vector<int> starts;
    for (int step = 0; step < std::ssize(playback.steps); ++step) {
        if (step == 0 || playback.steps[step].chapter != playback.steps[step - 1].chapter)
            starts.push_back(step);
    }
    starts.push_back(static_cast<int>(playback.steps.size()));
    return starts;
}

} // namespace

void paintCaption(QPainter& painter, const QRectF& bounds, const QString& title, const QString& sentence,
                  const Theme& theme) {
    constexpr int smallestPixels = 9;
    painter.save();
    QFont font = painter.font();
    QFont bold = font;
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(theme.accent);
    painter.drawText(bounds, Qt::AlignTop,
                     painter.fontMetrics().elidedText(title, Qt::ElideRight, static_cast<int>(bounds.width())));
    const QRectF below = bounds.adjusted(0, painter.fontMetrics().height() + 1, 0, 0);
    for (int pixels = QFontInfo(font).pixelSize(); pixels >= smallestPixels; --pixels) {
        font.setPixelSize(pixels);
        painter.setFont(font);
        if (painter.boundingRect(below, Qt::TextWordWrap, sentence).height() <= below.height())
            break;
    }
    painter.setPen(theme.text);
    painter.drawText(below, Qt::TextWordWrap, sentence);
    painter.restore();
}

void paintTimeline(QPainter& painter, const QRectF& bounds, const Playback& playback, int position,
                   const Theme& theme) {
    constexpr double gap = 5;
    constexpr double thickness = 6;
    const std::vector<int> starts = chapterStarts(playback);
    const double width = (bounds.width() + gap) / static_cast<double>(starts.size() - 1);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    if (const int needed = painter.fontMetrics().horizontalAdvance("Fishbone") + 6; needed > width) {
        QFont smaller = painter.font();
        smaller.setPixelSize(std::max(8, static_cast<int>(QFontInfo(smaller).pixelSize() * width / needed)));
        painter.setFont(smaller);
    }
    QPointF handle;
    for (std::size_t chapter = 0; chapter + 1 < starts.size(); ++chapter) {
        const int first = starts[chapter];
        const int end = starts[chapter + 1];
        const double left = bounds.left() + width * static_cast<double>(chapter);
        const double each = (width - gap) / (end - first);
        for (int step = first; step < end; ++step) {
            const QRectF piece(left + each * (step - first), bounds.top() + 4, each - (each > 4 ? 1 : 0), thickness);
            painter.fillRect(piece, step <= position ? theme.accent : theme.border);
            handle = step == position ? piece.center() : handle;
        }
        painter.setPen(position >= first && position < end ? theme.text : theme.muted);
        painter.drawText(QRectF(left - gap / 2, bounds.top(), width, bounds.height()),
                         Qt::AlignHCenter | Qt::AlignBottom, toQString(chapterName(playback.steps[first].chapter)));
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.text);
    painter.drawEllipse(handle, thickness, thickness);
    painter.restore();
}

int stepOnTimeline(const Playback& playback, double fraction) {
    const std::vector<int> starts = chapterStarts(playback);
    const double place = std::clamp(fraction, 0.0, 0.999999) * static_cast<double>(starts.size() - 1);
    const auto chapter = static_cast<std::size_t>(place);
    return starts[chapter] + static_cast<int>((place - std::floor(place)) * (starts[chapter + 1] - starts[chapter]));
}

} // namespace tracklens::gui
