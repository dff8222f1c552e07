#include "gui/widgets/ScoreChart.h"

#include "engine/analysis/explain/ScoreParts.h"
#include "gui/widgets/Encoding.h"
#include "gui/widgets/RichText.h"

#include <QImage>
#include <QPainter>

namespace tracklens::gui {
namespace {

constexpr std::size_t mostBars = 6;

/// From an axis in the middle; `length` is from −1 to 1.
QString barImage(double length) {
    constexpr int half = 34;
    constexpr int height = 11;
    QImage image(2 * half + 1, height, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    const int pixels = std::max(1, qRound(half * std::abs(length)));
    painter.fillRect(length < 0 ? half - pixels : half + 1, 1, pixels, height - 2,
                     length < 0 ? Theme::current().bad : Theme::current().accent);
    painter.fillRect(half, 0, 1, height, Theme::current().muted);
    painter.end();
    return "<img src='data:image/png;base64," + QByteArray::fromStdString(toPng(image)).toBase64() + "'>";
}

} // namespace

QString scoreChart(const Snapshot& snapshot, Index track, const QString& heading) {
    if (track == noIndex)
        return {};
    ScoreParts score = scorePartsOf(*snapshot.result, track, snapshot.settings.parameters);
    if (score.parts.empty())
        return {};
    std::ranges::stable_sort(score.parts, std::greater{}, [](const ScorePart& part) { return std::abs(part.change); });
    double rest = 0;
    for (; score.parts.size() > mostBars; score.parts.pop_back())
        rest += score.parts.back().change;
    const double scale = std::max({1.0, std::abs(score.parts.front().change), std::abs(rest)});
    std::ranges::stable_sort(score.parts, std::greater{}, &ScorePart::change);

    const auto row = [](const QString& name, const QString& bar, const QString& number) {
        return "<tr><td><small>" + rich::muted(name) + "</small></td><td valign='middle'>" + bar +
               "</td><td align='right'><small>" + number + "</small></td></tr>";
    };
    const auto part = [&](const QString& name, double change) {
        return row(name, barImage(change / scale), (change >= 0.05 ? "+" : "") + fixedText(change, 1));
    };
    const double value = snapshot.result->tracks[track].score;
    const double least = snapshot.settings.parameters.selector.minScore;
    QString html = "<p style='margin:8px 0 1px 0'><b>" + heading + " " +
                   rich::tinted(fixedText(value, 2), value < least ? Theme::current().bad : Theme::current().good) +
                   "</b> &nbsp;" + rich::link("cut:minScore", "minScore") + rich::muted(" is " + fixedText(least, 2)) +
                   "</p><table width='99%' cellspacing='0' cellpadding='0' style='margin-bottom:6px'>" +
                   row("a typical candidate", {}, fixedText(score.typical, 1));
    for (const ScorePart& each : score.parts)
        html += part(rich::escaped(featureTitle(each.feature)), each.change);
    return html + part("all other features", rest) + "</table>";
}

} // namespace tracklens::gui
