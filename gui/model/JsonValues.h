#pragma once

// Plain values to and from the JSON of a session.

#include "engine/model/Error.h"
#include "gui/model/Text.h"
#include "render/Camera.h"
#include "render/SceneOptions.h"
#include "render/Selection.h"

#include <QJsonArray>
#include <QJsonObject>

namespace tracklens::gui {

/// Names each stored member once, for both writing and reading.
void visit(SceneOptions& scene, const auto& field) {
    field("detector", scene.detector.visible);
    field("modules", scene.detector.modules);
    field("cutAway", scene.detector.cutAway);
    field("opacity", scene.detector.opacity, 0, 1);
    field("hiddenDetectorLayers", scene.detector.hiddenLayers);
    field("otherLayers", scene.detector.otherLayers);
    field("layerNames", scene.detector.layerNames);
    field("adaptive", scene.adaptive);
    field("minPt", scene.minPt, 0, 1e4);
    field("leadingInFull", scene.leadingInFull);
    field("filter", scene.filter);
    field("filterTable", scene.filterTable, 0, tableNames.size() - 1);
    field("cellStride", scene.cellStride, 1, 1e6);
    field("hits", scene.hits);
    field("hitStates", scene.hitStates);
    field("hiddenLayers", scene.hiddenLayers);
    field("cells", scene.cells);
    field("cellStates", scene.cellStates);
    field("hiddenPairs", scene.hiddenPairs);
    field("links", scene.links);
    field("ntuplets", scene.ntuplets);
    field("tracks", scene.tracks);
    field("qualities", scene.qualities);
    field("vertices", scene.vertices);
    field("field", scene.field);
    field("axes", scene.axes);
    field("legend", scene.legend);
    field("etaGuides", scene.etaGuides);
    field("isolate", scene.isolate);
    field("automaton", scene.automaton);
    field("region", scene.region.enabled);
    field("minEta", scene.region.minEta, -10, 10);
    field("maxEta", scene.region.maxEta, -10, 10);
    field("minPhi", scene.region.minPhi, -4, 4);
    field("maxPhi", scene.region.maxPhi, -4, 4);
    field("colourMode", scene.colourMode);
    field("fisheye", scene.fisheye, 0, 10);
    field("maxLines", scene.maxLines, 100, 2e6);
}

void visit(Camera& camera, const auto& field) {
    field("target", camera.target);
    field("halfWidth", camera.halfWidth, 1e-6, 1e9);
    field("halfHeight", camera.halfHeight, 1e-6, 1e9);
    field("yaw", camera.yaw);
    field("pitch", camera.pitch);
    field("perspective", camera.perspective);
    field("stretched", camera.stretched);
}

void visit(Anchor& anchor, const auto& field) {
    field("kind", anchor.kind, 0, objectKindNames.size() - 1);
    field("index", anchor.index);
    field("hits", anchor.hits);
    field("z", anchor.z);
    field("quality", anchor.quality, 0, allQualities.size() - 1);
}

template <class Value>
QJsonValue toJson(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
        return value;
    } else if constexpr (std::is_same_v<Value, std::string>) {
        return toQString(value);
    } else if constexpr (std::is_same_v<Value, Vector3>) {
        return QJsonArray{value.x, value.y, value.z};
    } else if constexpr (std::ranges::range<Value>) {
        QJsonArray array;
        for (const auto& element : value)
            array << toJson(element);
        return array;
    } else if constexpr (std::is_class_v<Value>) {
        QJsonObject object;
        Value copy = value;
        visit(copy, [&](const char* key, const auto& member, auto...) { object[key] = toJson(member); });
        return object;
    } else {
        return static_cast<double>(value);
    }
}

/// Leaves `value` as it is where the file has none.
template <class Value>
void fromJson(const QJsonValue& json, const std::string& key, Value& value,
              double least = std::is_unsigned_v<Value> ? 0 : -1e9, double most = noIndex) {
    const auto require = [&](bool holds) {
        if (!holds)
            throw Error("the value of \"" + key + "\" is not valid");
    };
    if (json.isUndefined())
        return;
    if constexpr (std::is_same_v<Value, bool>) {
        require(json.isBool());
        value = json.toBool();
    } else if constexpr (std::is_same_v<Value, std::string>) {
        require(json.isString());
        value = json.toString().toStdString();
    } else if constexpr (std::is_same_v<Value, Vector3>) {
        std::vector<float> numbers;
        fromJson(json, key, numbers);
        require(numbers.size() == 3);
        value = {numbers[0], numbers[1], numbers[2]};
    } else if constexpr (std::ranges::range<Value>) {
        require(json.isArray());
        value.clear();
        for (const auto& element : json.toArray())
            fromJson(element, key, value.emplace_back());
    } else if constexpr (std::is_class_v<Value>) {
        require(json.isObject());
        visit(value,
              [&](const char* name, auto& member, auto... range) { fromJson(json[name], name, member, range...); });
    } else {
        require(json.isDouble() && json.toDouble() >= least && json.toDouble() <= most);
        if constexpr (std::is_integral_v<Value>)
            require(json.toDouble() <= static_cast<double>(std::numeric_limits<Value>::max()));
        value = static_cast<Value>(json.toDouble());
    }
}

/// A bundled name stays as it is; a file gets its full path.
inline QString locatable(const std::string& nameOrFile) {
    std::error_code ignored;
    const bool isFile = std::filesystem::is_regular_file(nameOrFile, ignored);
    return toQString(isFile ? std::filesystem::absolute(nameOrFile).string() : nameOrFile);
}

} // namespace tracklens::gui
