#include "engine/tuning/FitWindows.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"
#include "engine/reco/Inspection.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace tracklens {
namespace {

std::vector<CutCheck> windowChecks(const Inspector& inspector, Index inner, Index outer, Index pair) {
    std::vector<CutCheck> checks = inspector.checkCell(inner, outer, pair);
    std::erase_if(checks, [](const CutCheck& check) { return check.element == noIndex || check.key == "ptCuts"; });
    return checks;
}

/// How far a cell lies outside the windows that tell the listings of two layers apart, in cm.
double distanceOutside(const std::vector<CutCheck>& checks) {
    double distance = 0;
    for (const CutCheck& check : checks)
        distance += check.passed || check.key == "phiCuts" ? 0 : std::abs(check.value - check.limit);
    return distance;
}

/// A hit's z on a disk, or its r in the barrel, says which module it is on and nothing of the track.
bool isAcrossInnerLayer(const ParameterSpec& spec, const Layer& inner) {
    return inner.kind == LayerKind::Barrel ? spec.key.ends_with("InnerR") : spec.key == "minZ" || spec.key == "maxZ";
}

/// To a whole number, or to 0.01 cm with room for the engine's single precision.
double roundedOutward(const ParameterSpec& spec, double value, bool upward) {
    const double sign = upward ? 1 : -1;
    const double rounded = spec.type == ParameterType::Integer ? sign * std::ceil(sign * value)
                                                               : sign * std::ceil(100 * sign * value + 0.01) / 100;
    return std::clamp(rounded, spec.range.min, spec.range.max) + 0.0;
}

std::size_t cellCountOf(const std::vector<WindowFitter::End>& ends) {
    return ends.empty() ? 0 : ends.front().values.size();
}

/// Which cells are the least extreme `share`. A cell's depth is the number of cells that lie at or beyond it, at the
/// end where those are fewest.
std::vector<bool> deepestCells(const std::vector<WindowFitter::End>& ends, const Layer& inner, double share) {
    const std::size_t count = cellCountOf(ends);
    std::vector<std::size_t> depths(count, count);
    for (const WindowFitter::End& end : ends) {
        if (isAcrossInnerLayer(*end.spec, inner))
            continue;
        std::vector<double> sorted = end.values;
        std::ranges::sort(sorted);
        for (std::size_t cell = 0; cell < count; ++cell) {
            const auto [first, last] = std::ranges::equal_range(sorted, end.values[cell]);
            const auto beyond = end.isUpperLimit ? sorted.end() - first : last - sorted.begin();
            depths[cell] = std::min<std::size_t>(depths[cell], beyond);
        }
    }
    std::vector<std::size_t> ranked = depths;
    std::ranges::sort(ranked, std::greater{});
    const std::size_t least = ranked[static_cast<std::size_t>(std::ceil(share * static_cast<double>(count))) - 1];
    std::vector<bool> deepest(count);
    for (std::size_t cell = 0; cell < count; ++cell)
        deepest[cell] = depths[cell] >= least;
    return deepest;
}

/// Just past the chosen cells. A limit across the inner layer only gives way.
double limitAround(const WindowFitter::End& end, const std::vector<bool>& chosen, const Layer& inner, double before) {
    const double sign = end.isUpperLimit ? 1 : -1;
    double farthest = -HUGE_VAL;
    for (std::size_t cell = 0; cell < chosen.size(); ++cell)
        farthest = chosen[cell] ? std::max(farthest, sign * end.values[cell]) : farthest;
    const double limit = roundedOutward(*end.spec, sign * farthest, end.isUpperLimit);
    return isAcrossInnerLayer(*end.spec, inner) && sign * before > sign * limit ? before : limit;
}

} // namespace

WindowFitter::WindowFitter(Settings settings, const TruthSelection& selection)
    : m_settings(std::move(settings)), m_selection(selection) {}

void WindowFitter::add(const std::shared_ptr<const Event>& event) {
    if (m_detector && event->detector != m_detector)
        throw Error(event->name + " is of another detector than the events before it");
    const PreparedTruth truth(event, m_settings.beamSpot, m_selection);
    const Inspector inspector(event, m_settings);
    m_detector = event->detector;
    const std::size_t layerCount = m_detector->layers.size();
    std::vector<std::vector<Index>> listings(layerCount * layerCount);
    for (Index pair = 0; pair < m_detector->pairs.size(); ++pair)
        listings[m_detector->pairs[pair].inner * layerCount + m_detector->pairs[pair].outer].push_back(pair);
    m_ends.resize(m_detector->pairs.size());

    const auto addCell = [&](Index inner, Index outer) {
        if (event->hits[inner].layer == noLayer || event->hits[outer].layer == noLayer)
            return;
        const std::vector<Index>& pairs = listings[event->hits[inner].layer * layerCount + event->hits[outer].layer];
        if (pairs.empty())
            return;
        const Index pair = std::ranges::min(
            pairs, {}, [&](Index each) { return distanceOutside(windowChecks(inspector, inner, outer, each)); });
        const std::vector<CutCheck> checks = windowChecks(inspector, inner, outer, pair);
        std::vector<End>& ends = m_ends[pair];
        for (std::size_t k = 0; k < checks.size(); ++k) {
            if (k == ends.size())
                ends.push_back({&findParameter(checks[k].key), checks[k].isUpperLimit});
            ends[k].values.push_back(checks[k].value);
        }
    };
    for (const Index particle : truth.selected()) {
        for (const Index inner : truth.hitsOf(particle)) {
            for (const Index outer : truth.hitsOf(particle))
                addCell(inner, outer);
        }
    }
    ++m_events;
}

/// The true cells of `mirror` are added as they look when reflected in z.
std::vector<WindowFitter::End> WindowFitter::pooled(Index pair, Index mirror) const {
    std::vector<End> ends = m_ends[pair];
    if (mirror == noIndex)
        return ends;
    for (const End& other : m_ends[mirror]) {
        const ParameterSpec& spec = mirrorCut(*other.spec, *m_detector, mirror);
        const bool isReflected = &spec != other.spec;
        auto end = std::ranges::find(ends, &spec, &End::spec);
        if (end == ends.end())
            end = ends.insert(end, {&spec, other.isUpperLimit != isReflected});
        for (const double value : other.values)
            end->values.push_back(isReflected ? -value : value);
    }
    return ends;
}

std::size_t WindowFitter::keptBy(const Parameters& parameters, Index pair) const {
    std::vector<bool> kept(cellCountOf(m_ends[pair]), true);
    for (const End& end : m_ends[pair]) {
        const auto limit = static_cast<float>(end.spec->get(parameters)[pair]);
        for (std::size_t cell = 0; cell < kept.size(); ++cell)
            kept[cell] = kept[cell] && (end.isUpperLimit ? end.values[cell] <= limit : end.values[cell] >= limit);
    }
    return std::ranges::count(kept, true);
}

WindowFit WindowFitter::fit(double share, bool poolMirrors) const {
    if (!(share >= 0.5 && share < 1))
        throw Error("the share of the true cells that the windows keep must be from 0.5 to below 1");
    if (m_events == 0)
        throw Error("the windows cannot be fitted without an event");
    const Detector& detector = *m_detector;
    // With fewer, the share would leave out less than two cells, and mean little.
    const auto fewest = std::max<std::size_t>(50, std::lround(2 / (1 - share)));
    WindowFit fit{m_settings.parameters, std::vector<WindowFit::Pair>(detector.pairs.size()), m_events, fewest};
    for (Index pair = 0; pair < detector.pairs.size(); ++pair) {
        const Index mirror = poolMirrors ? mirrorElement(ParameterShape::PerPair, detector, pair) : noIndex;
        if (mirror < pair)
            continue;
        const std::vector<End> ends = pooled(pair, mirror);
        const std::size_t trueCells = cellCountOf(ends) / (mirror == pair ? 2 : 1);
        if (trueCells >= fewest) {
            const Layer& inner = detector.layers[detector.pairs[pair].inner];
            const std::vector<bool> chosen = deepestCells(ends, inner, share);
            for (const End& end : ends) {
                const double limit = limitAround(end, chosen, inner, end.spec->get(m_settings.parameters)[pair]);
                setElement(fit.parameters, detector, *end.spec, pair, limit, mirror != noIndex);
            }
        }
        const bool hasOther = mirror != noIndex && mirror != pair;
        const auto keptByBoth = [&](const Parameters& parameters) {
            return keptBy(parameters, pair) + (hasOther ? keptBy(parameters, mirror) : 0);
        };
        fit.pairs[pair] = {trueCells, keptByBoth(m_settings.parameters), keptByBoth(fit.parameters),
                           trueCells >= fewest, hasOther ? mirror : noIndex};
        if (hasOther) {
            fit.pairs[mirror] = fit.pairs[pair];
            fit.pairs[mirror].pooledWith = pair;
        }
    }
    return fit;
}

std::string windowFitText(const WindowFit& fit, const Detector& detector) {
    WindowFit::Pair sum;
    std::vector<std::string> left;
    for (Index pair = 0; pair < fit.pairs.size(); ++pair) {
        const WindowFit::Pair& own = fit.pairs[pair];
        if (own.pooledWith < pair)
            continue;
        if (!own.isFitted) {
            left.push_back(std::format("{}{} ({})", pairName(detector, pair),
                                       own.pooledWith == noIndex ? "" : " with its mirror", own.trueCells));
            continue;
        }
        sum.trueCells += own.trueCells;
        sum.keptBefore += own.keptBefore;
        sum.kept += own.kept;
    }
    const std::string events = std::format("{} event{}", fit.events, fit.events == 1 ? "" : "s");
    if (sum.trueCells == 0)
        return std::format("Nothing was changed: in {}, no pair has the {} true cells that this share needs. Open "
                           "more events, or choose a smaller share.",
                           events, fit.fewestCells);
    const auto percent = [&](std::size_t part) {
        return 100 * static_cast<double>(part) / static_cast<double>(sum.trueCells);
    };
    const auto fitted = static_cast<std::size_t>(std::ranges::count(fit.pairs, true, &WindowFit::Pair::isFitted));
    std::string text =
        std::format("Fitted {} of {} pairs to {} true cells of {}. Their windows keep {:.1f} % of "
                    "those; before, {:.1f} %.",
                    fitted, fit.pairs.size(), sum.trueCells, events, percent(sum.kept), percent(sum.keptBefore));
    if (!left.empty())
        text += std::format("\nLeft as they were, with fewer than {} true cells: {}.", fit.fewestCells, joined(left));
    return text;
}

} // namespace tracklens
