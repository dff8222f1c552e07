#include "engine/tuning/VariedCut.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace tracklens {
namespace {

/// A default range runs from a value over this to the value times this. Loose cuts before the fit cost much time.
double reachOf(const ParameterSpec& spec) {
    return spec.firstStage < Stage::Fit ? 4 : 10;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(std::min(end + 1, text.size()))) {
        end = text.find(separator);
        parts.push_back(withoutPadding(text.substr(0, end)));
    }
    return parts;
}

/// To the nearest multiple of the power of ten that gives `scale` four digits.
double roundedFor(double value, double scale) {
    const double factor = std::pow(10, std::clamp(3 - std::floor(std::log10(scale)), 0.0, 15.0));
    return std::round(value * factor) / factor;
}

bool spansAnOrder(const ParameterRange& range) {
    return range.min > 0 && range.max >= 10 * range.min;
}

/// The value of a window that is open says nothing of where it would begin to cut. Nothing unless all are open.
std::optional<Interval> reachOfOpenWindows(const VariedCut& cut, const Parameters& start, const Detector& detector) {
    std::optional<Interval> all;
    for (const Index element : cut.elements) {
        const std::optional<Interval> reach = reachOfWindow(*cut.spec, detector, element);
        if (!reach)
            return {};
        if (const double value = cut.spec->get(start).at(element);
            value != cut.spec->range.min && value != cut.spec->range.max)
            return {};
        all = Interval{std::min(all.value_or(*reach).min, reach->min), std::max(all.value_or(*reach).max, reach->max)};
    }
    return all;
}

std::vector<Index> parseElements(const ParameterSpec& spec, std::string_view list, std::size_t length) {
    if (spec.shape == ParameterShape::Scalar)
        throw Error(concat(spec.key, " is not a list, so it has no elements"));
    std::vector<Index> elements;
    if (withoutPadding(list) == "*") {
        elements.resize(length);
        std::iota(elements.begin(), elements.end(), 0);
        return elements;
    }
    for (const std::string_view part : split(list, ',')) {
        const std::optional<WholeNumber> number = parseWholeNumber(part);
        if (!number || number->negative || number->magnitude >= length)
            throw Error(
                concat(spec.key, " has no element ", excerpt(part), ": there are ", length, ", counted from 0"));
        elements.push_back(number->magnitude);
    }
    return elements;
}

ParameterRange parseRange(std::string_view text, const ParameterSpec& spec) {
    const std::vector<std::string_view> parts = split(text, ':');
    const bool scaleGiven = parts.size() == 3 && (parts[2] == "log" || parts[2] == "linear");
    const std::optional<double> min = parseReal(parts[0]);
    const std::optional<double> max = parts.size() == 2 || scaleGiven ? parseReal(parts[1]) : std::nullopt;
    if (!min || !max)
        throw Error(
            concat("the range of ", spec.key, " must be MIN:MAX, MIN:MAX:log or MIN:MAX:linear, not ", excerpt(text)));
    return {*min, *max, scaleGiven ? parts[2] == "log" : spec.range.logarithmic};
}

std::vector<VariedCut> cutsOfStage(std::string_view name, const Parameters& start, const Detector& detector) {
    std::vector<VariedCut> cuts;
    for (const ParameterSpec& spec : parameterTable()) {
        if (lowerCased(stageName(spec.group)) == lowerCased(name) && affectsTracks(spec) &&
            spec.shape == ParameterShape::Scalar && spec.type == ParameterType::Real)
            cuts.push_back(variedCut(spec, {0}, start, detector));
    }
    return cuts;
}

} // namespace

std::string VariedCut::name() const {
    if (spec->shape == ParameterShape::Scalar)
        return std::string(spec->key);
    std::string list;
    for (const Index element : elements)
        list += concat(list.empty() ? "" : ",", element);
    return concat(spec->key, "[", list, "]");
}

std::string VariedCut::text() const {
    return variedCutText(name(), exactText(range.min), exactText(range.max), range.logarithmic);
}

std::string VariedCut::formatted(double value) const {
    if (spec->type == ParameterType::Bool)
        return value != 0 ? "true" : "false";
    return isDiscrete() ? std::to_string(std::llround(value)) : roundedText(value, 12);
}

double VariedCut::valueAt(double position) const {
    if (position <= 0 || position >= 1)
        return position <= 0 ? range.min : range.max;
    const double width = range.max - range.min;
    const double value =
        range.logarithmic ? range.min * std::pow(range.max / range.min, position) : range.min + position * width;
    const double scale = range.logarithmic ? std::min(value, width) : width;
    // Adding zero turns −0 into 0.
    return std::clamp(isDiscrete() ? std::round(value) : roundedFor(value, scale), range.min, range.max) + 0.0;
}

double VariedCut::positionOf(double value) const {
    value = std::clamp(value, range.min, range.max);
    return range.logarithmic ? std::log(value / range.min) / std::log(range.max / range.min)
                             : (value - range.min) / (range.max - range.min);
}

double VariedCut::valueIn(const Parameters& parameters) const {
    const ParameterValue list = spec->get(parameters);
    return elements.front() < list.size() ? list[elements.front()] : std::nan("");
}

VariedCut variedCut(const ParameterSpec& spec, std::vector<Index> elements, const Parameters& start,
                    const Detector& detector) {
    if (spec.shape == ParameterShape::Learned)
        throw Error(concat(spec.key, " comes from training, and cannot be varied; vary minScore"));
    VariedCut cut{&spec, std::move(elements), spec.range};
    if (spec.key == "minScore") {
        constexpr double reach = 3; // a factor of 20 in the odds
        const double now = std::round(spec.get(start).front());
        cut.range = {std::max(now - reach, spec.range.min), std::min(now + reach, spec.range.max)};
        return cut;
    }
    if (const std::optional<Interval> reach = reachOfOpenWindows(cut, start, detector)) {
        cut.range = {std::floor(reach->min), std::ceil(reach->max)};
        return cut;
    }
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double largest = 0;
    for (const ParameterValue& list : {spec.get(start), spec.defaultValue(detector)}) {
        for (Index element = 0; element < list.size(); ++element) {
            largest = std::max(largest, std::abs(list[element]));
            // A cut that is switched off, by 0 or by the top of its range, tells nothing of the scale.
            const bool off =
                spec.range.logarithmic ? list[element] == spec.range.max : list[element] == 0 && spec.range.min >= 0;
            if (std::ranges::count(cut.elements, element) > 0 && !off) {
                low = std::min(low, list[element]);
                high = std::max(high, list[element]);
            }
        }
    }
    if (spec.type == ParameterType::Bool || low > high || largest == 0)
        return cut;
    if (spec.range.min < 0) {
        const double margin = (low == 0 && high == 0 ? largest : std::max(-low, high)) / 2;
        low = roundedFor(low - margin, margin);
        high = roundedFor(high + margin, margin);
    } else {
        const double reach = reachOf(spec);
        low = roundedFor(low / reach, low / reach);
        high = roundedFor(high * reach, high * reach);
    }
    cut.range.min = std::max(cut.isDiscrete() ? std::floor(low) : low, spec.range.min);
    cut.range.max = std::min(cut.isDiscrete() ? std::ceil(high) : high, spec.range.max);
    cut.range.logarithmic = spec.range.logarithmic || spansAnOrder(cut.range);
    return cut;
}

std::vector<VariedCut> parseVariedCuts(std::string_view text, const Parameters& start, const Detector& detector) {
    const std::size_t equals = text.find('=');
    const std::string_view name = withoutPadding(text.substr(0, equals));
    std::vector<VariedCut> cuts = cutsOfStage(name, start, detector);
    if (!cuts.empty()) {
        if (equals != std::string_view::npos)
            throw Error(concat(name, " is a stage, whose cuts cannot share one range"));
        return cuts;
    }
    const std::size_t bracket = name.ends_with(']') ? name.find('[') : std::string_view::npos;
    const ParameterSpec& spec = findParameter(name.substr(0, bracket));
    const std::size_t length = std::max<std::size_t>(spec.get(start).size(), 1); // variedCut() refuses an empty list
    if (bracket != std::string_view::npos) {
        const std::string_view list = name.substr(bracket + 1, name.size() - bracket - 2);
        cuts.push_back(variedCut(spec, parseElements(spec, list, length), start, detector));
    } else {
        for (Index element = 0; element < length; ++element)
            cuts.push_back(variedCut(spec, {element}, start, detector));
    }
    if (equals != std::string_view::npos) {
        for (VariedCut& cut : cuts)
            cut.range = parseRange(text.substr(equals + 1), spec);
    }
    validate(cuts);
    return cuts;
}

std::string variedCutText(std::string_view name, std::string_view min, std::string_view max, bool logarithmic) {
    return concat(name, "=", min, ":", max, logarithmic ? ":log" : ":linear");
}

void validate(std::span<const VariedCut> cuts) {
    if (cuts.empty())
        throw Error("no cut is chosen to be varied");
    std::set<std::pair<const ParameterSpec*, Index>> seen;
    for (const VariedCut& cut : cuts) {
        const ParameterRange& range = cut.range;
        const ParameterRange& allowed = cut.spec->range;
        const std::string what = concat("the range of ", cut.name(), ", ", range.min, " to ", range.max, ", ");
        if (!(range.min < range.max))
            throw Error(what + "must run from a lower to a higher value");
        if (range.min < allowed.min || range.max > allowed.max)
            throw Error(concat(what, "must lie within ", allowed.min, " to ", allowed.max));
        if (cut.isDiscrete() && (range.min != std::floor(range.min) || range.max != std::floor(range.max)))
            throw Error(what + "must end on whole numbers");
        if (range.logarithmic && range.min <= 0)
            throw Error(what + "is logarithmic and must start above 0");
        for (const Index element : cut.elements) {
            if (!seen.emplace(cut.spec, element).second)
                throw Error(VariedCut{cut.spec, {element}, range}.name() + " is varied twice");
        }
    }
}

Parameters withValues(Parameters start, std::span<const VariedCut> cuts, std::span<const double> values) {
    for (std::size_t k = 0; k < values.size(); ++k) {
        ParameterValue list = cuts[k].spec->get(start);
        for (const Index element : cuts[k].elements)
            list.at(element) = values[k];
        setParameter(start, *cuts[k].spec, list);
    }
    return start;
}

} // namespace tracklens
