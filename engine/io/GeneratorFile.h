#pragma once

#include "engine/model/Event.h"
#include "engine/simulation/GeneratorSettings.h"

#include <filesystem>
#include <functional>

namespace tracklens {

struct TomlValue;

/// The settings that made the events of a folder.
inline constexpr std::string_view generatorFileName = "generator.toml";

/// As on the command line: "2.5", "1:10", "on" or a choice's name.
std::string settingText(const GeneratorSetting& setting, SettingValue value);
/// What a setting takes, such as "a whole number from 0 to 1000".
std::string allowedValuesText(const GeneratorSetting& setting);
/// The reverse of settingText(). Nothing if the setting does not accept the text.
std::optional<SettingValue> parseSetting(const GeneratorSetting& setting, std::string_view text);

/// Applies a table of settings, in which a range is a list of two. Throws Error, naming the line.
void applyGeneratorTable(const TomlValue& table, GeneratorSettings& settings);

/// Keys that the file lacks keep their defaults. Throws Error.
GeneratorSettings loadGeneratorSettings(const std::filesystem::path& file);
/// The same for a text, which `origin` names in messages.
GeneratorSettings parseGeneratorSettings(const std::string& text, const std::string& origin);
std::string formatGeneratorSettings(const GeneratorSettings& settings);

/// Readies a folder for events like this one, with their geometry and generator.toml. Throws Error, and writes
/// nothing, if the folder holds events or a geometry that the generator did not make.
void prepareGeneratedFolder(const std::filesystem::path& folder, const Event& event, const GeneratorSettings& settings);
/// The same, with a conditions.toml. It is also refused if events that stay were made under other conditions;
/// `replaced` names those that this run will overwrite.
void prepareGeneratedFolder(const std::filesystem::path& folder, const Event& event, const GeneratorSettings& settings,
                            const StatedConditions& conditions,
                            const std::function<bool(const std::string& name)>& replaced);

} // namespace tracklens
