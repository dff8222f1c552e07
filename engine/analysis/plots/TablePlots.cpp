#include "engine/analysis/plots/TablePlots.h"

#include "engine/analysis/Validation.h"
#include "engine/analysis/tables/Filter.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <algorithm>
#include <map>

namespace tracklens {
namespace {

constexpr std::size_t mostNames = 80;
constexpr int mostWholeBins = 1500;
constexpr int mostMarkers = 60;
/// A median or a width from fewer values says nothing.
constexpr std::size_t leastValues = 5;

/// A part's rows that enter a plot.
struct Entering {
    const DataTable* table;
    std::vector<char> passes;
};

/// Sorts the rows into bins along one variable.
class BinAxis {
public:
    BinAxis(const PlotVariable& variable, std::span<const std::vector<Entering>> sources) : m_key(variable.column) {
        label = variable.label;
        std::vector<double> values;
        std::map<std::string, double> firstPlaces;
        const DataColumn* any = nullptr;
        for (const std::vector<Entering>& parts : sources) {
            for (const auto& [table, passes] : parts) {
                any = &table->column(m_key);
                std::vector<bool> isSeen(any->names.size());
                for (Index row = 0; (any->isNamed() || !variable.bins) && row < passes.size(); ++row) {
                    const double value = passes[row] ? any->number(row) : NAN;
                    if (!std::isfinite(value))
                        continue;
                    if (!any->isNamed())
                        values.push_back(value);
                    else if (const auto name = static_cast<std::size_t>(std::fmax(value, 0));
                             value >= 0 && !isSeen[name]) {
                        isSeen[name] = true;
                        firstPlaces.emplace(any->names[name], value);
                    }
                }
            }
        }
        if (any && label.empty())
            label = any->title;
        if (any && any->isNamed())
            takeNames(firstPlaces);
        else
            bins = variable.bins ? *variable.bins : binsAround(values, any && any->decimals == 0);
    }

    /// For each row its bin: −1 if it has no value, and bins.count if that is beyond the axis.
    std::vector<int> binsOf(const Entering& part) const {
        const DataColumn& column = part.table->column(m_key);
        std::vector<double> byName;
        byName.reserve(column.names.size());
        for (const std::string& name : column.names)
            byName.push_back(static_cast<double>(std::ranges::find(names, name) - names.begin()));
        std::vector<int> found(part.passes.size(), -1);
        for (Index row = 0; row < found.size(); ++row) {
            if (const double value = part.passes[row] ? column.number(row) : NAN; !std::isnan(value)) {
                const int bin = bins.binOf(column.isNamed() ? byName[static_cast<std::size_t>(value)] : value);
                found[row] = bin < 0 ? bins.count : bin;
            }
        }
        return found;
    }

    Binning bins;
    std::vector<std::string> names;
    std::string label;

private:
    void takeNames(const std::map<std::string, double>& firstPlaces) {
        if (firstPlaces.size() > mostNames)
            throw Error(
                concat(m_key, " has ", firstPlaces.size(), " different values, and a plot has room for ", mostNames));
        for (const auto& [name, place] : firstPlaces)
            names.push_back(name);
        std::ranges::stable_sort(names, {}, [&](const std::string& name) { return firstPlaces.at(name); });
        const int count = std::max(1, static_cast<int>(names.size()));
        bins = {-0.5, count - 0.5, count};
    }

    /// Whole numbers get bins of whole width. Of others, the outer thousandths may fall beyond the axis.
    static Binning binsAround(std::vector<double>& values, bool areWhole) {
        if (values.empty())
            return {};
        const auto quantile = [&](double share) {
            const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
            std::ranges::nth_element(values, place);
            return *place;
        };
        const double low = quantile(areWhole ? 0 : 0.001);
        const double high = quantile(areWhole ? 1 : 0.999);
        if (areWhole && high - low < 1e9) {
            const double width = high - low < mostWholeBins ? 1 : std::ceil((high - low + 1) / 40);
            const int count = static_cast<int>((high - low) / width) + 1;
            return {low - 0.5, low - 0.5 + count * width, count};
        }
        if (low > 0 && high > 300 * low)
            return {low / 1.1, high * 1.1, 30, true};
        const double room = high > low ? (high - low) / 100 : std::max(std::abs(low), 1.0) / 2;
        return {low - room, high + room, 30};
    }

    std::string m_key;
};

struct BinContent {
    Share share;
    std::vector<double> values;
};

/// With its 68.3 % interval.
std::optional<std::array<double, 3>> summaryOf(Statistic statistic, BinContent& bin) {
    const auto around = [](double value, double error) { return std::array{value, value - error, value + error}; };
    const auto count = static_cast<double>(bin.share.whole);
    if (statistic == Statistic::Count)
        return around(count, std::sqrt(count));
    if (statistic == Statistic::Share)
        return count == 0 ? std::nullopt
                          : std::optional(std::array{bin.share.value(), bin.share.low(), bin.share.high()});
    if (bin.values.size() < leastValues)
        return std::nullopt;
    const double width = centralWidth(bin.values);
    if (statistic == Statistic::Width)
        return around(width, widthError(width, bin.values.size()));
    const auto middle = bin.values.begin() + std::ssize(bin.values) / 2;
    std::ranges::nth_element(bin.values, middle);
    return around(*middle, 1.2533 * width / std::sqrt(count)); // √(π/2), for a Gaussian
}

std::vector<BinContent> contentsOf(const PlotSpec& spec, std::span<const Entering> parts, const BinAxis& x,
                                   const std::optional<BinAxis>& y, std::uint64_t& beyond) {
    const bool hasValues = spec.statistic >= Statistic::Median;
    std::vector<BinContent> contents(static_cast<std::size_t>(x.bins.count) * (y ? y->bins.count : 1));
    const Filter numerator(spec.statistic == Statistic::Share ? spec.of : "");
    for (const Entering& part : parts) {
        const std::vector<int> xBins = x.binsOf(part);
        const std::vector<int> yBins = y ? y->binsOf(part) : std::vector<int>(xBins.size());
        const std::vector<char> passes = numerator.rowsOf(*part.table);
        const DataColumn* column = hasValues ? &part.table->column(spec.of) : nullptr;
        for (Index row = 0; row < xBins.size(); ++row) {
            if (xBins[row] < 0 || yBins[row] < 0 || (column && std::isnan(column->number(row))))
                continue;
            if (xBins[row] == x.bins.count || (y && yBins[row] == y->bins.count)) {
                ++beyond;
                continue;
            }
            BinContent& bin = contents[yBins[row] * x.bins.count + xBins[row]];
            ++bin.share.whole;
            bin.share.part += passes[row];
            if (column)
                bin.values.push_back(column->number(row));
        }
    }
    return contents;
}

std::string rangeFilter(const std::string& key, const Binning& bins, BinRange range) {
    const auto edge = [&](int place) {
        const double value = bins.valueAt(place);
        return std::abs(value) < 1e-9 * (bins.high - bins.low) ? "0"
                                                               : roundedText(value, std::abs(value) < 1e4 ? 6 : 12);
    };
    return concat(key, " >= ", edge(range.first), " ", key,
                  range.last + 1 < bins.count ? " < " : " <= ", edge(range.last + 1));
}

} // namespace

Plot makePlot(const PlotSpec& spec, std::span<const PlotSource> sources) {
    if (spec.y)
        sources = sources.last(1);
    const Filter among(spec.among);
    std::vector<std::vector<Entering>> entering;
    for (const PlotSource& source : sources) {
        std::vector<Entering>& parts = entering.emplace_back();
        for (const auto& part : source.parts)
            parts.push_back({part.get(), among.rowsOf(*part)});
    }
    const BinAxis x(spec.x, entering);
    const std::optional<BinAxis> y = spec.y ? std::optional(BinAxis(*spec.y, entering)) : std::nullopt;
    Plot plot{spec.title, x.label, y ? y->label : spec.label, x.bins.low, x.bins.high, x.bins.logarithmic};
    plot.binCount = x.bins.count;
    plot.xNames = x.names;
    if (y)
        plot.map = PlotMap{y->bins, spec.label};
    for (std::size_t k = 0; k < sources.size(); ++k) {
        plot.beyond = 0;
        std::vector<BinContent> contents = contentsOf(spec, entering[k], x, y, plot.beyond);
        if (y) {
            for (BinContent& bin : contents)
                plot.map->values.push_back(summaryOf(spec.statistic, bin).value_or(std::array<double, 3>{NAN})[0]);
            continue;
        }
        const bool asSteps = spec.statistic == Statistic::Count && x.bins.count > mostMarkers;
        PlotSeries series{sources[k].name, asSteps ? SeriesStyle::Steps : SeriesStyle::Markers, sources[k].role};
        for (int bin = 0; bin < x.bins.count; ++bin) {
            const auto summary = summaryOf(spec.statistic, contents[bin]);
            if (summary && (asSteps || contents[bin].share.whole > 0))
                series.points.push_back({x.bins.valueAt(bin + 0.5), (*summary)[0], x.bins.valueAt(bin),
                                         x.bins.valueAt(bin + 1), (*summary)[1], (*summary)[2],
                                         contents[bin].share.whole});
        }
        plot.series.push_back(std::move(series));
    }
    return plot;
}

Plot ratioPlot(const Plot& plot) {
    Plot ratio = plot;
    ratio.title.clear();
    ratio.yLabel = "ratio";
    ratio.logY = false;
    ratio.series = {{"", SeriesStyle::Markers, SeriesRole::Current}};
    for (PlotPoint point : plot.series.back().points) {
        const auto& before = plot.series.front().points;
        const auto other = std::ranges::find(before, point.x, &PlotPoint::x);
        if (other == before.end() || other->y == 0)
            continue;
        const double value = point.y / other->y;
        const double error =
            std::hypot(point.yHigh - point.yLow, value * (other->yHigh - other->yLow)) / (2 * std::abs(other->y));
        ratio.series[0].points.push_back({point.x, value, point.xLow, point.xHigh, value - error, value + error});
    }
    return ratio;
}

std::string filterOfBins(const PlotSpec& spec, const Plot& plot, BinRange x, std::optional<BinRange> y) {
    const std::string common =
        spec.among.empty() || (spec.table != TableKind::Hits && spec.table != TableKind::Crossings) ? ""
                                                                                                    : " " + spec.among;
    if (plot.xNames.empty())
        return rangeFilter(spec.x.column, plot.xBins(), x) +
               (y ? " " + rangeFilter(spec.y->column, plot.map->yBins, *y) : "") + common;
    std::vector<std::string> alternatives;
    for (int bin = x.first; bin <= x.last; ++bin)
        alternatives.push_back(concat(spec.x.column, " = ", filterOperand(plot.xNames[bin]), common));
    return joined(alternatives, " or ");
}

} // namespace tracklens
