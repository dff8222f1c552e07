#include "render/Shapes.h"
#include "render/export/SceneFiles.h"

#include <nlohmann/json.hpp>
#include <vtkBase64Utilities.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace tracklens {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// The arrays of a glTF file, each in a buffer of its own.
class GltfArrays {
public:
    explicit GltfArrays(Json& gltf) : m_gltf(gltf) {}

    std::size_t add(const std::vector<float>& values, std::size_t components) {
        constexpr int floatType = 5126;
        constexpr int arrayBuffer = 34962;
        const std::size_t bytes = values.size() * sizeof(float);
        std::string encoded((bytes + 2) / 3 * 4, '=');
        vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(values.data()), bytes,
                                   reinterpret_cast<unsigned char*>(encoded.data()));
        std::vector<float> least(components, INFINITY);
        std::vector<float> most(components, -INFINITY);
        for (std::size_t i = 0; i < values.size(); ++i) {
            least[i % components] = std::min(least[i % components], values[i]);
            most[i % components] = std::max(most[i % components], values[i]);
        }
        const std::size_t index = m_gltf["buffers"].size();
        m_gltf["buffers"].push_back(
            {{"byteLength", bytes}, {"uri", "data:application/octet-stream;base64," + encoded}});
        m_gltf["bufferViews"].push_back({{"buffer", index}, {"byteLength", bytes}, {"target", arrayBuffer}});
        m_gltf["accessors"].push_back({{"bufferView", index},
                                       {"componentType", floatType},
                                       {"count", values.size() / components},
                                       {"type", "VEC" + std::to_string(components)},
                                       {"min", least},
                                       {"max", most}});
        return index;
    }

private:
    Json& m_gltf;
};

/// glTF's vertex colours are linear, and ours sRGB.
float linear(std::uint8_t channel) {
    const float value = static_cast<float>(channel) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

std::string hexColour(const std::string& prefix, Rgba colour) {
    std::array<char, 7> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size(), 0x1000000 | colour.hex(), 16);
    return prefix + std::string(digits.begin() + 1, digits.end());
}

/// Rounded to a tenth of a micrometre, which keeps the text short.
double millimetres(double cm) {
    return std::round(cm * 1e5) / 1e4;
}

Json inMillimetres(const Vector3& point) {
    return Json::array({millimetres(point.x), millimetres(point.y), millimetres(point.z)});
}

Json phoenixTrack(const Snapshot& snapshot, Index index, Rgba colour) {
    const Track& track = snapshot.result->tracks[index];
    std::vector<Vector3> path = trackPath(snapshot, index, 0.02);
    // With fewer than three points Phoenix would extrapolate the track itself, in a field of 2 T.
    if (path.size() == 2)
        path.insert(path.begin() + 1, midpointOf(path[0], path[1]));
    Json json{{"color", hexColour("0x", colour)}, {"quality", qualityName(track.quality)}};
    for (const Vector3& point : path)
        json["pos"].push_back(inMillimetres(point));
    if (track.fit.valid()) {
        const Helix& helix = track.fit.helix;
        const int dof = 2 * static_cast<int>(track.fit.hitCount) - 5;
        json.update({{"pT", 1000.0 * helix.pt()},
                     {"mom", 1000.0 * helix.pt() * std::hypot(1.0, helix.cotTheta)},
                     {"eta", helix.eta()},
                     {"phi", helix.phi},
                     {"d0", millimetres(-helix.tip)},
                     {"z0", millimetres(helix.zip)},
                     {"chi2", double{track.fit.chi2} * dof},
                     {"dof", dof},
                     {"charge", helix.charge()}});
    }
    return json;
}

/// The last run of digits in a name such as "event000000201".
std::uint64_t eventNumber(const std::string& name) {
    const std::size_t last = name.find_last_of("0123456789");
    std::uint64_t number = 0;
    if (last != std::string::npos)
        std::from_chars(name.data() + (name.find_last_not_of("0123456789", last) + 1), name.data() + last + 1, number);
    return number;
}

} // namespace

std::string formatGltf(const Scene& scene) {
    Json gltf = Json::parse(R"({
        "asset": {"version": "2.0", "generator": "TrackLens"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "materials": [{"alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
                       "pbrMetallicRoughness": {"metallicFactor": 0}}],
        "scene": 0,
        "scenes": [{"name": "event"}]})");
    GltfArrays arrays(gltf);
    for (const auto& collection : scene.collections) {
        if (!(collection->views & bit(ViewKind::Space)))
            continue;
        std::vector<float> positions;
        std::vector<float> colours;
        for (std::size_t i = 0; i < collection->corners.size(); ++i) {
            const Vector3& corner = collection->corners[i];
            const Rgba colour = collection->colours[i / collection->cornersEach()];
            positions.insert(positions.end(), {corner.x / 100, corner.y / 100, corner.z / 100});
            colours.insert(colours.end(), {linear(colour.red), linear(colour.green), linear(colour.blue),
                                           static_cast<float>(colour.alpha) / 255});
        }
        const int mode = collection->shape == Shape::Points ? 0 : collection->shape == Shape::Lines ? 1 : 4;
        Json primitive{{"mode", mode}, {"material", 0}};
        primitive["attributes"]["POSITION"] = arrays.add(positions, 3);
        primitive["attributes"]["COLOR_0"] = arrays.add(colours, 4);
        const std::size_t index = gltf["meshes"].size();
        gltf["meshes"].push_back({{"name", collection->name}, {"primitives", Json::array({primitive})}});
        gltf["nodes"].push_back({{"name", collection->name}, {"mesh", index}});
        gltf["scenes"][0]["nodes"].push_back(index);
    }
    return dump(gltf);
}

std::string formatPhoenix(const Scene& scene, const Snapshot& snapshot) {
    const std::string trackCollection = "PixelTracks";
    std::map<ObjectRef, Rgba> drawn;
    for (const auto& collection : scene.collections) {
        for (std::size_t i = 0; (collection->views & bit(ViewKind::Space)) && i < collection->count(); ++i)
            drawn[collection->objects[i]] = collection->colours[i];
    }
    // Phoenix gives all hits of a collection the colour of its first.
    const Collection* usedHits = scene.find("used hits");
    Json event{{"event number", eventNumber(snapshot.event->name)}, {"run number", 0}};
    std::vector<std::vector<std::size_t>> tracksOfVertex(snapshot.result->vertices.size());
    for (const auto& [object, colour] : drawn) { // tracks come before vertices
        if (object.kind == ObjectKind::Hit) {
            event["Hits"]["DetectorHits"].push_back(
                {{"type", "Point"},
                 {"pos", inMillimetres(snapshot.hitPosition(object.index))},
                 {"color", hexColour("#", usedHits ? usedHits->colours[0] : colour)}});
        } else if (object.kind == ObjectKind::Cell) {
            Json ends = Json::array();
            for (const Vector3& end : outlineOf(snapshot, object))
                ends.insert(ends.end(), {millimetres(end.x), millimetres(end.y), millimetres(end.z)});
            event["Hits"]["Cells"].push_back({{"type", "Line"}, {"pos", ends}, {"color", hexColour("#", colour)}});
        } else if (object.kind == ObjectKind::Track) {
            Json& tracks = event["Tracks"][trackCollection];
            if (const Index vertex = snapshot.result->tracks[object.index].vertex; vertex != noIndex)
                tracksOfVertex[vertex].push_back(tracks.size());
            tracks.push_back(phoenixTrack(snapshot, object.index, colour));
        } else if (object.kind == ObjectKind::Vertex) {
            const Vector3 position = outlineOf(snapshot, object).front();
            event["Vertices"]["PixelVertices"].push_back({{"x", millimetres(position.x)},
                                                          {"y", millimetres(position.y)},
                                                          {"z", millimetres(position.z)},
                                                          {"color", hexColour("#", colour)},
                                                          {"linkedTracks", tracksOfVertex[object.index]},
                                                          {"linkedTrackCollection", trackCollection}});
        }
    }
    Json file;
    file[snapshot.event->name] = std::move(event);
    return dump(file);
}

} // namespace tracklens
