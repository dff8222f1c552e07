// The words and scales over a view: its name, labels, legends, notes, axes and scale bar.

#include "gui/widgets/ScenePainter.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "render/BeamLine.h"

#include <QGuiApplication>
#include <QPainter>

namespace tracklens::gui {
namespace {

constexpr double margin = 8;

/// The largest of 1, 2, 5, 10, 20... that is at most `value`.
double roundStep(double value) {
    const double decade = std::pow(10.0, std::floor(std::log10(value)));
    return decade * (value >= 5 * decade ? 5 : value >= 2 * decade ? 2 : 1);
}

QString lengthText(double cm) {
    return cm >= 1     ? QString::number(cm) + " cm"
           : cm >= 0.1 ? QString::number(cm * 10) + " mm"
                       : QString::number(cm * 1e4) + " µm";
}

class Annotator {
public:
    Annotator(QPainter& painter, const Frame& frame, const Palette& palette)
        : m_painter(painter), m_frame(frame), m_viewport(frame.viewport()), m_palette(palette),
          m_metrics(painter.font(), painter.device()), m_line(std::ceil(m_metrics.height())),
          m_width(frame.size.width()), m_height(frame.size.height()) {}

    void title() {
        m_painter.save();
        QFont bold = m_painter.font();
        bold.setBold(true);
        m_painter.setFont(bold);
        text({margin, margin - 2}, Qt::AlignLeft | Qt::AlignTop, viewTitle(m_frame.projection.view), m_palette.faint);
        m_painter.restore();
    }

    void labels() {
        // Along the beam they stand in rows below the vertices.
        const int rows = m_frame.projection.view == ViewKind::BeamLine && m_height > 14 * m_line ? 2 : 1;
        std::vector<QRectF> taken;
        for (const Label& label : m_frame.scene.labels) {
            const auto at = m_viewport.toScreen(label.position);
            const QString words = toQString(label.text);
            const double width = m_metrics.horizontalAdvance(words) + 3;
            for (int row = 0; at && row < rows; ++row) {
                const QRectF box(at->x - width / 2, at->y + 5 + row * (m_line - 2), width, m_line - 3);
                if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
                    continue;
                taken.push_back(box);
                text(box.center(), Qt::AlignCenter, words, label.colour, m_frame.projection.view != ViewKind::BeamLine);
                break;
            }
        }
    }

    void notes() {
        double top = margin + m_line;
        for (const std::string& note : m_frame.scene.notes) {
            const QString words = m_metrics.elidedText(toQString(note), Qt::ElideRight, m_width - 2 * margin);
            text({margin, top}, Qt::AlignLeft | Qt::AlignTop, words, m_palette.leading);
            top += m_line;
        }
    }

    void legends(bool leading) {
        double top = margin;
        for (const Legend& legend : m_frame.scene.legends) {
            if (leading || legend.views == bit(m_frame.projection.view))
                top += (legend.continuous ? ramp(legend, top) : swatches(legend, top)) + 6;
        }
    }

    void triad() {
        constexpr double length = 20;
        const ViewKind view = m_frame.projection.view;
        const double inset = view == ViewKind::Space ? length + 12 : 2;
        const QPointF origin(margin + inset, m_height - margin - inset);
        if (m_height < 7 * length)
            return; // it would cover too much
        const QStringList names = view == ViewKind::Space  ? QStringList{"x", "y", "z"}
                                  : view == ViewKind::RPhi ? QStringList{"x", "y"}
                                                           : QStringList{"z", "±r"};
        const Vector3 units[]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int axis = 0; axis < names.size(); ++axis) {
            const QPointF direction = toQPoint(m_viewport.directionOf(units[axis]));
            const double foreshortening = std::hypot(direction.x(), direction.y());
            if (foreshortening < 0.1)
                continue;
            line(origin, origin + length * direction, m_palette.faint);
            text(origin + (length + 7 / foreshortening) * direction, Qt::AlignCenter, names[axis], m_palette.faint);
        }
    }

    void scaleBar() {
        const bool distorted = m_frame.projection.isDistorted();
        const double pixelsPerCm = m_viewport.pixelsPerUnit() * (distorted ? 1 + m_frame.projection.fisheye : 1);
        const double cm = roundStep(std::min(100.0, m_width / 4) / pixelsPerCm);
        const QPointF right(m_width - margin, m_height - margin);
        const QPointF left = right - QPointF(cm * pixelsPerCm, 0);
        line(left, right, m_palette.faint);
        for (const QPointF& end : {left, right})
            line(end, end - QPointF(0, 4), m_palette.faint);
        text(right - QPointF(0, 4), Qt::AlignRight | Qt::AlignBottom,
             lengthText(cm) + (distorted ? " at the centre" : ""), m_palette.faint);
    }

    void beamAxes() {
        const QString unit = "z (cm)";
        const double lastTick = m_width - m_metrics.horizontalAdvance(unit) - 30;
        const double step = roundStep(130 / m_viewport.pixelsPerUnit());
        const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step))));
        const double first = std::ceil(m_viewport.fromScreen({14, 0}).x / step);
        for (int tick = 0; tick < 200; ++tick) {
            const double z = (first + tick) * step;
            const double x = m_viewport.toScreen({static_cast<float>(z), 0, 0})->x;
            if (x > lastTick)
                break;
            line({x, 0}, {x, m_height - m_line}, m_palette.faint.withOpacity(0.15));
            text({x, m_height - 1}, Qt::AlignHCenter | Qt::AlignBottom, fixedText(z, decimals), m_palette.faint);
        }
        text({m_width - margin, m_height - 1}, Qt::AlignRight | Qt::AlignBottom, unit, m_palette.faint);
        for (const double pt : {1.0, 10.0}) {
            const double y = m_viewport.toScreen({0, static_cast<float>(beamLineHeight(pt)), 0})->y;
            line({0, y}, {m_width, y}, m_palette.faint.withOpacity(0.25));
            text({margin, y}, Qt::AlignLeft | Qt::AlignTop, "pT " + QString::number(pt) + " GeV", m_palette.faint);
        }
    }

private:
    void line(QPointF from, QPointF to, Rgba colour) {
        m_painter.setPen(QPen(toQColor(colour), 1));
        m_painter.drawLine(from, to);
    }

    void text(QPointF at, Qt::Alignment alignment, const QString& words, Rgba colour, bool backed = true) {
        const double width = m_metrics.horizontalAdvance(words);
        const double x = alignment & Qt::AlignRight ? width : alignment & Qt::AlignHCenter ? width / 2 : 0;
        const double y = alignment & Qt::AlignBottom ? m_line : alignment & Qt::AlignVCenter ? m_line / 2 : 0;
        if (backed && !words.isEmpty())
            backdrop({at.x() - x - 2, at.y() - y + 1, width + 4, m_line - 2});
        m_painter.setPen(toQColor(colour));
        m_painter.drawText(at + QPointF(-x, m_metrics.ascent() - y), words);
    }

    void backdrop(const QRectF& box) {
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(toQColor(m_palette.background.withOpacity(0.75)));
        m_painter.drawRoundedRect(box, 4, 4);
    }

    /// Both return the height that they took.
    double swatches(const Legend& legend, double top) {
        const auto count = std::ssize(legend.entries);
        const auto rows = std::clamp<std::ptrdiff_t>(static_cast<int>((m_height - top) / m_line) - 4, 1, count);
        const auto columns = (count + rows - 1) / rows;
        double columnWidth = 0;
        for (const Legend::Entry& entry : legend.entries)
            columnWidth = std::max(columnWidth, m_metrics.horizontalAdvance(toQString(entry.text)) + 20);
        const double width =
            std::max(columnWidth * static_cast<double>(columns), m_metrics.horizontalAdvance(toQString(legend.title)));
        const double left = m_width - margin - width;
        const double height = m_line * static_cast<double>(rows + 1);
        backdrop({left - 5, top - 3, width + 10, height + 6});
        text({left, top}, Qt::AlignLeft, toQString(legend.title), m_palette.faint, false);
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            const auto place = std::div(i, rows);
            const QPointF at(left + columnWidth * static_cast<double>(place.quot),
                             top + m_line * static_cast<double>(place.rem + 1));
            m_painter.fillRect(QRectF(at.x(), at.y() + m_line / 2 - 2, 11, 4), toQColor(legend.entries[i].colour));
            text(at + QPointF(16, 0), Qt::AlignLeft, toQString(legend.entries[i].text), m_palette.text, false);
        }
        return height;
    }

    double ramp(const Legend& legend, double top) {
        constexpr double width = 100;
        const double left = m_width - margin - width;
        backdrop({left - 5, top - 3, width + 10, 2 * m_line + 16});
        text({left, top}, Qt::AlignLeft, toQString(legend.title), m_palette.faint, false);
        QLinearGradient gradient(left, 0, left + width, 0);
        const std::size_t last = legend.entries.size() - 1;
        for (std::size_t stop = 0; stop <= last; ++stop) {
            const double fraction = static_cast<double>(stop) / static_cast<double>(last);
            gradient.setColorAt(fraction, toQColor(legend.entries[stop].colour));
            const Qt::Alignment alignment = stop == 0      ? Qt::AlignLeft
                                            : stop == last ? Qt::AlignRight
                                                           : Qt::AlignHCenter;
            text({left + fraction * width, top + m_line + 10}, alignment, toQString(legend.entries[stop].text),
                 m_palette.text, false);
        }
        m_painter.fillRect(QRectF(left, top + m_line + 1, width, 7), gradient);
        return 2 * m_line + 10;
    }

    QPainter& m_painter;
    const Frame& m_frame;
    Viewport m_viewport;
    const Palette& m_palette;
    QFontMetricsF m_metrics;
    double m_line;
    double m_width;
    double m_height;
};

} // namespace

void paintAnnotations(QPainter& painter, const Frame& frame, const Palette& palette, const Annotations& annotations) {
    painter.save();
    QFont font = painter.font();
    font.setPixelSize(std::max(11, QFontInfo(QGuiApplication::font()).pixelSize() - 1));
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    Annotator annotator(painter, frame, palette);
    if (annotations.axes && frame.projection.view == ViewKind::BeamLine) {
        annotator.beamAxes();
    } else if (annotations.axes) {
        annotator.triad();
        annotator.scaleBar();
    }
    annotator.title();
    annotator.labels();
    if (annotations.legends)
        annotator.legends(annotations.leading);
    if (annotations.leading)
        annotator.notes();
    painter.restore();
}

QString viewTitle(ViewKind view) {
    return std::array{"3D", "r–φ", "r–z", "Beam line"}[static_cast<std::size_t>(view)];
}

} // namespace tracklens::gui
