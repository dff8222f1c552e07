#include "engine/io/DetectorRings.h"

#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/text/Toml.h"

#include <numbers>
#include <utility>

namespace tracklens {
namespace {

constexpr double radiansPerDegree = std::numbers::pi / 180;
constexpr std::size_t mostRingModules = 100'000;
/// How far a module's centre may lie outside its layer's envelope, in cm.
constexpr double envelopeSlack = 0.1;

/// A list, or one number for a list of one.
std::vector<double> ringNumbers(const TomlValue& value, double min, double max) {
    if (value.kind != TomlValue::Kind::Array)
        return {value.asNumber(min, max)};
    if (value.children.empty())
        value.fail(value.key, " needs a number");
    std::vector<double> numbers;
    numbers.reserve(value.children.size());
    for (const TomlValue& element : value.children)
        numbers.push_back(element.asNumber(min, max));
    return numbers;
}

std::pair<double, double> ringPair(const TomlValue& value, double min, double max) {
    const std::vector<double> numbers = ringNumbers(value, min, max);
    if (numbers.size() != 2)
        value.fail(value.key, " needs two numbers");
    return {numbers[0], numbers[1]};
}

double ringAngle(const TomlValue& table, std::string_view key, double minDegrees, double maxDegrees) {
    const TomlValue* value = table.find(key);
    return value ? value->asNumber(minDegrees, maxDegrees) * radiansPerDegree : 0;
}

/// All but the ring's place.
ModuleRing readRingShape(const TomlValue& table) {
    table.allowOnly({"layer", "count", "phi", "r", "z", "odd", "tilt", "turn", "size", "pitch", "thickness", "mirror"});
    ModuleRing ring;
    ring.count = table.at("count").asInteger(1, 1000);
    ring.firstPhi = ringAngle(table, "phi", -360, 360);
    if (const TomlValue* odd = table.find("odd"))
        std::tie(ring.oddStepR, ring.oddStepZ) = ringPair(*odd, -100, 100);
    ring.tilt = ringAngle(table, "tilt", 0, 180);
    ring.turn = ringAngle(table, "turn", -90, 90);
    std::tie(ring.width, ring.length) = ringPair(table.at("size"), 0.01, 30);
    std::tie(ring.pitchU, ring.pitchV) = ringPair(table.at("pitch"), 1e-4, 30);
    if (ring.pitchU > ring.width || ring.pitchV > ring.length)
        table.fail("the pitch is larger than the module; both are in cm");
    ring.thickness = table.at("thickness").asNumber(1e-4, 1);
    return ring;
}

bool holdsRing(const Layer& layer, const ModuleRing& ring, double z) {
    const double oddZ = z + (z < 0 ? -ring.oddStepZ : ring.oddStepZ);
    return distanceOutside(layer, ring.r, z) <= envelopeSlack &&
           distanceOutside(layer, ring.r + ring.oddStepR, oddZ) <= envelopeSlack;
}

/// `ring` has no z yet. One that is like the last is a repetition of that.
void appendRing(std::vector<ModuleRing>& rings, const ModuleRing& ring, double z) {
    if (!rings.empty()) {
        std::vector<double> earlier = std::exchange(rings.back().z, {});
        const bool repeatsLast = rings.back() == ring;
        rings.back().z = std::move(earlier);
        if (repeatsLast) {
            rings.back().z.push_back(z);
            return;
        }
    }
    rings.emplace_back(ring).z = {z};
}

class RingReader {
public:
    explicit RingReader(std::vector<Layer>& layers) : m_layers(layers) {}

    /// Adds the rings that the table states, or their mirror images.
    void add(const TomlValue& table, bool asMirrorImage) {
        ModuleRing ring = readRingShape(table);
        const std::vector<double> radii = ringNumbers(table.at("r"), 0, limits::lengthCm);
        const std::vector<double> places = ringNumbers(table.at("z"), -limits::lengthCm, limits::lengthCm);
        if (radii.size() > places.size())
            table.fail("r has more numbers than z");
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (asMirrorImage && places[i] == 0)
                continue;
            m_modules += ring.count;
            if (m_modules > mostRingModules)
                table.fail("the rings hold more modules than the limit of ", mostRingModules);
            const double z = asMirrorImage ? -places[i] : places[i];
            ring.r = radii[i % radii.size()];
            Layer& layer = layerOf(table, ring, z);
            if (!table.find("tilt"))
                ring.tilt = layer.kind == LayerKind::Disk ? 90 * radiansPerDegree : 0;
            appendRing(layer.rings, ring, z);
        }
    }

private:
    Layer& layerOf(const TomlValue& table, const ModuleRing& ring, double z) {
        const TomlValue* named = table.find("layer");
        if (named && std::ranges::count(m_layers, named->asText(), &Layer::name) == 0)
            named->fail("no layer is named ", excerpt(named->text));
        const auto holds = [&](const Layer& layer) {
            return (!named || layer.name == named->text) && holdsRing(layer, ring, z);
        };
        const auto count = std::ranges::count_if(m_layers, holds);
        if (count != 1)
            table.fail("the ring at r = ", ring.r, ", z = ", z,
                       count > 1 ? " lies in several layers; name one with layer = \"NAME\""
                       : named   ? " lies outside the r and z of the layer " + named->text
                                 : " lies within the r and z of no layer");
        return *std::ranges::find_if(m_layers, holds);
    }

    std::vector<Layer>& m_layers;
    std::size_t m_modules = 0;
};

void checkLadders(const TomlValue& rings, const Layer& layer) {
    if (layer.modulesPerLadder == 0 || layer.rings.empty())
        return;
    std::size_t along = 0;
    for (const ModuleRing& ring : layer.rings) {
        along += ring.z.size();
        if (ring.count != layer.rings.front().count)
            rings.fail("the rings of ", layer.name, " differ in count, so they make no ladders for modulesPerLadder");
    }
    if (along != layer.modulesPerLadder)
        rings.fail(layer.name, " has ", along, " rings, but modulesPerLadder = ", layer.modulesPerLadder);
}

std::string ringList(const std::vector<double>& numbers) {
    std::string text;
    for (const double number : numbers)
        text += (text.empty() ? "[" : ", ") + exactText(number);
    return text + "]";
}

std::string degreesText(double radians) {
    return roundedText(radians / radiansPerDegree, 13);
}

} // namespace

void readRings(const TomlValue& rings, std::vector<Layer>& layers) {
    RingReader reader(layers);
    for (const TomlValue& table : rings.asArray())
        reader.add(table, false);
    for (const TomlValue& table : rings.children) {
        if (const TomlValue* mirror = table.find("mirror"); mirror && mirror->asBool())
            reader.add(table, true);
    }
    for (const Layer& layer : layers)
        checkLadders(rings, layer);
}

std::string formatRings(const std::vector<Layer>& layers) {
    std::string text;
    for (const Layer& layer : layers) {
        for (const ModuleRing& ring : layer.rings) {
            text +=
                concat("  { layer = ", tomlString(layer.name), ", count = ", ring.count,
                       ", phi = ", degreesText(ring.firstPhi), ", r = ", exactText(ring.r), ", z = ", ringList(ring.z),
                       ", odd = ", ringList({ring.oddStepR, ring.oddStepZ}), ", tilt = ", degreesText(ring.tilt),
                       ", turn = ", degreesText(ring.turn), ", size = ", ringList({ring.width, ring.length}),
                       ", pitch = ", ringList({ring.pitchU, ring.pitchV}), ", thickness = ", exactText(ring.thickness),
                       " },\n");
        }
    }
    if (text.empty())
        return text;
    return "\n# Where the modules lie; angles are in degrees. Without this list, generic modules fill each layer.\n"
           "rings = [\n" +
           text + "]\n";
}

} // namespace tracklens
