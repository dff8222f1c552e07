#include "gui/features/playback/FitPictures.h"

#include "gui/features/playback/Caption.h"
#include "gui/model/Text.h"
#include "gui/widgets/Annotations.h"
#include "gui/widgets/PlotPainter.h"
#include "gui/widgets/Theme.h"
#include "render/playback/RiemannScene.h"

#include <QPainter>

namespace tracklens::gui {
namespace {

constexpr double micronsPerCm = 1e4;

QString fitTitle(const FitPicture& picture) {
    const FitAnatomy& anatomy = picture.anatomy;
    const bool isRiemann = picture.page == FitPage::Riemann || (picture.page == FitPage::Line && anatomy.usesRiemann);
    const TrackFit& fit = isRiemann ? anatomy.riemann : anatomy.brokenLine;
    const double pt = fit.helix.pt();
    const double error = std::sqrt(fit.covariance.qOverPt) * pt * pt;
    const QString result = picture.page == FitPage::Line
                               ? "z₀ " + measuredText(fit.helix.zip, std::sqrt(fit.covariance.zip)) + " cm"
                           : error < pt ? "pT " + measuredText(pt, error) + " GeV"
                                        : "straight within its errors";
    return picture.name + (isRiemann ? ", Riemann fit: " : ", Broken Line fit: ") + result + ", χ²/ndof " +
           fixedText(fit.chi2, 2);
}

/// A plot's axes, and thick marks within them.
class Graph {
public:
    /// The y axis holds `values`.
    Graph(QPainter& painter, const QRectF& bounds, const Theme& theme, const FitAnatomy& anatomy, const char* title,
          const char* yLabel, const std::vector<double>& values)
        : m_painter(painter), m_theme(theme) {
        const auto [low, high] = std::ranges::minmax(values);
        const double margin = std::max(0.14 * (high - low), 1e-3);
        const auto [first, last] = std::ranges::minmax(anatomy.hits, {}, &FittedHit::arc);
        const Plot plot{title, "s (cm)", yLabel, std::min(0.0, first.arc), 1.08 * std::max(last.arc, 0.1)};
        m_painter.setBrush(Qt::NoBrush);
        m_x = paintPlot(painter, bounds, {.plot = plot, .yRange = {{low - margin, high + margin}}}, theme, &m_y);
        m_painter.setRenderHint(QPainter::Antialiasing);
    }

    QPointF at(double x, double y) const { return {m_x.pixelOf(x), m_y.pixelOf(y)}; }
    double end() const { return m_x.high; }

    void line(const QPolygonF& points, Rgba colour, double width = 2.5) {
        m_painter.setPen(QPen(toQColor(colour), width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
        m_painter.drawPolyline(points);
    }

    void level(Rgba colour, double width) { line({at(m_x.low, 0), at(m_x.high, 0)}, colour, width); }

    void point(double x, double y, double error) {
        line({at(x, y - error), at(x, y + error)}, m_theme.scene->text, 1.5);
        m_painter.setBrush(toQColor(m_theme.scene->text));
        m_painter.drawEllipse(at(x, y), 3, 3);
    }

    /// Along the top edge, from the left.
    void key(const QString& text, Rgba colour) {
        const QFontMetricsF metrics(m_painter.font());
        const double width = metrics.horizontalAdvance(text) + 24;
        if (m_x.from + m_keys.x() + width > m_x.to && m_keys.x() > 0)
            m_keys = {0, m_keys.y() + metrics.height()};
        const QPointF corner = QPointF(m_x.from + 6, m_y.to + 2) + m_keys;
        m_painter.fillRect(QRectF(corner.x(), corner.y() + metrics.height() / 2 - 2, 11, 5), toQColor(colour));
        m_painter.setPen(m_theme.text);
        m_painter.drawText(corner + QPointF(15, metrics.ascent()), text);
        m_keys.rx() += width;
    }

private:
    QPainter& m_painter;
    const Theme& m_theme;
    PlotAxis m_x;
    PlotAxis m_y;
    QPointF m_keys;
};

struct Offset {
    double measured;
    double error;
    double fitted;
};

void paintOffsets(QPainter& painter, const QRectF& bounds, const FitAnatomy& anatomy, const Theme& theme,
                  const char* title, const char* reference, const std::function<Offset(const FittedHit&)>& offsetOf) {
    std::vector<double> values{0};
    for (const FittedHit& hit : anatomy.hits) {
        const Offset offset = offsetOf(hit);
        for (const double value : {offset.measured - offset.error, offset.measured + offset.error, offset.fitted})
            values.push_back(micronsPerCm * value);
    }
    values.push_back(std::ranges::max(values) + 0.15 * (std::ranges::max(values) - std::ranges::min(values)));
    Graph graph(painter, bounds, theme, anatomy, title, "µm", values);
    graph.level(theme.scene->skyBlue, 2);
    QPolygonF broken;
    for (const FittedHit& hit : anatomy.hits)
        broken << graph.at(hit.arc, micronsPerCm * offsetOf(hit).fitted);
    graph.line(broken, theme.scene->orange);
    for (const FittedHit& hit : anatomy.hits)
        graph.point(hit.arc, micronsPerCm * offsetOf(hit).measured, micronsPerCm * offsetOf(hit).error);
    graph.key(reference, theme.scene->skyBlue);
    graph.key("broken line", theme.scene->orange);
}

void paintLine(QPainter& painter, const QRectF& bounds, const FitAnatomy& anatomy, const Theme& theme) {
    const Helix& helix = anatomy.inUse().helix;
    std::vector<double> values{helix.zip - 0.1, helix.zip + 0.1};
    for (const FittedHit& hit : anatomy.hits)
        values.push_back(hit.position.z);
    Graph graph(painter, bounds, theme, anatomy, "The helix, unrolled", "z (cm)", values);
    graph.line({graph.at(0, helix.zip), graph.at(graph.end(), helix.zip + graph.end() * helix.cotTheta)},
               theme.scene->skyBlue);
    for (const FittedHit& hit : anatomy.hits)
        graph.point(hit.arc, hit.position.z, hit.zError);
}

void paintKinks(QPainter& painter, const QRectF& bounds, const FitAnatomy& anatomy, const Theme& theme) {
    constexpr double perRadian = 1e3;
    double most = 1e-6;
    for (const FittedHit& hit : anatomy.hits)
        most = std::max({most, std::abs(hit.bending.kink), std::abs(hit.rising.kink), hit.bending.kinkSigma});
    Graph graph(painter, bounds, theme, anatomy, "Kinks, and ±1 σ of scattering", "mrad",
                {-perRadian * most, 1.4 * perRadian * most});
    graph.level(theme.scene->faint, 1);
    const double width = std::clamp(bounds.width() / 24, 8.0, 22.0);
    for (const FittedHit& hit : anatomy.hits) {
        for (const auto& [point, colour, side] :
             {std::tuple{hit.bending, theme.scene->orange, -0.5}, {hit.rising, theme.scene->green, 0.5}}) {
            const auto at = [&](double angle) {
                return graph.at(hit.arc, perRadian * angle) + QPointF(side * width, 0);
            };
            if (point.kinkSigma == 0)
                continue;
            graph.line({at(-point.kinkSigma), at(point.kinkSigma)}, colour.withOpacity(0.22), width - 1);
            graph.line({at(0), at(point.kink)}, colour, 3);
            painter.setBrush(toQColor(colour));
            painter.drawEllipse(at(point.kink), 2.5, 2.5);
        }
    }
    graph.key("across the beam", theme.scene->orange);
    graph.key("in s–z", theme.scene->green);
}

void paintRiemann(QPainter& painter, const QRectF& bounds, const FitPicture& picture, const Theme& theme) {
    const Palette& palette = *theme.scene;
    const Frame frame{{}, riemannScene(picture.anatomy, picture.reach, palette), {}, picture.camera, bounds.size(), {}};
    painter.fillRect(bounds, toQColor(palette.background));
    painter.setClipRect(bounds);
    painter.translate(bounds.topLeft());
    paintScene(painter, frame.scene, frame.viewport());
    paintAnnotations(painter, frame, palette, {.axes = false});
}

} // namespace

QString fitSentence(const FitPicture& picture) {
    const FitAnatomy& anatomy = picture.anatomy;
    const bool isTriplet = anatomy.hits.size() == 3;
    if (picture.page == FitPage::Riemann)
        return QString(
                   "Lifted to the paraboloid w = x² + y², the points of any circle lie in one plane. So the fit finds "
                   "the plane nearest to the lifted hits, and reads the circle off the cut. ") +
               (isTriplet ? "Three hits fix it exactly." : "The straighter the track, the steeper the plane.");
    if (picture.page == FitPage::Line)
        return "Against the arc length s, a helix is the straight line z = z₀ + s cot θ. The line is the track as it "
               "leaves the beam, so scattering may carry the outer hits further from it than their own errors.";
    QString largest;
    double most = 0;
    for (qsizetype k = 0; k < picture.layers.size(); ++k) {
        for (const BrokenLinePoint& point : {anatomy.hits[k].bending, anatomy.hits[k].rising}) {
            if (std::abs(point.kink) > most * point.kinkSigma && point.kinkSigma > 0) {
                most = std::abs(point.kink) / point.kinkSigma;
                largest = " The largest is " + fixedText(most, 1) + " σ, on " + picture.layers[k] + ".";
            }
        }
    }
    return "The path may kink at each layer, and pays in χ² both for missing a hit and for kinks larger than "
           "scattering explains." +
           largest + (isTriplet ? " Any three hits lie on a circle, so a triplet has no kink across the beam." : "");
}

void paintFitPicture(QPainter& painter, const QRectF& bounds, const FitPicture& picture, const Theme& theme) {
    const FitAnatomy& anatomy = picture.anatomy;
    painter.save();
    const QFont plain = painter.font();
    QFont large = plain;
    large.setPixelSize(QFontInfo(plain).pixelSize() * 9 / 8);
    painter.setFont(large);
    // In a low panel the picture needs the room more than the sentence does.
    const double line = painter.fontMetrics().height();
    const bool isLow = bounds.height() < 14 * line;
    const double captionHeight = (isLow ? 1 : 3) * line + 3;
    paintCaption(painter, {bounds.left(), bounds.bottom() - captionHeight, bounds.width(), captionHeight},
                 fitTitle(picture), isLow ? "" : fitSentence(picture), theme);
    painter.setFont(plain);
    const QRectF area = bounds.adjusted(0, 0, 0, -captionHeight - 4);
    const QRectF left = area.adjusted(0, 0, -area.width() / 2, 0);
    const QRectF right = left.translated(left.width(), 0);
    if (picture.page == FitPage::Riemann) {
        paintRiemann(painter, area, picture, theme);
    } else if (picture.page == FitPage::Line) {
        paintLine(painter, left, anatomy, theme);
        paintOffsets(painter, right, anatomy, theme, "Residuals in z", "s–z line", [](const FittedHit& hit) {
            const double pull = (hit.rising.measured - hit.rising.fitted) / hit.rising.error;
            return Offset{hit.zResidual, hit.zError, hit.zResidual - pull * hit.zError};
        });
    } else {
        paintOffsets(painter, left, anatomy, theme, "Offsets across the beam", "circle", [](const FittedHit& hit) {
            return Offset{hit.bending.measured, hit.bending.error, hit.bending.fitted};
        });
        paintKinks(painter, right, anatomy, theme);
    }
    painter.restore();
}

} // namespace tracklens::gui
