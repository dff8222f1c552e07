#include "engine/analysis/plots/CutHistograms.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/analysis/explain/Change.h"
#include "engine/analysis/plots/Candidates.h"
#include "engine/config/ParameterAccess.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace tracklens {
namespace {

constexpr int binCount = 60;

std::uint64_t sum(const std::array<std::uint64_t, 3>& counts) {
    return counts[0] + counts[1] + counts[2];
}

class Filler : public CandidateSink {
public:
    explicit Filler(const Detector& detector, bool withElements = true)
        : m_detector(detector), m_withElements(withElements) {}

    bool wantsElements() const override { return m_withElements; }

    void take(std::span<const CutCheck> checks, std::span<const Index>, Origin origin,
              std::string_view objects) override {
        for (const CutCheck& check : checks) {
            if (!m_withElements && check.element != noIndex)
                continue;
            CutHistogram& histogram = histogramOf(check, objects);
            CutHistogram::Counts& bin = histogram.bins[histogram.binning.binOf(check.value) + 1];
            ++(check.passed ? bin.passing : bin.failing)[static_cast<std::size_t>(origin)];
        }
    }

    std::vector<CutHistogram> finish() {
        std::erase_if(m_histograms, [](const CutHistogram& h) { return h.spec->type == ParameterType::Bool; });
        std::ranges::sort(m_histograms, {}, [](const CutHistogram& h) { return std::pair(h.spec, h.element); });
        return std::move(m_histograms);
    }

private:
    struct Slot {
        std::string_view key;
        Index element;
        std::size_t histogram;
    };

    /// A key's text mostly lies at one address, and the cuts met last are those needed next.
    CutHistogram& histogramOf(const CutCheck& check, std::string_view objects) {
        for (const Slot& slot : std::views::reverse(m_slots)) {
            if (slot.key.begin() == check.key.begin() && slot.element == check.element)
                return m_histograms[slot.histogram];
        }
        constexpr std::size_t mostSlots = 24;
        if (m_slots.size() == mostSlots)
            m_slots.clear();
        const auto known = std::ranges::find_if(m_histograms, [&](const CutHistogram& histogram) {
            return histogram.spec->key == check.key && histogram.element == check.element;
        });
        m_slots.push_back({check.key, check.element, static_cast<std::size_t>(known - m_histograms.begin())});
        if (known != m_histograms.end())
            return *known;
        const ParameterSpec& spec = findParameter(check.key);
        const Binning binning = binningFor(spec, check, m_detector);
        return m_histograms.emplace_back(&spec, check.element, check.what, objects, check.limit, check.isUpperLimit,
                                         binning, std::vector<CutHistogram::Counts>(binning.count + 2));
    }

    const Detector& m_detector;
    bool m_withElements;
    std::vector<CutHistogram> m_histograms;
    std::vector<Slot> m_slots;
};

class RangeCollector : public CandidateSink {
public:
    RangeCollector(const CutRange& range, std::size_t most) : m_range(range), m_most(std::max<std::size_t>(most, 2)) {}

    void take(std::span<const CutCheck> checks, std::span<const Index> hits, Origin, std::string_view) override {
        for (const CutCheck& check : checks) {
            if (check.element != m_range.element || !(check.value >= m_range.low && check.value <= m_range.high) ||
                check.key != m_range.spec->key || found.count++ % m_stride != 0)
                continue;
            found.sample.push_back({{hits.begin(), hits.end()}, check.passed, check.value, check.isUpperLimit});
            if (found.sample.size() > m_most) {
                std::size_t place = 0;
                std::erase_if(found.sample, [&](const auto&) { return place++ % 2 == 1; });
                m_stride *= 2;
            }
        }
    }

    bool wantsElements() const override { return m_range.element != noIndex; }

    CandidatesInRange found;

private:
    CutRange m_range;
    std::size_t m_most;
    std::size_t m_stride = 1;
};

/// With the same cuts, but each element of the lists of this shape holds its own limit. Of the pairs, only one is
/// built.
InspectedRun forElements(InspectedRun run, ParameterShape shape, Index pair) {
    Parameters& parameters = run.settings.parameters;
    for (const ParameterSpec& spec : parameterTable()) {
        ParameterValue values = spec.shape == shape ? spec.get(parameters) : ParameterValue();
        for (Index element = 0; element < values.size(); ++element)
            values[element] = limitInForce(parameters, *run.event->detector, spec, element);
        if (spec.shape == shape)
            spec.set(parameters, values);
    }
    if (shape == ParameterShape::PerPair) {
        std::ranges::fill(parameters.cells.pairBuilt, 0);
        parameters.cells.pairBuilt.at(pair) = 1;
        parameters.ntuplets.minHits = 3;
        parameters.cells.includeJumpingForwardDoublets = true;
    }
    return run;
}

/// All that the layers allow. The steps in z between two barrel layers fill little of that.
Binning windowBinning(const ParameterSpec& spec, const CutCheck& check, const LayerPair& pair, Interval reach) {
    const double margin = (pair.stepZ.max - pair.stepZ.min) / 2;
    const Interval near{std::max(reach.min, pair.stepZ.min - margin), std::min(reach.max, pair.stepZ.max + margin)};
    if (spec.key.ends_with("DZ") && near.min < check.limit && check.limit < near.max)
        reach = near;
    return {reach.min, reach.max, binCount};
}

} // namespace

Binning binningFor(const ParameterSpec& spec, const CutCheck& check, const Detector& detector) {
    if (const std::optional<Interval> reach = reachOfWindow(spec, detector, check.element))
        return windowBinning(spec, check, detector.pairs[check.element], *reach);
    if (spec.key == "fishboneCuts") // 1 − cos² matters, and may be of any order
        return {1 - std::pow(10, std::round(std::log10(std::clamp(1 - check.limit, 1e-6, 0.1))) + 1), 1, binCount};
    if (const ParameterSpec* general = generalCutOf(spec, detector, check.element)) {
        CutCheck same = check;
        same.element = noIndex;
        return binningFor(*general, same, detector);
    }
    const ParameterRange& range = spec.range;
    const double byDefault = spec.defaultValue(detector).at(check.element == noIndex ? 0 : check.element);
    const double anchor = byDefault > 0 ? byDefault : 1;
    if (range.logarithmic && byDefault == range.max) {
        // A cut that is open by default says nothing of where its values lie.
        return {range.min / 10, std::min(range.max, std::pow(10, std::ceil(std::log10(check.limit)) + 1)), binCount,
                true};
    }
    // What these two limit is negative for most paths, and a limit above 1 is open.
    const bool isSigned = spec.key == "floorDCurv" || spec.key == "maxDCurv";
    const double limit = isSigned && check.limit > 1 ? anchor : check.limit;
    if (range.logarithmic && !isSigned) {
        const double centre = anchor * std::pow(10, std::trunc(std::log10(limit / anchor) * 1.2));
        const bool isUpper = check.isUpperLimit;
        return {centre / (isUpper ? 100 : 8), centre * (isUpper ? 10 : 40), binCount, true};
    }
    if (range.min < 0)
        return {range.min, range.max, binCount};
    double high = (check.isUpperLimit ? 2 : 4) * anchor;
    while (high < 1.2 * limit)
        high *= 2;
    while (limit > 0 && high > (isSigned ? 6 : 16) * limit)
        high /= 2;
    if (isSigned)
        return {-high, high, binCount};
    high = std::min(high, range.max);
    if (spec.type != ParameterType::Integer)
        return {range.min < high ? range.min : 0, high, binCount};
    // Every bin holds as many whole numbers.
    const double width = std::ceil((high - range.min + 1) / binCount);
    const int count = static_cast<int>(std::ceil((high - range.min + 1) / width));
    return {range.min - 0.5, range.min - 0.5 + count * width, count};
}

std::uint64_t CutHistogram::passing() const {
    return std::transform_reduce(bins.begin(), bins.end(), std::uint64_t{0}, std::plus{},
                                 [](const Counts& bin) { return sum(bin.passing); });
}

std::uint64_t CutHistogram::failing() const {
    return std::transform_reduce(bins.begin(), bins.end(), std::uint64_t{0}, std::plus{},
                                 [](const Counts& bin) { return sum(bin.failing); });
}

std::vector<CutHistogram> cutHistograms(const InspectedRun& run, Stage group, const std::stop_token& stop) {
    Filler filler(*run.event->detector);
    scanCandidates(run, group, filler, stop);
    return filler.finish();
}

std::vector<CutHistogram> generalHistograms(const InspectedRun& run, Stage group, const std::stop_token& stop) {
    Filler filler(*run.event->detector, false);
    scanCandidates(run, group, filler, stop);
    return filler.finish();
}

std::vector<CutHistogram> pairHistograms(const InspectedRun& run, Index pair, const std::stop_token& stop) {
    std::vector<CutHistogram> all = cutHistograms(forElements(run, ParameterShape::PerPair, pair), Stage::Cells, stop);
    std::erase_if(all, [](const CutHistogram& histogram) { return histogram.element == noIndex; });
    return all;
}

std::vector<CutHistogram> layerHistograms(const InspectedRun& run, const std::stop_token& stop) {
    const InspectedRun own = forElements(run, ParameterShape::PerLayer, noIndex);
    Filler filler(*run.event->detector);
    for (const Stage group : {Stage::Links, Stage::Ntuplets})
        scanCandidates(own, group, filler, stop);
    std::vector<CutHistogram> all = filler.finish();
    std::erase_if(all, [](const CutHistogram& histogram) { return histogram.element == noIndex; });
    return all;
}

CandidatesInRange candidatesInRange(const InspectedRun& run, const CutRange& range, std::size_t most,
                                    const std::stop_token& stop) {
    RangeCollector collector(range, most);
    scanCandidates(isListed(*range.spec) ? forElements(run, range.spec->shape, range.element) : run, range.spec->group,
                   collector, stop);
    return std::move(collector.found);
}

Plot plotOf(const CutHistogram& histogram, bool withTruth) {
    const Binning& binning = histogram.binning;
    const std::string unit(histogram.spec->unit);
    Plot plot{keyOf(histogram.spec->key, histogram.element),
              std::string(histogram.what) + (unit.empty() ? "" : " (" + unit + ")"),
              std::string(histogram.objects),
              binning.low,
              binning.high,
              binning.logarithmic,
              true};
    const auto add = [&](const char* name, SeriesRole role, const auto& countOf) {
        PlotSeries series{name, SeriesStyle::Steps, role};
        for (int bin = 0; bin < binning.count; ++bin) {
            const auto count = static_cast<double>(countOf(histogram.bins[bin + 1]));
            series.points.push_back({binning.valueAt(bin + 0.5), count, binning.valueAt(bin), binning.valueAt(bin + 1),
                                     count - std::sqrt(count), count + std::sqrt(count)});
        }
        if (std::ranges::any_of(series.points, [](const PlotPoint& point) { return point.y > 0; }))
            plot.series.push_back(std::move(series));
    };
    const auto of = [](Origin origin) {
        return [k = static_cast<std::size_t>(origin)](const CutHistogram::Counts& bin) {
            return bin.passing[k] + bin.failing[k];
        };
    };
    if (withTruth) {
        add("fake", SeriesRole::Fake, of(Origin::Fake));
        add("true, not selected", SeriesRole::OtherTrue, of(Origin::OtherParticle));
        add("true", SeriesRole::True, of(Origin::Selected));
    } else {
        add("failing", SeriesRole::Failing, [](const CutHistogram::Counts& bin) { return sum(bin.failing); });
        add("passing", SeriesRole::Passing, [](const CutHistogram::Counts& bin) { return sum(bin.passing); });
    }
    return plot;
}

} // namespace tracklens
