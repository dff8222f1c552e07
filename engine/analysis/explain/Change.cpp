#include "engine/analysis/explain/Change.h"

#include "engine/config/ParameterAccess.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

namespace tracklens {
namespace {

constexpr int leastDigits = 3;
constexpr int mostDigits = 8;

/// The flags that turn off a cut whose value lies beyond any limit that can be set.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> switches{{{"floorDCurv", "doDCurvCut"},
                                                                                 {"z0Cut", "doZ0Cut"},
                                                                                 {"maxR", "doZ0Cut"},
                                                                                 {"ptCut", "doPtCut"},
                                                                                 {"ptCuts", "doPtCut"},
                                                                                 {"maxDYPred", "doClusterCut"}}};

/// A round number just past `value`, upward (+1) or downward (−1), by at most `slack` if the digits allow.
double roundPast(double value, int direction, double slack) {
    // The engine compares products in single precision, so a limit must clear the quotient by a few last places.
    const double cleared = value + direction * std::max(4e-7 * std::abs(value), 1e-9);
    double rounded = cleared;
    for (int digits = leastDigits; digits <= mostDigits; ++digits) {
        const int exponent = static_cast<int>(std::floor(std::log10(std::abs(cleared)))) + 1 - digits;
        const double steps = direction * std::ceil(direction * cleared / std::pow(10.0, exponent));
        const std::string text = std::format("{:.0f}e{}", steps, exponent);
        std::from_chars(text.data(), text.data() + text.size(), rounded);
        if (std::abs(rounded - value) <= slack)
            break;
    }
    return rounded;
}

/// Moves the limit past the check's value; `inclusive` lets it rest on a whole value.
std::optional<Change> moveLimit(const Parameters& parameters, const CutCheck& check, int direction, bool inclusive) {
    const ParameterSpec& spec = findParameter(check.key);
    if (!(check.value >= spec.range.min && check.value <= spec.range.max))
        return {};
    double to = 0;
    if (spec.type != ParameterType::Integer)
        to = roundPast(check.value, direction, std::abs(check.value - check.limit) / 2);
    else if (inclusive)
        to = direction * std::ceil(direction * check.value);
    else
        to = direction * (std::floor(direction * check.value) + 1);
    const Change change =
        changeOf(parameters, check.key, std::clamp(to, spec.range.min, spec.range.max), check.element);
    return change.to != change.from ? std::optional(change) : std::nullopt;
}

std::string numberText(const ParameterSpec& spec, double value) {
    if (spec.type == ParameterType::Bool)
        return value != 0 ? "true" : "false";
    return spec.type == ParameterType::Integer ? std::format("{:.0f}", value) : std::format("{}", value);
}

std::string withUnit(const std::string& text, const ParameterSpec& spec) {
    const bool isRatio = spec.unit.find('/') != std::string_view::npos;
    return spec.unit.empty() ? text : text + (isRatio ? " (" : " ") + std::string(spec.unit) + (isRatio ? ")" : "");
}

double relativeGap(double a, double b) {
    if (!std::isfinite(a - b))
        return 1;
    return a == b ? 0 : std::abs(a - b) / std::max(std::abs(a), std::abs(b));
}

} // namespace

std::string keyOf(std::string_view key, Index element) {
    return element == noIndex ? std::string(key) : std::format("{}[{}]", key, element);
}

std::string Change::key() const {
    return keyOf(spec->key, element);
}

std::string Change::valueText() const {
    return numberText(*spec, to);
}

std::string Change::text() const {
    return withUnit(std::format("{} {} → {}", key(), numberText(*spec, from), valueText()), *spec);
}

double Change::size() const {
    return relativeGap(from, to);
}

Change changeOf(const Parameters& parameters, std::string_view key, double to, Index element) {
    const ParameterSpec& spec = findParameter(key);
    return {&spec, element, spec.get(parameters).at(element == noIndex ? 0 : element), to};
}

Parameters withChanges(Parameters parameters, std::span<const Change> changes) {
    for (const Change& change : changes) {
        ParameterValue value = change.spec->get(parameters);
        value.at(change.element == noIndex ? 0 : change.element) = change.to;
        setParameter(parameters, *change.spec, value);
    }
    return parameters;
}

std::vector<Change> changesBetween(const Parameters& before, const Parameters& after) {
    std::vector<Change> changes;
    for (const ParameterSpec* spec : differingParameters(before, after)) {
        ParameterValue from = spec->get(before);
        ParameterValue to = spec->get(after);
        from.resize(std::max(from.size(), to.size()));
        to.resize(from.size());
        for (Index k = 0; k < from.size(); ++k) {
            if (from[k] != to[k])
                changes.push_back({spec, spec->shape == ParameterShape::Scalar ? noIndex : k, from[k], to[k]});
        }
    }
    return changes;
}

std::optional<Change> loosened(const Parameters& parameters, const CutCheck& check) {
    if (findParameter(check.key).type == ParameterType::Bool)
        return changeOf(parameters, check.key, 0, check.element);
    if (const auto change = moveLimit(parameters, check, check.isUpperLimit ? 1 : -1, true))
        return change;
    for (const auto& [cut, flag] : switches) {
        if (cut == check.key)
            return changeOf(parameters, flag, 0);
    }
    return {};
}

std::optional<Change> tightened(const Parameters& parameters, const CutCheck& check) {
    if (findParameter(check.key).type == ParameterType::Bool)
        return {};
    return moveLimit(parameters, check, check.isUpperLimit ? -1 : 1, false);
}

std::string comparisonText(const CutCheck& check) {
    const ParameterSpec& spec = findParameter(check.key);
    const auto text = [](double number, int digits) {
        return std::abs(number) >= 100 && digits <= leastDigits ? std::format("{:.0f}", number)
                                                                : std::format("{:.{}g}", number, digits);
    };
    int digits = leastDigits;
    while (digits < mostDigits && check.value != check.limit && text(check.value, digits) == text(check.limit, digits))
        ++digits;
    const std::string_view relation =
        check.passed ? (check.isUpperLimit ? "≤" : "≥") : (check.isUpperLimit ? ">" : "<");
    // Six digits give back a limit as it was typed.
    return withUnit(std::format("{} {} {}", text(check.value, digits), relation, text(check.limit, 6)), spec);
}

double marginOf(const CutCheck& check) {
    return relativeGap(check.value, check.limit);
}

} // namespace tracklens
