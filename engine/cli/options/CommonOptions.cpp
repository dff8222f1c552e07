#include "engine/cli/options/CommonOptions.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/FieldFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/event/ColumnNames.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"
#include "engine/io/text/Units.h"

#include <CLI/CLI.hpp>

namespace tracklens {
namespace {

using Handler = std::function<void(const std::string&)>;

/// Values are taken as text and parsed here, as CLI11 reads numbers by the locale.
CLI::Option* addOption(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
                       const Handler& handle) {
    return app.add_option_function<std::string>(name, handle, help)->type_name(value)->group("Common options");
}

double numberWithin(const std::string& option, const std::string& text, double min, double max) {
    const std::optional<double> number = text.find(',') == std::string::npos ? parseReal(text) : std::nullopt;
    if (!number || !(*number >= min && *number <= max))
        throw CLI::ValidationError(option, concat(excerpt(text), " is not a number from ", min, " to ", max));
    return *number;
}

double lengthUnit(const std::string& option, const std::string& text) {
    if (const std::optional<double> size = unitSize(text, Dimension::Length))
        return *size;
    throw CLI::ValidationError(option, excerpt(text) + " is not one of um, mm, cm, m");
}

Mask maskOption(const std::string& option, const std::string& text) {
    try {
        return parseMask(text);
    } catch (const Error& error) {
        throw CLI::ValidationError(option, error.what());
    }
}

void addEngineOptions(CLI::App& app, EngineOptions& engine) {
    addOption(app, "--backend", "auto|cpu|cuda", "Where to reconstruct; auto takes CUDA if it works",
              [&engine](const std::string& text) {
                  if (text != "auto" && text != "cpu" && text != "cuda")
                      throw CLI::ValidationError("--backend", excerpt(text) + " is not one of auto, cpu, cuda");
                  using enum BackendChoice;
                  engine.backend = text == "auto" ? Auto : text == "cpu" ? Cpu : Cuda;
              });
    addOption(app, "--threads", "N", "CPU threads; by default all", [&engine](const std::string& text) {
        const double count = numberWithin("--threads", text, 0, 4096);
        if (count != std::floor(count))
            throw CLI::ValidationError("--threads", excerpt(text) + " is not a whole number");
        engine.threads = static_cast<int>(count);
    });
    addOption(app, "--memory", "MiB", "The engine's memory budget; by default half of what is free",
              [&engine](const std::string& text) {
                  engine.memoryBudget = static_cast<std::size_t>(numberWithin("--memory", text, 1, 1e9) * (1 << 20));
              });
}

void addFieldOptions(CLI::App& app, CommonOptions& options) {
    const CLI::Option* units = addOption(app, "--field-units", "um|mm|cm|m",
                                         "The unit of length of a field map that states none", [](const auto&) {});
    addOption(app, "--field", "T|BX,BY,BZ|FILE",
              "The magnetic field in tesla, or a map; by default that of conditions.toml, or the detector's",
              [&options, units](const std::string& text) {
                  std::optional<double> cmPerUnit;
                  if (!units->empty())
                      cmPerUnit = lengthUnit("--field-units", units->results().back());
                  options.field = loadField(text, cmPerUnit, options.notes);
                  options.reading.fieldTesla = options.field->at({}).z;
              });
}

} // namespace

void addCommonOptions(CLI::App& app, CommonOptions& options) {
    addOption(app, "--preset", "NAME|FILE",
              "The cuts to start from: " + joined(bundledPresetNames()) + " or a TOML file; by default the detector's",
              [&options](const std::string& text) { options.preset = text; });
    app.add_option("--set", options.assignments,
                   "Change one parameter, or one element as KEY[3]=VALUE; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false)
        ->group("Common options");
    const auto addMasks = [&](const char* name, const char* prefix, const char* value, const char* help) {
        const auto take = [&options, name, prefix](const std::vector<std::string>& texts) {
            for (const std::string& text : texts)
                options.reading.masks.push_back(maskOption(name, prefix + text));
        };
        app.add_option_function<std::vector<std::string>>(name, take, help)
            ->type_name(value)
            ->allow_extra_args(false)
            ->group("Common options");
    };
    addMasks("--mask", "", "WHAT",
             "Leave out hit:ID, hit:EVENT:ID, module:LAYER:ID, modules:LAYER:FIRST..LAST, "
             "region:LAYER:phi=A..B,z=A..B or layer:LAYER; may be repeated");
    addMasks("--shift", "shift:", "LAYER:x=CM,y=CM,z=CM", "Move the hits of a layer; may be repeated");
    addEngineOptions(app, options.engine);
    addOption(app, "--detector", "NAME|FILE|derive",
              "A bundled detector, a TOML file, or one derived from the hits; by default it is recognised",
              [&options](const std::string& text) { options.reading.detector = text; });
    addOption(app, "--units", "um|mm|cm|m", "The unit of length of event files whose columns state none; by default mm",
              [&options](const std::string& text) { options.reading.cmPerUnit = lengthUnit("--units", text); });
    app.add_option(
           "--column", options.reading.columns,
           "Read the column TITLE as NAME, such as layer=plane or px_MeV=px,py_MeV=py,pz_MeV=pz; may be repeated")
        ->check([](const std::string& text) -> std::string {
            try {
                const ColumnNames parsed({text});
                return "";
            } catch (const Error& error) {
                return error.what();
            }
        })
        ->type_name("NAME=TITLE")
        ->allow_extra_args(false)
        ->group("Common options");
    app.add_option("--collections", options.reading.collections,
                   "The hit collections to read, where the files have several; by default those of the pixels")
        ->delimiter(',')
        ->type_name("NAME,...")
        ->allow_extra_args(false)
        ->group("Common options");
    addFieldAndBeamOptions(app, options);
}

void addFieldAndBeamOptions(CLI::App& app, CommonOptions& options) {
    addFieldOptions(app, options);
    app.add_option_function<std::vector<std::string>>(
           "--beam-spot",
           [&options](const std::vector<std::string>& texts) {
               const auto cm = [&](std::size_t axis) {
                   return static_cast<float>(numberWithin("--beam-spot", texts[axis], -1000, 1000));
               };
               options.beamSpot = {cm(0), cm(1), cm(2)};
               options.beamSpotGiven = true;
           },
           "The centre of the collisions, in cm; by default that of conditions.toml, or else it is measured")
        ->type_size(3)
        ->expected(1)
        ->allow_extra_args(false)
        ->option_text("X Y Z")
        ->group("Common options");
}

Settings makeSettings(const CommonOptions& options, const Detector& detector) {
    Settings settings{loadPreset(options.preset, detector),
                      options.field.value_or(Field::alongZ(detector.nominalField)), options.beamSpot};
    for (const std::string& assignment : options.assignments)
        applyAssignment(settings.parameters, assignment);
    return settings;
}

} // namespace tracklens
