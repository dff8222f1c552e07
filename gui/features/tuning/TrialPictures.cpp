#include "gui/features/tuning/TrialPictures.h"

#include "gui/model/Text.h"

namespace tracklens::gui {
namespace {

using Mark = TrialPlot::Mark;

std::string axisLabel(const VariedCut& cut) {
    const std::string name = cut.elements.size() > 3 ? std::string(cut.spec->key) + "[*]" : cut.name();
    return cut.spec->unit.empty() ? name : name + " (" + std::string(cut.spec->unit) + ")";
}

/// From halfway to the value before it to halfway to the next.
std::pair<double, double> binOf(double value, const CutValues& axis, bool logarithmic) {
    const auto place = std::ranges::find(axis, value);
    const auto halfway = [&](double other, double sign) {
        return logarithmic ? value * std::pow(other / value, sign / 2) : value + sign * (other - value) / 2;
    };
    return {place == axis.begin() ? halfway(place[1], -1) : halfway(place[-1], 1),
            place + 1 == axis.end() ? halfway(place[-1], -1) : halfway(place[1], 1)};
}

/// The figure with its error, in % or ms; nothing for an empty ratio.
std::optional<PlotPoint> figureAt(double x, const Measurement& measurement, Objective figure) {
    if (figure == Objective::Time)
        return PlotPoint::exact(x, measurement.milliseconds);
    const Share share = figure == Objective::Efficiency ? measurement.score.efficiency() : measurement.badTrackRate();
    if (share.whole == 0)
        return {};
    return PlotPoint{x, 100 * share.value(), x, x, 100 * share.low(), 100 * share.high()};
}

std::pair<double, double> padded(const std::vector<Mark>& marks, double PlotPoint::* coordinate) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Mark& mark : marks) {
        low = std::min(low, mark.at.*coordinate);
        high = std::max(high, mark.at.*coordinate);
    }
    const double margin = std::max((high - low) * 0.06, 0.2);
    return {low - margin, high + margin};
}

/// Turns the marks of a curve into the cells of a map.
void makeMap(PlotPicture& picture, std::vector<Mark>& marks, const Scan& scan) {
    const bool logY = picture.plot.logY = scan.cuts[1].range.logarithmic;
    const CutValues& rows = scan.axes[1];
    picture.yRange = {binOf(rows.front(), rows, logY).first, binOf(rows.back(), rows, logY).second};
    picture.plot.yLabel = axisLabel(scan.cuts[1]);
    if (marks.empty())
        return;
    const auto [least, most] = std::ranges::minmax(marks, {}, [](const Mark& mark) { return mark.at.y; });
    std::string& title = picture.plot.title;
    // "Fakes (%)" becomes "Fakes 13–43 %", which serves as the colour scale.
    const int decimals = most.at.y - least.at.y < 10 ? 1 : 0;
    title
        .replace(title.find('('), 1,
                 (fixedText(least.at.y, decimals) + "–" + fixedText(most.at.y, decimals) + " ").toStdString())
        .pop_back();
    for (Mark& mark : marks) {
        PlotPoint& at = mark.at;
        mark.shade = most.at.y > least.at.y ? (at.y - least.at.y) / (most.at.y - least.at.y) : 0.5;
        mark.label = fixedText(at.y, at.y < 100 ? 1 : 0);
        at.y = scan.points[mark.trial].values[1];
        std::tie(at.xLow, at.xHigh) = binOf(at.x, scan.axes[0], picture.plot.logX);
        std::tie(at.yLow, at.yHigh) = binOf(at.y, rows, logY);
    }
}

} // namespace

void showScan(TrialPlot& plot, const Scan& scan, Objective figure) {
    const CutValues& columns = scan.axes[0];
    const bool logX = scan.cuts[0].range.logarithmic;
    PlotPicture picture{{figure == Objective::Efficiency ? "Efficiency (%)"
                         : figure == Objective::Fakes    ? "Fakes (%)"
                                                         : "Time (ms)",
                         axisLabel(scan.cuts[0]), "", binOf(columns.front(), columns, logX).first,
                         binOf(columns.back(), columns, logX).second, logX}};
    std::vector<Mark> marks;
    PlotSeries series;
    bool isMeasured = false;
    for (std::size_t k = 0; k < scan.points.size(); ++k) {
        const ScanPoint& point = scan.points[k];
        if (!point.measurement || point.measurement->failed())
            continue;
        isMeasured = true;
        if (const std::optional<PlotPoint> at = figureAt(point.values[0], *point.measurement, figure))
            marks.push_back({k, series.points.emplace_back(*at)});
    }
    if (isMeasured && marks.empty())
        return plot.setMessage(figure == Objective::Efficiency
                                   ? "Efficiency: none, since no particle passes the truth selection."
                                   : "Fakes: none, since there is no track.");
    if (scan.cuts.size() == 2)
        makeMap(picture, marks, scan);
    else
        picture.plot.series = {series};
    plot.setTrials(std::move(picture), std::move(marks));
}

void showFront(TrialPlot& plot, const Search& search) {
    std::vector<Mark> marks;
    const auto add = [&](PlotSeries& series, std::size_t trial, const Measurement& measurement) {
        if (measurement.score.efficiency().whole == 0 || measurement.badTrackRate().whole == 0)
            return;
        series.points.push_back(
            PlotPoint::exact(100 * measurement.badTrackRate().value(), 100 * measurement.score.efficiency().value()));
        marks.push_back({trial, series.points.back()});
    };
    PlotSeries tuned{"tuned on"};
    PlotSeries heldOut{"held out", SeriesStyle::Markers, SeriesRole::Baseline};
    PlotSeries start{"start", SeriesStyle::Markers, SeriesRole::Fake};
    for (std::size_t k = 0; k < search.front.size(); ++k)
        add(tuned, k, search.front[k].tuned);
    add(start, search.front.size(), search.start.tuned);
    for (std::size_t k = 0; k < search.front.size(); ++k)
        add(heldOut, k, search.front[k].heldOut);
    if (marks.empty())
        return plot.setMessage(search.generations == 0 ? "This search has not begun."
                                                       : "Efficiency against fakes: none, since no trial has both "
                                                         "tracks and particles that pass the truth selection.");

    const auto [left, right] = padded(marks, &PlotPoint::x);
    PlotPicture picture{{"Pareto front", "fakes and duplicates (%)", "efficiency (%)", left, right}};
    picture.yRange = padded(marks, &PlotPoint::y);
    picture.plot.series = {tuned, start};
    if (!heldOut.points.empty())
        picture.plot.series.insert(picture.plot.series.begin(), heldOut);
    plot.setTrials(std::move(picture), std::move(marks));
}

QString valuesText(std::span<const VariedCut> cuts, const CutValues& values) {
    constexpr std::size_t mostLines = 16;
    QString text;
    for (std::size_t k = 0; k < std::min(values.size(), mostLines); ++k)
        text += "\n" + toQString(cuts[k].name() + " = " + cuts[k].formatted(values[k])) + " " +
                toQString(cuts[k].spec->unit);
    return values.size() > mostLines ? text + "\n…" : text;
}

} // namespace tracklens::gui
