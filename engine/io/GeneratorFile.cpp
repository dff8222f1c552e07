#include "engine/io/GeneratorFile.h"

#include "engine/io/ConditionsFile.h"
#include "engine/io/EventWriter.h"
#include "engine/io/InputFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/event/FileRole.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Toml.h"

#include <algorithm>

namespace tracklens {
namespace {

using Kind = GeneratorSetting::Kind;
constexpr int generatorFormatVersion = 2;

std::vector<std::string> namesOf(const GeneratorSetting& setting) {
    if (setting.kind == Kind::Switch)
        return {"off", "on"};
    return {setting.choices.begin(), setting.choices.end()};
}

std::optional<SettingValue> valueOf(const GeneratorSetting& setting, const TomlValue& value) {
    using enum TomlValue::Kind;
    if (setting.kind == Kind::Choice)
        return value.kind == Text ? parseSetting(setting, value.text) : std::nullopt;
    if (value.kind == (setting.kind == Kind::Switch ? Bool : Number))
        return SettingValue{value.number, value.number};
    const std::vector<TomlValue>& ends = value.children;
    if (setting.kind == Kind::Range && value.kind == Array && ends.size() == 2 && ends[0].kind == Number &&
        ends[1].kind == Number)
        return SettingValue{ends[0].number, ends[1].number};
    return std::nullopt;
}

std::string tomlText(const GeneratorSetting& setting, SettingValue value) {
    if (setting.kind == Kind::Switch)
        return value.low != 0 ? "true" : "false";
    if (value.low != value.high)
        return concat('[', exactText(value.low), ", ", exactText(value.high), ']');
    return setting.kind == Kind::Choice ? tomlString(settingText(setting, value)) : settingText(setting, value);
}

} // namespace

std::string settingText(const GeneratorSetting& setting, SettingValue value) {
    if (setting.kind == Kind::Choice || setting.kind == Kind::Switch)
        return namesOf(setting).at(static_cast<std::size_t>(value.low));
    if (setting.kind == Kind::Whole)
        return std::to_string(static_cast<std::int64_t>(value.low));
    return exactText(value.low) + (value.low == value.high ? "" : ":" + exactText(value.high));
}

std::string allowedValuesText(const GeneratorSetting& setting) {
    if (setting.kind == Kind::Choice || setting.kind == Kind::Switch)
        return "one of " + joined(namesOf(setting));
    return concat(setting.kind == Kind::Whole ? "a whole number" : "a number", " from ", setting.min, " to ",
                  setting.max, setting.unit.empty() ? "" : " ", setting.unit,
                  setting.kind == Kind::Range ? ", or two in ascending order" : "");
}

std::optional<SettingValue> parseSetting(const GeneratorSetting& setting, std::string_view text) {
    std::optional<double> low;
    std::optional<double> high;
    if (const std::vector<std::string> names = namesOf(setting); !names.empty()) {
        low = high = std::ranges::find(names, lowerCased(text)) - names.begin();
    } else if (text.find(',') == std::string_view::npos) {
        const std::size_t colon = setting.kind == Kind::Range ? text.find(':') : std::string_view::npos;
        low = parseReal(text.substr(0, colon));
        high = colon == std::string_view::npos ? low : parseReal(text.substr(colon + 1));
    }
    return low && high && setting.accepts({*low, *high}) ? std::optional(SettingValue{*low, *high}) : std::nullopt;
}

void applyGeneratorTable(const TomlValue& table, GeneratorSettings& settings) {
    std::vector<std::string> keys;
    for (const GeneratorSetting& setting : generatorSettingTable())
        keys.emplace_back(setting.key);
    table.allowOnly(keys);
    for (const TomlValue& entry : table.children) {
        const GeneratorSetting& setting = *findGeneratorSetting(entry.key);
        const std::optional<SettingValue> value = valueOf(setting, entry);
        if (!value || !setting.accepts(*value))
            entry.fail(entry.key, " must be ",
                       setting.kind == Kind::Switch ? "true or false" : allowedValuesText(setting));
        setting.set(settings, *value);
    }
}

GeneratorSettings loadGeneratorSettings(const std::filesystem::path& file) {
    return parseGeneratorSettings(readText({file}, limits::tomlBytes), file.string());
}

GeneratorSettings parseGeneratorSettings(const std::string& text, const std::string& origin) {
    TomlValue root = parseVersionedToml(text, origin, generatorFormatVersion, 1);
    GeneratorSettings settings;
    settings.realModules = root.at("version").number > 1; // version 1 was written for generic ones
    std::erase_if(root.children, [](const TomlValue& child) { return child.key == "version"; });
    applyGeneratorTable(root, settings);
    return settings;
}

std::string formatGeneratorSettings(const GeneratorSettings& settings) {
    std::string text =
        concat("# Settings of the event generator, for tracklens-cli simulate --settings FILE.\nversion = ",
               generatorFormatVersion, '\n');
    std::string_view group;
    for (const GeneratorSetting& setting : generatorSettingTable()) {
        if (setting.group != group)
            text += concat("\n# ", group = setting.group, '\n');
        text += concat(setting.key, " = ", tomlText(setting, setting.get(settings)), setting.unit.empty() ? "" : " # ",
                       setting.unit, '\n');
    }
    return text;
}

void prepareGeneratedFolder(const std::filesystem::path& folder, const Event& event,
                            const GeneratorSettings& settings) {
    prepareGeneratedFolder(folder, event, settings, {}, [](const std::string&) { return true; });
}

void prepareGeneratedFolder(const std::filesystem::path& folder, const Event& event, const GeneratorSettings& settings,
                            const StatedConditions& conditions,
                            const std::function<bool(const std::string& name)>& replaced) {
    namespace fs = std::filesystem;
    std::error_code problem;
    std::vector<std::string> notes;
    const bool isOurs = fs::exists(folder / generatorFileName, problem);
    const bool conditionsChange = isOurs && fs::exists(folder / conditionsFileName, problem) &&
                                  !describeTheSame(loadConditions({folder / conditionsFileName}, notes), conditions);
    for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end; entry.increment(problem)) {
        const std::string leaf = entry->path().filename().string();
        const FileName name = parseFileName(leaf);
        if (!isOurs && (name.role <= FileRole::Modules || leaf == detectorFileName || leaf == conditionsFileName))
            failIn(folder.string(), "the folder holds ", leaf, ", which the generator did not make; choose another");
        if (conditionsChange && name.role == FileRole::Hits && !replaced(name.event))
            failIn(folder.string(), "the folder holds ", name.event,
                   ", which was made with another field or beam spot; choose another");
    }
    writeFileAtomically(folder / generatorFileName, formatGeneratorSettings(settings));
    fs::remove(folder / detectorFileName, problem); // that of an earlier run
    writeGeometry(folder, event);
    saveConditions(folder, conditions);
}

} // namespace tracklens
