#include "gui/widgets/Annotations.h"

#include "gui/model/Text.h"
#include "gui/widgets/LegendPainter.h"
#include "gui/widgets/Theme.h"
#include "render/BeamLine.h"
#include "render/SideViewShapes.h"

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

    AnnotationLayout layout;

    /// Returns where it ends.
    double title() {
        m_painter.save();
        QFont bold = m_painter.font();
        bold.setBold(true);
        const QFontMetricsF usual = std::exchange(m_metrics, QFontMetricsF(bold, m_painter.device()));
        m_painter.setFont(bold);
        text({margin, 3}, Qt::AlignLeft | Qt::AlignTop, viewTitle(m_frame.projection.view), m_palette.faint);
        m_metrics = usual;
        m_painter.restore();
        return layout.boxes.empty() ? 0 : layout.boxes.back().right();
    }

    /// States by how much r is stretched, beginning at `left`, with the link that changes it. Returns where it ends.
    double stretchNote(double left, bool withLink) {
        Camera stretched = m_frame.camera;
        stretched.stretched = true;
        const double factor = Viewport(ViewKind::RZ, stretched, m_width, m_height).stretch();
        const auto add = [&](const QString& words, Rgba colour) {
            text({left, 3}, Qt::AlignLeft | Qt::AlignTop, words, colour);
            const QRectF box(left, 3, m_metrics.horizontalAdvance(words), m_line);
            left = box.right() + margin;
            return box;
        };
        if (factor > 1.01 && m_frame.camera.stretched)
            add("r stretched ×" + QString::number(factor, 'g', 3), mix(m_palette.faint, m_palette.text, 0.5));
        if (factor > 1.01 && withLink)
            layout.stretch = add(m_frame.camera.stretched ? "True scale" : "Stretch r",
                                 Rgba::fromHex(Theme::current().accent.rgb()));
        return left;
    }

    /// Keeps the paragraphs to the corner of a wide picture.
    void keepToCorner() { m_right = std::min(m_right, std::max(0.3 * m_width, 20 * m_line)); }

    /// Wraps each paragraph at the top, from `left` to the legends. The link follows the first.
    void paragraphs(double left, const std::vector<std::pair<QString, Rgba>>& texts, bool withLink) {
        const QString link = "Show\u00a0all";
        QPointF at(left, 3);
        for (const auto& [paragraph, colour] : texts) {
            QStringList words = paragraph.split(u' ');
            if (std::exchange(withLink, false))
                words << link;
            QString line;
            const auto flush = [&] {
                text(at, Qt::AlignLeft | Qt::AlignTop, m_metrics.elidedText(line, Qt::ElideRight, m_right - at.x()),
                     colour);
                at.rx() += m_metrics.horizontalAdvance(std::exchange(line, {}) + "  ");
            };
            for (const QString& word : words) {
                if (!line.isEmpty() && at.x() + m_metrics.horizontalAdvance(line + "  " + word) > m_right) {
                    flush();
                    at = {left, at.y() + m_line};
                }
                if (at.y() > m_height / 2)
                    return;
                if (word != link) {
                    line += (line.isEmpty() ? "" : " ") + word;
                    continue;
                }
                if (!line.isEmpty())
                    flush();
                text(at, Qt::AlignLeft | Qt::AlignTop, link, Rgba::fromHex(Theme::current().accent.rgb()));
                layout.showAll = {at, QSizeF(m_metrics.horizontalAdvance(link), m_line)};
            }
            flush();
            at = {left, at.y() + m_line};
        }
    }

    void label(const Label& label) {
        const auto anchor = m_viewport.toScreen(label.position);
        if (!anchor || !QRectF({}, m_frame.size).contains(toQPoint(*anchor)))
            return;
        const QPointF at = toQPoint(*anchor);
        QString words = toQString(label.text);
        double width = m_metrics.horizontalAdvance(words);
        if (width > m_width - 8)
            width = m_metrics.horizontalAdvance(words = m_metrics.elidedText(words, Qt::ElideRight, m_width - 8));
        const double height = label.isRank ? m_line + 2 : m_line - 2;
        QRectF box(0, 0, std::max(width + 7, label.isRank ? height : 0), height);
        for (const QPointF& offset : placesFor(label, at, box.size())) {
            box.moveCenter(at + offset);
            box.moveTo(std::clamp(box.left(), 1.0, std::max(1.0, m_width - 1 - box.width())),
                       std::clamp(box.top(), 1.0, std::max(1.0, m_height - 1 - box.height())));
            if (!isFree(box))
                continue;
            layout.labels.push_back(label.text);
            if (!label.isRank)
                return text(box.center(), Qt::AlignCenter, words, label.colour);
            layout.boxes.push_back(box);
            m_firstRankX = m_firstRankX.value_or(at.x());
            const QLineF towards(box.center(), at);
            m_painter.setPen(QPen(toQColor(m_palette.text.withOpacity(0.8)), 1, Qt::DotLine));
            m_painter.drawLine(towards.pointAt(std::min(1.0, height / 2 / towards.length())), at);
            return paintRank(m_painter, box, words, label.colour, m_palette);
        }
    }

    /// One below the other, with their glyphs in line.
    void legends(const std::vector<const Legend*>& legends) {
        double width = 0;
        for (const Legend* legend : legends)
            width = std::max(width, columnWidthOf(*legend, m_metrics));
        QRectF room(QPointF(margin, 3), QPointF(m_width - margin + 4, m_height - 2.5 * m_line)); // above the scale bar
        for (const Legend* legend : legends) {
            const QRectF box = paintLegend(m_painter, room, *legend, m_palette, width);
            if (box.isEmpty())
                continue;
            layout.boxes.push_back(box);
            room.setTop(box.bottom() + 2);
            m_right = std::min(m_right, box.left() - 6);
        }
    }

    void triad() {
        constexpr double length = 20;
        const ViewKind view = m_frame.projection.view;
        const double inset = view == ViewKind::Space ? length + 12 : m_line / 4;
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

    /// True values of z and r along the edges, whatever the stretch and the fisheye.
    void sideAxes() {
        text({m_width - margin, m_height - 1}, Qt::AlignRight | Qt::AlignBottom, "  z (cm)", m_palette.faint);
        text({margin, m_line + 4}, Qt::AlignLeft | Qt::AlignTop, "±r (cm)", m_palette.faint);
        const Projection& projection = m_frame.projection;
        const double scale = m_viewport.pixelsPerUnit() * (1 + projection.fisheye);
        const Vector3 corner = m_viewport.fromScreen({0, m_height});
        for (const bool isZ : {true, false}) {
            const double step = roundStep(isZ ? 150 / scale : 4.5 * m_line / scale / m_viewport.stretch());
            const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step))));
            const double first = std::ceil((isZ ? corner.x : corner.y) / step);
            for (int tick = 0; tick <= 200; ++tick) {
                // Under the fisheye they crowd towards the ends, so the middle ones get their places first.
                const int fromMiddle = (tick % 2 ? 1 : -1) * ((tick + 1) / 2);
                const double value = step * (projection.isDistorted() ? fromMiddle : first + tick);
                const QPointF at =
                    toQPoint(*m_viewport.toScreen(projection.apply(isZ ? inRzPlane(value, 0) : inRzPlane(0, value))));
                const std::size_t before = layout.boxes.size();
                if (isZ)
                    text({at.x(), m_height - 4}, Qt::AlignHCenter | Qt::AlignBottom,
                         " " + fixedText(value, decimals) + " ", m_palette.faint);
                else
                    text({margin, at.y()}, Qt::AlignLeft | Qt::AlignVCenter, fixedText(value, decimals),
                         m_palette.faint);
                if (layout.boxes.size() > before)
                    line(isZ ? QPointF(at.x(), m_height) : QPointF(0, at.y()),
                         isZ ? QPointF(at.x(), m_height - 5) : QPointF(5, at.y()), m_palette.faint);
            }
        }
    }

    void beamAxes() {
        text({m_width - margin, m_height - 1}, Qt::AlignRight | Qt::AlignBottom, "    z (cm)", m_palette.faint);
        const double step = roundStep(130 / m_viewport.pixelsPerUnit());
        const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step))));
        const double first = std::ceil(m_viewport.fromScreen({0, 0}).x / step);
        for (int tick = 0; tick < 200; ++tick) {
            const double z = (first + tick) * step;
            const double x = m_viewport.toScreen({static_cast<float>(z), 0, 0})->x;
            if (x > m_width)
                break;
            line({x, 0}, {x, m_height - m_line}, m_palette.faint.withOpacity(0.15));
            text({x, m_height - 1}, Qt::AlignHCenter | Qt::AlignBottom, fixedText(z, decimals), m_palette.faint);
        }
        for (const double pt : {1.0, 10.0}) {
            const double y = m_viewport.toScreen({0, static_cast<float>(beamLineHeight(pt)), 0})->y;
            line({0, y}, {m_width, y}, m_palette.faint.withOpacity(0.25));
            text({margin, y + 1}, Qt::AlignLeft | Qt::AlignTop, "pT " + QString::number(pt) + " GeV", m_palette.faint);
        }
    }

private:
    void line(QPointF from, QPointF to, Rgba colour) {
        m_painter.setPen(QPen(toQColor(colour), 1));
        m_painter.drawLine(from, to);
    }

    bool isFree(const QRectF& box) const {
        return QRectF({}, m_frame.size).contains(box) &&
               std::ranges::none_of(layout.boxes, [&](const QRectF& other) { return other.intersects(box); });
    }

    /// Is left out where other words already stand.
    void text(QPointF at, Qt::Alignment alignment, const QString& words, Rgba colour) {
        const double width = m_metrics.horizontalAdvance(words);
        const double x = alignment & Qt::AlignRight ? width : alignment & Qt::AlignHCenter ? width / 2 : 0;
        const double y = alignment & Qt::AlignBottom ? m_line : alignment & Qt::AlignVCenter ? m_line / 2 : 0;
        const QRectF box(at.x() - x - 1.5, at.y() - y + 1.5, width + 3, m_line - 3);
        if (words.isEmpty() || !isFree(box))
            return;
        layout.boxes.push_back(box);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(toQColor(m_palette.background.withOpacity(0.85)));
        m_painter.drawRoundedRect(box, 3, 3);
        m_painter.setPen(toQColor(colour));
        m_painter.drawText(at + QPointF(-x, m_metrics.ascent() - y), words);
    }

    /// From a label's point to its centre, the best first.
    std::vector<QPointF> placesFor(const Label& label, QPointF at, const QSizeF& size) const {
        const double below = 5 + size.height() / 2;
        const double beside = 6 + size.width() / 2;
        if (m_frame.projection.view == ViewKind::BeamLine && !label.isRank)
            return {{0, below}};
        if (m_frame.projection.view == ViewKind::BeamLine)
            return {{0, below}, {0, -below}, {0, -below - size.height() - 1}};
        if (!label.isRank)
            return {{0, below}, {0, -below}, {beside, 0}, {-beside, 0}, {0, below + m_line}, {0, -below - m_line}};
        // Ranks stand outside the detector where there is room, clear of the tracks: above it, or else below.
        const double outside =
            m_frame.projection.extent.radius * m_viewport.pixelsPerUnit() * m_viewport.stretch() + m_line;
        const double side = at.x() < m_firstRankX.value_or(0) ? -1 : 1;
        std::vector<QPointF> places;
        for (const double reach :
             {-std::min(outside, at.y() - m_line), std::min(outside, m_height - at.y() - m_line)}) {
            for (const double share : {1.0, 0.75}) {
                for (const double aside : {0.0, 1.3, 2.6, -1.3, -2.6})
                    places.emplace_back(side * aside * m_line, share * reach);
            }
        }
        return places;
    }

    QPainter& m_painter;
    const Frame& m_frame;
    Viewport m_viewport;
    const Palette& m_palette;
    QFontMetricsF m_metrics;
    double m_line;
    double m_width;
    double m_height;
    std::optional<double> m_firstRankX;
    double m_right = m_width - margin; ///< where the legends begin
};

} // namespace

AnnotationLayout paintAnnotations(QPainter& painter, const Frame& frame, const Palette& palette,
                                  const Annotations& annotations, const Scene& highlight) {
    painter.save();
    QFont font = painter.font();
    font.setPixelSize(std::max(11, QFontInfo(QGuiApplication::font()).pixelSize() - 1));
    painter.setFont(font);
    painter.setRenderHint(QPainter::Antialiasing);
    Annotator annotator(painter, frame, palette);
    Scene marks = highlight;
    marks.collections.clear();
    marks = frame.projection.apply(marks);
    // Where angles are not what they seem, lines of equal η stand in for them.
    const bool hasSideAxes = annotations.axes && frame.projection.view == ViewKind::RZ && frame.camera.stretched;
    Scene guides;
    if (hasSideAxes && frame.snapshot.event && !frame.scene.find("η guides")) {
        addEtaGuides(guides, extentOfLayers(*frame.snapshot.event->detector), frame.snapshot.settings.beamSpot,
                     palette);
        guides = frame.projection.apply(guides);
        paintScene(painter, guides, frame.viewport());
    }
    const std::array<const Scene*, 3> scenes{&marks, &frame.scene, &guides};

    double left = annotations.isOnScreen ? annotator.title() + margin : margin;
    if (frame.projection.view == ViewKind::RZ)
        left = annotator.stretchNote(left, annotations.isOnScreen);
    std::vector<const Legend*> legends;
    for (const Scene* scene : scenes) {
        for (const Legend& legend : scene->legends) {
            if (annotations.legends && (annotations.leading || legend.views == bit(frame.projection.view)))
                legends.push_back(&legend);
        }
    }
    std::ranges::stable_partition(legends, [](const Legend* legend) { return !legend->title.empty(); });
    annotator.legends(legends);
    if (!annotations.caption.isEmpty())
        annotator.keepToCorner();
    std::vector<std::pair<QString, Rgba>> texts;
    for (const QString& line : annotations.caption)
        texts.emplace_back(line, texts.empty() ? palette.text : mix(palette.faint, palette.text, 0.5));
    const bool hasNotes = annotations.leading && annotations.caption.isEmpty();
    if (hasNotes && !frame.scene.omissions.empty())
        texts.emplace_back("Showing " + toQString(frame.scene.omissions) + ".", mix(palette.faint, palette.text, 0.5));
    for (const Scene* scene : scenes) {
        for (const std::string& note : hasNotes ? scene->notes : std::vector<std::string>())
            texts.emplace_back(toQString(note), palette.text);
    }
    annotator.paragraphs(left, texts, hasNotes && annotations.isOnScreen && !frame.scene.omissions.empty());
    if (annotations.axes && frame.projection.view == ViewKind::BeamLine) {
        annotator.beamAxes();
    } else if (hasSideAxes) {
        annotator.sideAxes();
    } else if (annotations.axes) {
        annotator.scaleBar();
        annotator.triad();
    }
    for (const Scene* scene : scenes) {
        for (const Label& label : scene->labels)
            annotator.label(label);
    }
    painter.restore();
    return annotator.layout;
}

QString viewTitle(ViewKind view) {
    return std::array{"3D", "r–φ", "r–z", "Beam line"}[static_cast<std::size_t>(view)];
}

} // namespace tracklens::gui
