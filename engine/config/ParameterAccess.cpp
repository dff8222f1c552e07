#include "engine/config/ParameterAccess.h"

#include "engine/config/SelectorLayout.h"
#include "engine/model/Error.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

namespace tracklens {
namespace {

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// Levenshtein distance, ignoring letter case.
std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
            const std::size_t best = std::min({diagonal + (same ? 0 : 1), row[j] + 1, row[j + 1] + 1});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

std::string_view nearestKey(std::string_view key) {
    const auto distance = [key](const ParameterSpec& spec) {
        // "eps" is near "vertex.eps".
        std::size_t least =
            std::min(editDistance(key, spec.key), editDistance(key, spec.key.substr(spec.key.find('.') + 1)));
        for (const std::string_view alias : spec.aliases)
            least = std::min(least, editDistance(key, alias));
        return least;
    };
    return std::ranges::min_element(parameterTable(), {}, distance)->key;
}

void checkElements(const ParameterSpec& spec, const ParameterValue& value) {
    for (const double number : value) {
        if (spec.type == ParameterType::Bool && number != 0 && number != 1)
            throw Error(std::format("{} must be true or false, not {}", spec.key, number));
        if (!(number >= spec.range.min && number <= spec.range.max))
            throw Error(std::format("{} = {} is out of range: it must be from {} to {}{}{}", spec.key, number,
                                    spec.range.min, spec.range.max, spec.unit.empty() ? "" : " ", spec.unit));
        if (spec.type == ParameterType::Integer && number != std::floor(number))
            throw Error(std::format("{} must be a whole number, not {}", spec.key, number));
    }
}

void checkLength(const ParameterSpec& spec, std::size_t given, std::size_t expected) {
    if (spec.shape == ParameterShape::Coefficients) {
        if (given != 2 && given != 4)
            throw Error(std::format("{} needs 2 or 4 numbers, not {}", spec.key, given));
    } else if (spec.shape == ParameterShape::Scalar) {
        if (given != 1)
            throw Error(std::format("{} needs one value, not {} (decimals take a point)", spec.key, given));
    } else if (spec.shape != ParameterShape::Learned && given != expected) {
        throw Error(std::format("{} needs {} numbers, one for each {} of the detector, not {}", spec.key, expected,
                                spec.shape == ParameterShape::PerPair ? "layer pair" : "layer", given));
    }
}

template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
    if (text.starts_with('+'))
        text.remove_prefix(1);
    Number number{};
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

double parseElement(const ParameterSpec& spec, std::string_view text) {
    const bool isFlag = spec.type == ParameterType::Bool;
    if (isFlag && editDistance(text, "true") == 0)
        return 1;
    if (isFlag && editDistance(text, "false") == 0)
        return 0;
    if (const auto number = parseNumber<double>(text))
        return *number;
    throw Error(std::format("{} must be {}, not '{}'", spec.key, isFlag ? "true or false" : "a number", text));
}

ParameterValue parseValue(const ParameterSpec& spec, std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    ParameterValue value;
    if (spec.shape == ParameterShape::Learned && text.empty())
        return value;
    for (const auto element : std::views::split(text, ','))
        value.push_back(parseElement(spec, trimmed({element.begin(), element.end()})));
    if (value.empty())
        throw Error(std::format("{} needs a value", spec.key));
    return value;
}

} // namespace

Parameters defaultParameters(const Detector& detector) {
    Parameters parameters;
    for (const ParameterSpec& spec : parameterTable())
        spec.set(parameters, spec.defaultValue(detector));
    return parameters;
}

Settings defaultSettings(const Detector& detector) {
    return {defaultParameters(detector), Field::alongZ(detector.nominalField), {}};
}

const ParameterSpec& findParameter(std::string_view key) {
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.key == key || std::ranges::find(spec.aliases, key) != spec.aliases.end())
            return spec;
    }
    if (key == "onGPU")
        throw Error("'onGPU' is not a parameter here: choose the back end with --backend");
    throw Error(std::format("unknown parameter '{}'; the nearest is '{}'", key, nearestKey(key.substr(0, 100))));
}

void setParameter(Parameters& parameters, const ParameterSpec& spec, const ParameterValue& value) {
    checkLength(spec, value.size(), spec.get(parameters).size());
    checkElements(spec, value);
    spec.set(parameters, value);
}

void setParameter(Parameters& parameters, std::string_view key, std::string_view text) {
    key = trimmed(key);
    const std::size_t bracket = key.ends_with(']') ? key.find('[') : std::string_view::npos;
    const ParameterSpec& spec = findParameter(key.substr(0, bracket));
    ParameterValue value = spec.get(parameters);
    if (bracket != std::string_view::npos) {
        const auto element = parseNumber<std::size_t>(key.substr(bracket + 1, key.size() - bracket - 2));
        if (spec.shape == ParameterShape::Scalar)
            throw Error(std::format("{} is not a list, so there is no {}", spec.key, key));
        if (!element || *element >= value.size())
            throw Error(std::format("there is no {}: the list has {} elements, counted from 0", key, value.size()));
        value[*element] = parseElement(spec, trimmed(text));
    } else if (const ParameterValue given = parseValue(spec, trimmed(text));
               given.size() == 1 && spec.shape != ParameterShape::Coefficients &&
               spec.shape != ParameterShape::Learned) {
        std::ranges::fill(value, given[0]);
    } else {
        value = given;
    }
    setParameter(parameters, spec, value);
}

void applyAssignment(Parameters& parameters, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        throw Error(std::format("'{}' is not of the form KEY=VALUE", assignment));
    setParameter(parameters, assignment.substr(0, equals), assignment.substr(equals + 1));
}

std::string formatValue(const ParameterSpec& spec, const ParameterValue& value) {
    std::string text;
    for (const double number : value) {
        if (!text.empty())
            text += ", ";
        if (spec.type == ParameterType::Bool)
            text += number != 0 ? "true" : "false";
        else if (spec.type == ParameterType::Integer)
            text += std::format("{:.0f}", number);
        else
            text += std::format("{}", number);
    }
    return spec.shape == ParameterShape::Scalar ? text : "[" + text + "]";
}

void validate(const Parameters& parameters, const Detector& detector) {
    for (const ParameterSpec& spec : parameterTable()) {
        const ParameterValue value = spec.get(parameters);
        checkLength(spec, value.size(),
                    spec.shape == ParameterShape::PerPair ? detector.pairs.size() : detector.layers.size());
        checkElements(spec, value);
    }
    if (parameters.selector.use)
        checkSelector(parameters.selector);
}

const ParameterSpec* switchAgainst(const ParameterSpec& spec, const Parameters& parameters) {
    for (const std::string_view key : spec.switches) {
        const bool mustBeOff = key.starts_with('!');
        const ParameterSpec& needed = findParameter(key.substr(mustBeOff ? 1 : 0));
        if ((needed.get(parameters).front() != 0) == mustBeOff)
            return &needed;
    }
    return nullptr;
}

std::vector<const ParameterSpec*> differingParameters(const Parameters& a, const Parameters& b) {
    std::vector<const ParameterSpec*> differing;
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.get(a) != spec.get(b))
            differing.push_back(&spec);
    }
    return differing;
}

std::optional<Stage> firstAffectedStage(const Settings& before, const Settings& after) {
    if (before.beamSpot != after.beamSpot)
        return Stage::Hits;
    if (before.field != after.field)
        return Stage::Cells;
    std::optional<Stage> first;
    for (const ParameterSpec* spec : differingParameters(before.parameters, after.parameters))
        first = std::min(first.value_or(spec->firstStage), spec->firstStage);
    return first;
}

} // namespace tracklens
