#include "engine/tuning/SearchFile.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/InputFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/text/Toml.h"

#include <limits>
#include <utility>

namespace tracklens {
namespace {

constexpr int formatVersion = 1;
constexpr std::int64_t maxCount = std::int64_t{1} << 53;
constexpr std::int64_t maxWord = std::numeric_limits<std::uint32_t>::max();

template <class Items, class Format>
std::string arrayText(const Items& items, Format format) {
    std::string text = "[";
    std::size_t lineStart = 0;
    for (const auto& item : items) {
        if (text.size() > 1)
            text += ", ";
        if (text.size() - lineStart > 90) {
            text.back() = '\n';
            lineStart = text.size();
        }
        text += format(item);
    }
    return text + "]";
}

std::string measurementText(std::string_view name, const Measurement& measurement) {
    if (measurement.failed())
        return concat(name, ".failure = ", tomlString(measurement.failure), "\n");
    if (measurement.score.events == 0)
        return "";
    const auto count = [&](auto member) { return std::to_string(measurement.score.*member); };
    return concat(name, ".counts = ", arrayText(scoreCounts, count), "\n", name,
                  ".milliseconds = ", exactText(measurement.milliseconds), "\n");
}

std::string trialText(std::string_view header, const Trial& trial) {
    return concat("\n", header, "\nnumber = ", trial.number,
                  "\nvalues = ", arrayText(trial.values, [](double value) { return exactText(value); }), "\n",
                  measurementText("tuned", trial.tuned), measurementText("heldOut", trial.heldOut));
}

std::string planText(const SearchPlan& plan) {
    const TruthSelection& selection = plan.selection;
    const auto objective = [](Objective which) { return tomlString(objectiveName(which)); };
    std::string text = concat(
        "\n[plan]\ncuts = ", arrayText(plan.cuts, [](const VariedCut& cut) { return tomlString(cut.text()); }),
        "\nobjectives = ", arrayText(plan.objectives, objective), "\nminEfficiency = ", exactText(plan.minEfficiency),
        "\nmaxFakes = ", exactText(plan.maxFakes), "\nholdOut = ", exactText(plan.holdOut),
        "\npopulation = ", plan.population, "\nseed = ", plan.seed, "\nminPt = ", exactText(selection.minPt),
        "\nminLayers = ", selection.minLayers, "\nallLayers = ", selection.countsAllLayers ? "true" : "false",
        "\nmaxProductionRadius = ", exactText(selection.maxProductionRadius),
        "\nvertexWindow = ", exactText(selection.vertexWindow),
        "\nminQuality = ", tomlString(qualityName(selection.match.minQuality)),
        "\nmatchFraction = ", exactText(selection.match.fraction), "\nstart = [\n");
    for (const ParameterSpec& spec : parameterTable())
        text += concat("  ", tomlString(concat(spec.key, "=", formatValue(spec, spec.get(plan.start)))), ",\n");
    return text + "]\n";
}

/// Gives an Error of `action` the place of `value`.
template <class Action>
void atPlaceOf(const TomlValue& value, Action action) {
    try {
        action();
    } catch (const Error& error) {
        value.fail(printable(error.what()));
    }
}

template <class Action>
void forEachText(const TomlValue& array, Action action) {
    for (const TomlValue& element : array.asArray())
        atPlaceOf(element, [&, &text = element.asText()] { action(text); });
}

/// False if the key is absent.
bool readSwitch(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value && value->asBool();
}

SearchPlan readPlan(const TomlValue& table, const Detector& detector) {
    SearchPlan plan{defaultParameters(detector), {}, {}};
    forEachText(table.at("start"), [&](const std::string& text) { applyAssignment(plan.start, text); });
    atPlaceOf(table.at("start"), [&] { validate(plan.start, detector); });
    forEachText(table.at("cuts"), [&](const std::string& text) {
        for (VariedCut& cut : parseVariedCuts(text, plan.start, detector))
            plan.cuts.push_back(std::move(cut));
    });
    forEachText(table.at("objectives"),
                [&](const std::string& text) { plan.objectives.push_back(parseObjective(text)); });
    plan.minEfficiency = table.at("minEfficiency").asNumber(0, 1);
    plan.maxFakes = table.at("maxFakes").asNumber(0, 1);
    plan.holdOut = table.at("holdOut").asNumber(0, 1);
    plan.population = table.at("population").asInteger(minPopulation, maxPopulation);
    plan.seed = table.at("seed").asInteger(0, maxWord);
    const std::optional<Quality> quality = parseQuality(table.at("minQuality").asText());
    if (!quality)
        table.at("minQuality").fail("minQuality is not the name of a quality");
    plan.selection = {table.at("minPt").asNumber(0, HUGE_VAL),
                      static_cast<int>(table.at("minLayers").asInteger(0, maxLayers)),
                      table.at("maxProductionRadius").asNumber(0, HUGE_VAL),
                      table.at("vertexWindow").asNumber(0, HUGE_VAL),
                      {*quality, table.at("matchFraction").asNumber(0, 1)},
                      readSwitch(table, "allLayers")};
    atPlaceOf(table, [&] { validate(plan); });
    return plan;
}

Measurement readMeasurement(const TomlValue& table) {
    if (const TomlValue* failure = table.find("failure"))
        return {{}, 0, failure->asText()};
    const std::vector<TomlValue>& counts = table.at("counts").asArray();
    if (counts.size() != scoreCounts.size())
        table.at("counts").fail("counts needs ", scoreCounts.size(), " numbers, not ", counts.size());
    Measurement measurement{{}, table.at("milliseconds").asNumber(0, 1e12), ""};
    for (std::size_t k = 0; k < counts.size(); ++k)
        measurement.score.*scoreCounts[k] = counts[k].asInteger(0, maxCount);
    return measurement;
}

Trial readTrial(const TomlValue& table, std::span<const VariedCut> cuts) {
    Trial trial;
    trial.number = table.at("number").asInteger(0, maxCount);
    const std::vector<TomlValue>& values = table.at("values").asArray();
    if (values.size() != cuts.size())
        table.at("values").fail("values needs ", cuts.size(), " numbers, not ", values.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
        const ParameterRange& range = cuts[k].range;
        trial.values.push_back(cuts[k].isDiscrete() ? values[k].asInteger(range.min, range.max)
                                                    : values[k].asNumber(range.min, range.max));
    }
    trial.tuned = readMeasurement(table.at("tuned"));
    if (const TomlValue* heldOut = table.find("heldOut"))
        trial.heldOut = readMeasurement(*heldOut);
    return trial;
}

/// The count is stated at the head of the file, so that a file that was cut short is noticed.
std::vector<Trial> readTrials(const TomlValue& root, const std::string& key, const SearchPlan& plan) {
    std::vector<Trial> trials;
    if (const TomlValue* tables = root.find(key)) {
        for (const TomlValue& table : tables->asArray())
            trials.push_back(readTrial(table, plan.cuts));
    }
    const TomlValue& size = root.at(key + "Size");
    if (std::cmp_not_equal(size.asInteger(0, maxPopulation), trials.size()))
        size.fail("the file is incomplete: its ", key, " has ", trials.size(), " trials, not ", size.number);
    return trials;
}

} // namespace

std::string formatSearch(const Search& search, const Detector& detector) {
    std::string text =
        concat("# The state of a TrackLens search, from which the tuner can resume.\nversion = ", formatVersion,
               "\ndetector = ", tomlString(detector.name), "\nevents = ", arrayText(search.eventNames, tomlString),
               "\ngenerations = ", search.generations, "\nfrontSize = ", search.front.size(),
               "\npopulationSize = ", search.population.size(), "\n", planText(search.plan),
               trialText("[start]", search.start));
    for (const Trial& trial : search.front)
        text += trialText("[[front]]", trial);
    for (const Trial& trial : search.population)
        text += trialText("[[population]]", trial);
    return text;
}

void saveSearch(const std::filesystem::path& file, const Search& search, const Detector& detector) {
    writeFileAtomically(file, formatSearch(search, detector));
}

Search parseSearch(const std::string& text, const std::string& origin, const Detector& detector) {
    const TomlValue root = parseVersionedToml(text, origin, formatVersion);
    if (!root.find("plan"))
        failIn(origin, "this is not the state of a search");
    if (const TomlValue& name = root.at("detector"); name.asText() != printable(detector.name))
        name.fail("the search was begun on the detector ", excerpt(name.text), ", not on ", detector.name);
    Search search{readPlan(root.at("plan"), detector)};
    forEachText(root.at("events"), [&](const std::string& name) { search.eventNames.push_back(name); });
    search.generations = root.at("generations").asInteger(0, maxWord);
    search.start = readTrial(root.at("start"), {});
    search.front = readTrials(root, "front", search.plan);
    search.population = readTrials(root, "population", search.plan);
    return search;
}

Search loadSearch(const std::filesystem::path& file, const Detector& detector) {
    return parseSearch(readText({file}, limits::tomlBytes), file.string(), detector);
}

} // namespace tracklens
