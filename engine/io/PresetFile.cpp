#include "engine/io/PresetFile.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/BundledFiles.h"
#include "engine/io/InputFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/event/Derivation.h"
#include "engine/io/text/Toml.h"

#include <algorithm>
#include <map>

namespace tracklens {
namespace {

constexpr int presetFormatVersion = 1;

/// In the order of the parameter table.
using Assignments = std::map<const ParameterSpec*, const TomlValue*>;

/// Gives an Error of `action` the place of `value`.
template <class Action>
decltype(auto) atPlaceOf(const TomlValue& value, Action action) {
    try {
        return action();
    } catch (const Error& error) {
        value.fail(printable(error.what()));
    }
}

void collect(const TomlValue& table, const std::string& prefix, Assignments& assignments) {
    for (const TomlValue& value : table.children) {
        const std::string key = prefix + value.key;
        if (key == "version")
            continue;
        if (key == "detector" || key == "description") {
            value.asText();
        } else if (key == "typicalHits") {
            value.asInteger(1, limits::hits);
        } else if (value.kind == TomlValue::Kind::Table) {
            collect(value, key + ".", assignments);
        } else {
            const ParameterSpec* spec = atPlaceOf(value, [&] { return &findParameter(key); });
            if (const auto [place, isNew] = assignments.emplace(spec, &value); !isNew)
                value.fail(key, " sets the same parameter as line ", place->second->line);
        }
    }
}

double elementOf(const TomlValue& value, const ParameterSpec& spec) {
    const bool isFlag = spec.type == ParameterType::Bool;
    if (value.kind != (isFlag ? TomlValue::Kind::Bool : TomlValue::Kind::Number))
        value.fail(spec.key, " must be ", isFlag ? "true or false" : "a number",
                   value.kind == TomlValue::Kind::Text ? ", without quotes" : "");
    return value.number;
}

/// One number fills a list over layers or pairs, which has `length` elements.
ParameterValue valueOf(const TomlValue& value, const ParameterSpec& spec, std::size_t length) {
    if (value.kind != TomlValue::Kind::Array || spec.shape == ParameterShape::Scalar)
        return ParameterValue(spec.shape == ParameterShape::PerLayer || spec.shape == ParameterShape::PerPair ? length
                                                                                                              : 1,
                              elementOf(value, spec));
    ParameterValue elements;
    for (const TomlValue& element : value.children)
        elements.push_back(elementOf(element, spec));
    return elements;
}

/// A list of thousands of numbers gets a line for each 12.
std::string inLines(std::string text, const ParameterSpec& spec) {
    if (spec.shape != ParameterShape::Learned)
        return text;
    for (std::size_t place = 0, count = 0; (place = text.find(' ', place + 1)) != std::string::npos;)
        text[place] = ++count % 12 == 0 ? '\n' : ' ';
    return text;
}

/// With its name in messages.
std::pair<std::string, std::string> textOf(const std::string& nameOrFile) {
    for (const BundledFile& file : bundledFiles()) {
        if (file.folder == "presets" && file.name == nameOrFile)
            return {std::string(file.text), "preset " + nameOrFile};
    }
    if (std::error_code ignored; !std::filesystem::exists(nameOrFile, ignored))
        failIn(nameOrFile, "no such file, and no such preset; the bundled ones are ", joined(bundledPresetNames()));
    return {readText({nameOrFile}, limits::tomlBytes), nameOrFile};
}

PresetPurpose purposeIn(const std::string& text, const std::string& origin) {
    const TomlValue root = parseVersionedToml(text, origin, presetFormatVersion);
    const TomlValue* detector = root.find("detector");
    const TomlValue* hits = root.find("typicalHits");
    return {detector ? detector->asText() : "", hits ? hits->asNumber(1, limits::hits) : 0};
}

} // namespace

std::vector<std::string> bundledPresetNames() {
    std::vector<std::string> names;
    for (const BundledFile& file : bundledFiles()) {
        if (file.folder == "presets")
            names.emplace_back(file.name);
    }
    return names;
}

std::vector<std::string> bundledPresetNames(const Detector& detector) {
    std::vector<std::string> names;
    for (const std::string& name : bundledPresetNames()) {
        const std::string madeFor = purposeOfPreset(name).detector;
        if (name == detector.defaultPreset)
            names.insert(names.begin(), name);
        else if (madeFor.empty() || madeFor == detector.name)
            names.push_back(name);
    }
    return names;
}

Parameters loadPreset(const std::string& nameOrFile, const Detector& detector) {
    const std::string& name = nameOrFile.empty() ? detector.defaultPreset : nameOrFile;
    if (name.empty())
        return defaultParameters(detector);
    const auto [text, origin] = textOf(name);
    return parsePreset(text, origin, detector);
}

PresetPurpose purposeOfPreset(const std::string& nameOrFile) {
    static const std::map<std::string, PresetPurpose> bundled = [] {
        std::map<std::string, PresetPurpose> purposes;
        for (const std::string& name : bundledPresetNames()) {
            const auto [text, origin] = textOf(name);
            // The weights come last, and are slow to parse.
            purposes[name] = purposeIn(text.substr(0, text.find("\nselector.")), origin);
        }
        return purposes;
    }();
    if (const auto found = bundled.find(nameOrFile); found != bundled.end())
        return found->second;
    const auto [text, origin] = textOf(nameOrFile);
    return purposeIn(text, origin);
}

Parameters parsePreset(const std::string& text, const std::string& origin, const Detector& detector) {
    const TomlValue root = parseVersionedToml(text, origin, presetFormatVersion);
    Assignments assignments;
    collect(root, "", assignments);
    Parameters parameters = defaultParameters(detector);
    for (const auto& [spec, given] : assignments) {
        const ParameterValue value = valueOf(*given, *spec, spec->get(parameters).size());
        atPlaceOf(*given, [&] { setParameter(parameters, *spec, value); });
    }
    // Switches that exclude each other, such as the vertex clusterers.
    for (const auto& [spec, given] : assignments) {
        if (given->kind == TomlValue::Kind::Bool && spec->get(parameters)[0] != given->number)
            given->fail(spec->key, " contradicts another key of the preset");
    }
    return parameters;
}

std::string formatPreset(const Parameters& parameters, const Detector& detector) {
    std::string text = concat("# A TrackLens preset, for --preset FILE. A key that is left out keeps its default.\n",
                              "version = ", presetFormatVersion, "\ndetector = ", tomlString(detector.name), "\n");
    std::optional<Stage> group;
    for (const ParameterSpec& spec : parameterTable()) {
        // Other events of the same tracker may give a derived detector other pairs, which then bring their own.
        const bool isByDetector = spec.shape == ParameterShape::PerPair || spec.shape == ParameterShape::PerLayer;
        if (isByDetector && detector.name.ends_with(derivedDetectorName("")) &&
            spec.get(parameters) == spec.defaultValue(detector))
            continue;
        if (group != spec.group)
            text += concat("\n## ", stageName(spec.group), "\n");
        group = spec.group;
        text += concat("\n# ", spec.help, "\n", spec.key, " = ", inLines(formatValue(spec, spec.get(parameters)), spec),
                       spec.unit.empty() ? "" : " # ", spec.unit, "\n");
    }
    return text;
}

void savePreset(const std::filesystem::path& file, const Parameters& parameters, const Detector& detector) {
    writeFileAtomically(file, formatPreset(parameters, detector));
}

} // namespace tracklens
