#include "engine/io/DetectorFile.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/BundledFiles.h"
#include "engine/io/DetectorRings.h"
#include "engine/io/InputFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/text/Toml.h"

#include <algorithm>
#include <limits>

namespace tracklens {
namespace {

constexpr int detectorFormatVersion = 1;

/// In the order of the enumerations.
const std::vector<std::string> kindNames{"barrel", "disk"};
const std::vector<std::string> useNames{"always", "triplets", "jumping", "never"};

/// The windows that a pair may leave out.
constexpr std::array<std::pair<std::string_view, Interval LayerPair::*>, 3> optionalWindows{
    {{"innerR", &LayerPair::innerR}, {"outerWindow", &LayerPair::outerWindow}, {"stepZ", &LayerPair::stepZ}}};

template <class Enum>
Enum readChoice(const TomlValue& value, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, value.asText());
    if (found == names.end())
        value.fail(value.key, " = ", excerpt(value.text), " is not one of ", joined(names));
    return static_cast<Enum>(found - names.begin());
}

double optionalNumber(const TomlValue& table, std::string_view key, double max) {
    const TomlValue* value = table.find(key);
    return value ? value->asNumber(0, max) : 0;
}

std::pair<double, double> readTwo(const TomlValue& value, double min, double max) {
    if (value.asArray().size() != 2)
        value.fail(value.key, " needs two numbers");
    return {value.children[0].asNumber(min, max), value.children[1].asNumber(min, max)};
}

std::pair<double, double> readInterval(const TomlValue& value, double min, double max) {
    const auto interval = readTwo(value, min, max);
    if (interval.first > interval.second)
        value.fail(value.key, " must give its lower end first");
    return interval;
}

Layer readLayer(const TomlValue& table) {
    table.allowOnly(
        {"name", "kind", "volume", "layer", "r", "z", "sigma", "radiationLengths", "modulesPerLadder", "clusterSizes"});
    using Signed = std::numeric_limits<std::int32_t>;
    Layer layer;
    layer.name = table.at("name").asText();
    layer.kind = readChoice<LayerKind>(table.at("kind"), kindNames);
    if (const TomlValue* volume = table.find("volume"))
        layer.volumeId = volume->asInteger(0, noIndex - 1);
    layer.layerId = table.at("layer").asInteger(Signed::min(), Signed::max());
    std::tie(layer.minR, layer.maxR) = readInterval(table.at("r"), 0, 2 * limits::lengthCm);
    std::tie(layer.minZ, layer.maxZ) = readInterval(table.at("z"), -2 * limits::lengthCm, 2 * limits::lengthCm);
    std::tie(layer.sigmaU, layer.sigmaV) = readTwo(table.at("sigma"), 0, 100);
    layer.radiationLengths = optionalNumber(table, "radiationLengths", 10);
    if (const TomlValue* modules = table.find("modulesPerLadder"))
        layer.modulesPerLadder = modules->asInteger(0, 10'000);
    if (const TomlValue* sizes = table.find("clusterSizes"))
        layer.hasClusterSizes = sizes->asBool();
    return layer;
}

LayerPair readPair(const TomlValue& table, const std::vector<Layer>& layers) {
    table.allowOnly({"inner", "outer", "built", "starts", "phiCut", "z", "maxR", "innerR", "outerWindow", "stepZ"});
    const auto layerAt = [&](std::string_view key) -> Index {
        const TomlValue& name = table.at(key);
        const auto found = std::ranges::find(layers, name.asText(), &Layer::name);
        if (found == layers.end())
            name.fail("no layer is named ", excerpt(name.text));
        return found - layers.begin();
    };
    const auto range = [](std::string_view key) { return findParameter(key).range; };
    LayerPair pair;
    pair.inner = layerAt("inner");
    pair.outer = layerAt("outer");
    pair.built = readChoice<PairUse>(table.at("built"), useNames);
    pair.starts = readChoice<PairUse>(table.at("starts"), useNames);
    pair.phiCut = static_cast<double>(table.at("phiCut").asInteger(0, std::lround(range("phiCuts").max)));
    std::tie(pair.minZ, pair.maxZ) = readInterval(table.at("z"), range("minZ").min, range("maxZ").max);
    pair.maxR = table.at("maxR").asNumber(0, range("maxR").max);
    for (const auto& [key, member] : optionalWindows) {
        Interval& window = pair.*member;
        if (const TomlValue* given = table.find(key))
            std::tie(window.min, window.max) = readInterval(*given, window.min, window.max);
    }
    return pair;
}

void readLayersAndPairs(const TomlValue& root, Detector& detector) {
    const TomlValue& layers = root.at("layers");
    if (layers.asArray().empty() || layers.children.size() > maxLayers)
        layers.fail("a detector has from 1 to ", maxLayers, " layers, not ", layers.children.size());
    for (const TomlValue& table : layers.children) {
        const Layer layer = readLayer(table);
        if (std::ranges::count(detector.layers, layer.name, &Layer::name) > 0)
            table.fail("two layers are named ", excerpt(layer.name));
        detector.layers.push_back(layer);
    }
    const TomlValue& pairs = root.at("pairs");
    if (pairs.asArray().size() > limits::layerPairs)
        pairs.fail("there are more layer pairs than the limit of ", limits::layerPairs);
    for (const TomlValue& table : pairs.children) {
        const LayerPair pair = readPair(table, detector.layers);
        if (std::ranges::any_of(detector.pairs, [&](const LayerPair& other) { return repeats(pair, other); }))
            table.fail("this layer pair is listed twice, with the same windows");
        detector.pairs.push_back(pair);
    }
    try {
        longestPath(detector);
    } catch (const Error& error) {
        pairs.fail(error.what());
    }
}

std::string two(double first, double second) {
    return concat("[", exactText(first), ", ", exactText(second), "]");
}

std::string formatLayer(const Layer& layer) {
    return concat("  { name = ", tomlString(layer.name), ", kind = \"", kindNames[static_cast<int>(layer.kind)],
                  "\", volume = ", layer.volumeId, ", layer = ", static_cast<std::int32_t>(layer.layerId),
                  ", r = ", two(layer.minR, layer.maxR), ", z = ", two(layer.minZ, layer.maxZ),
                  ", sigma = ", two(layer.sigmaU, layer.sigmaV),
                  ", radiationLengths = ", exactText(layer.radiationLengths),
                  layer.modulesPerLadder > 0 ? concat(", modulesPerLadder = ", layer.modulesPerLadder) : "",
                  layer.hasClusterSizes ? "" : ", clusterSizes = false", " },\n");
}

std::string formatPair(const LayerPair& pair, const std::vector<Layer>& layers) {
    std::string windows;
    for (const auto& [key, member] : optionalWindows) {
        if (pair.*member != LayerPair{}.*member)
            windows += concat(", ", key, " = ", two((pair.*member).min, (pair.*member).max));
    }
    return concat("  { inner = ", tomlString(layers[pair.inner].name),
                  ", outer = ", tomlString(layers[pair.outer].name), ", built = \"",
                  useNames[static_cast<int>(pair.built)], "\", starts = \"", useNames[static_cast<int>(pair.starts)],
                  "\", phiCut = ", exactText(pair.phiCut), ", z = ", two(pair.minZ, pair.maxZ),
                  ", maxR = ", exactText(pair.maxR), windows, " },\n");
}

} // namespace

const std::vector<std::shared_ptr<const Detector>>& bundledDetectors() {
    static const auto detectors = [] {
        std::vector<std::shared_ptr<const Detector>> parsed;
        for (const BundledFile& file : bundledFiles()) {
            if (file.folder == "detectors")
                parsed.push_back(
                    std::make_shared<Detector>(parseDetector(std::string(file.text), std::string(file.name))));
        }
        return parsed;
    }();
    return detectors;
}

std::shared_ptr<const Detector> loadDetector(const std::string& nameOrFile) {
    std::vector<std::string> names;
    for (const std::shared_ptr<const Detector>& detector : bundledDetectors()) {
        if (detector->name == nameOrFile)
            return detector;
        names.push_back(detector->name);
    }
    if (std::error_code ignored; !std::filesystem::exists(nameOrFile, ignored))
        failIn(nameOrFile, "no such file, and no such detector; the bundled ones are ", joined(names));
    return std::make_shared<Detector>(parseDetector(readText({nameOrFile}, limits::tomlBytes), nameOrFile));
}

Detector parseDetector(const std::string& text, const std::string& origin) {
    const TomlValue root = parseVersionedToml(text, origin, detectorFormatVersion);
    root.allowOnly({"version", "name", "title", "defaultPreset", "nominalField", "radiationLengthsPerCm",
                    "beamPipeRadius", "beamPipeRadiationLengths", "layers", "pairs", "rings"});
    Detector detector;
    detector.name = root.at("name").asText();
    detector.title = root.find("title") ? root.at("title").asText() : detector.name;
    if (const TomlValue* preset = root.find("defaultPreset"))
        detector.defaultPreset = preset->asText();
    detector.nominalField = root.at("nominalField").asNumber(-limits::fieldTesla, limits::fieldTesla);
    if (detector.nominalField == 0)
        root.at("nominalField").fail("nominalField must not be 0: momenta are measured by the bending in it");
    detector.radiationLengthsPerCm = root.at("radiationLengthsPerCm").asNumber(0, 10);
    detector.beamPipeRadius = optionalNumber(root, "beamPipeRadius", limits::lengthCm);
    detector.beamPipeRadiationLengths = optionalNumber(root, "beamPipeRadiationLengths", 10);
    readLayersAndPairs(root, detector);
    if (const TomlValue* rings = root.find("rings"))
        readRings(*rings, detector.layers);
    return detector;
}

std::string formatDetector(const Detector& detector) {
    std::string text = concat(
        "# A TrackLens detector, for --detector FILE. Lengths are in cm.\nversion = ", detectorFormatVersion,
        "\nname = ", tomlString(detector.name), "\ntitle = ", tomlString(detector.title),
        "\ndefaultPreset = ", tomlString(detector.defaultPreset), "\nnominalField = ", exactText(detector.nominalField),
        " # T, along +z\nradiationLengthsPerCm = ", exactText(detector.radiationLengthsPerCm),
        "\nbeamPipeRadius = ", exactText(detector.beamPipeRadius),
        "\nbeamPipeRadiationLengths = ", exactText(detector.beamPipeRadiationLengths),
        "\n\n# volume and layer are the ids in the hits file; r and z bound the sensors; sigma is the error of hits "
        "that\n"
        "# bring none, along phi and along z (barrel) or r (disk).\nlayers = [\n");
    for (const Layer& layer : detector.layers)
        text += formatLayer(layer);
    text += "]\n\n# built and starts say when cells are made, and when a track may begin with one: always, triplets,\n"
            "# jumping or never. phiCut is in pi/32768; z bounds the inner hit; maxR bounds the step in radius.\n"
            "pairs = [\n";
    for (const LayerPair& pair : detector.pairs)
        text += formatPair(pair, detector.layers);
    return text + "]\n" + formatRings(detector.layers);
}

void saveDetector(const std::filesystem::path& file, const Detector& detector) {
    writeFileAtomically(file, formatDetector(detector));
}

} // namespace tracklens
