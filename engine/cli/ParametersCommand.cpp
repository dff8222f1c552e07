#include "engine/cli/Command.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/text/Strings.h"

#include <CLI/CLI.hpp>

namespace tracklens::parameters_command {
namespace {

std::string defaultText(const ParameterSpec& spec, const Detector& detector) {
    const ParameterValue value = spec.defaultValue(detector);
    if (spec.shape != ParameterShape::PerPair && spec.shape != ParameterShape::PerLayer)
        return formatValue(spec, value);
    const auto isAlike = [&](const auto& other) {
        return std::ranges::all_of(spec.defaultValue(*other), [&](double number) { return number == value[0]; });
    };
    const std::string first = formatValue(spec, {value[0]});
    const bool isFixed = std::ranges::all_of(bundledDetectors(), isAlike);
    return concat(isFixed ? first.substr(1, first.size() - 2) : "the detector's", " for each ",
                  spec.shape == ParameterShape::PerPair ? "pair" : "layer");
}

std::string tableRow(const ParameterSpec& spec, const Detector& detector) {
    std::string keys = concat('`', spec.key, '`');
    for (const std::string_view alias : spec.aliases)
        keys += concat(", `", alias, '`');
    const std::string range = spec.type == ParameterType::Bool || spec.shape == ParameterShape::Learned
                                  ? ""
                                  : concat(exactText(spec.range.min), " to ", exactText(spec.range.max));
    return concat("| ", keys, " | ", defaultText(spec, detector), " | ", range, " | ", spec.unit, " | ", spec.help,
                  " |\n");
}

int printParameters() {
    std::string text =
        "# Parameters\n\n"
        "This page is the output of `tracklens-cli parameters`. A key that a preset leaves out has its default,\n"
        "and the defaults are the preset `cms-triplets`.\n";
    std::optional<Stage> group;
    for (const ParameterSpec& spec : parameterTable()) {
        if (std::exchange(group, spec.group) != spec.group)
            text += concat("\n## ", stageName(spec.group),
                           "\n\n| Key | Default | Range | Unit | Meaning |\n|---|---|---|---|---|\n");
        text += tableRow(spec, *bundledDetectors().front());
    }
    std::fputs(text.c_str(), stdout);
    return 0;
}

const Command command("parameters", "List every parameter with its default, range, unit and meaning",
                      "  tracklens-cli parameters\n", [](CLI::App&) -> Command::Action { return printParameters; });

} // namespace
} // namespace tracklens::parameters_command
