#include "gui/files/SessionFile.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/FieldFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/text/Units.h"
#include "gui/Text.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace tracklens {
namespace {

namespace fs = std::filesystem;

constexpr auto formatName = "tracklens-session";
/// Version 2 adds masks. A session without any is written as version 1, which older programs open.
constexpr int formatVersion = 2;

/// Names each stored member once, for both writing and reading.
void visit(SceneOptions& scene, const auto& field) {
    field("detector", scene.detector.visible);
    field("modules", scene.detector.modules);
    field("cutAway", scene.detector.cutAway);
    field("opacity", scene.detector.opacity, 0, 1);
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
    field("isolate", scene.isolate);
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
        value = static_cast<Value>(json.toDouble());
    }
}

QJsonObject storeParameters(const Parameters& parameters) {
    QJsonObject stored;
    for (const ParameterSpec& spec : parameterTable()) {
        const ParameterValue value = spec.get(parameters);
        stored[toQString(spec.key)] = spec.shape != ParameterShape::Scalar ? toJson(value)
                                      : spec.type == ParameterType::Bool   ? toJson(value[0] != 0)
                                                                           : toJson(value[0]);
    }
    return stored;
}

Parameters restoreParameters(const QJsonObject& stored, const Detector& detector) {
    Parameters parameters = defaultParameters(detector);
    for (auto entry = stored.begin(); entry != stored.end(); ++entry) {
        const std::string key = entry.key().toStdString();
        const QJsonValue json = entry->isBool() ? QJsonValue(entry->toBool() ? 1 : 0) : *entry;
        ParameterValue value;
        fromJson(json.isArray() ? json : QJsonArray{json}, key, value);
        setParameter(parameters, findParameter(key), value);
    }
    validate(parameters, detector);
    return parameters;
}

/// A bundled name stays as it is; a file gets its full path.
QString locatable(const std::string& nameOrFile) {
    std::error_code ignored;
    return toQString(fs::is_regular_file(nameOrFile, ignored) ? fs::absolute(nameOrFile).string() : nameOrFile);
}

QJsonArray stepsOf(const FieldMap& map) {
    return {map.grid.axes[0].step, map.grid.axes[1].step, map.grid.axes[2].step};
}

/// A map need not state its unit of length: this finds the one that gives the grid that was in use.
std::pair<Field, std::string_view> loadFieldMap(const std::string& file, const QJsonArray& steps) {
    std::vector<std::string> notes;
    for (const std::string_view unit : {"", "mm", "cm", "m", "um"}) {
        const Field field = loadField(file, unitSize(unit, Dimension::Length), notes);
        if (field.map && stepsOf(*field.map) == steps)
            return {field, unit};
    }
    throw Error("the field map " + file + " has changed since the session was saved");
}

/// Files that lay in the folder where the session was saved are taken from the one where it is now.
QJsonObject withMovedFiles(QJsonObject json, const QString& before, const fs::path& now) {
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        const QString name = entry->toString();
        if (entry->isObject()) {
            *entry = withMovedFiles(entry->toObject(), before, now);
        } else if (QStringList{"detector", "presetName", "map"}.contains(entry.key()) &&
                   name.startsWith(before + '/')) {
            const fs::path moved = now / toPath(name.mid(before.size() + 1));
            if (std::error_code ignored; fs::exists(moved, ignored))
                *entry = toQString(moved.string());
        }
    }
    return json;
}

Session parseSession(const QJsonObject& json, const fs::path& folder) {
    if (json["format"] != formatName)
        throw Error("this is not a TrackLens session");
    const int version = json["version"].toInt();
    if (version < 1 || version > formatVersion)
        throw Error("this session has version " + std::to_string(version) +
                    ", and this TrackLens reads versions 1 to " + std::to_string(formatVersion) +
                    (version > formatVersion ? "; it needs a newer TrackLens" : ""));
    Session session;
    for (const auto& input : json["inputs"].toArray()) {
        const fs::path beside = folder / toPath(input.toObject()["relative"].toString());
        std::error_code ignored;
        session.inputs.push_back(fs::exists(beside, ignored) ? beside : toPath(input.toObject()["path"].toString()));
    }
    if (session.inputs.empty())
        throw Error("the session names no event");
    fromJson(json["event"], "event", session.eventName);
    fromJson(json["detector"], "detector", session.reading.detector);
    if (json.contains("cmPerUnit"))
        fromJson(json["cmPerUnit"], "cmPerUnit", session.reading.cmPerUnit.emplace(), 1e-9);
    if (json.contains("nominalField"))
        fromJson(json["nominalField"], "nominalField", session.reading.fieldTesla.emplace());
    session.cuts = json["cuts"].toObject();
    fromJson(json["scene"], "scene", session.scene);
    session.shownViews = 0;
    for (std::size_t view = 0; view < allViews.size(); ++view) {
        const QJsonValue stored = json["views"][toQString(viewNames[view])];
        fromJson(stored["camera"], "camera", session.cameras[view]);
        session.shownViews |= stored["shown"].toBool() ? bit(view) : 0;
    }
    fromJson(json["selection"], "selection", session.selection);
    session.layout = json["layout"].toObject();
    return session;
}

} // namespace

void saveSession(const fs::path& file, const Session& session) {
    const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
    QJsonArray inputs;
    for (const fs::path& input : session.inputs) {
        const fs::path relative = input.lexically_relative(folder);
        inputs << QJsonObject{{"path", toQString(input.string())}, {"relative", toQString(relative.string())}};
    }
    QJsonObject views;
    for (std::size_t view = 0; view < allViews.size(); ++view)
        views[toQString(viewNames[view])] =
            QJsonObject{{"shown", (session.shownViews & bit(view)) != 0}, {"camera", toJson(session.cameras[view])}};
    QJsonObject json{{"format", formatName},
                     {"version", session.cuts.contains("masks") ? formatVersion : 1},
                     {"folder", toQString(folder.string())},
                     {"inputs", inputs},
                     {"event", toJson(session.eventName)},
                     {"detector", locatable(session.reading.detector)},
                     {"cuts", session.cuts},
                     {"scene", toJson(session.scene)},
                     {"views", views},
                     {"selection", toJson(session.selection)},
                     {"layout", session.layout}};
    if (session.reading.cmPerUnit)
        json["cmPerUnit"] = *session.reading.cmPerUnit;
    if (session.reading.fieldTesla)
        json["nominalField"] = *session.reading.fieldTesla;
    writeFileAtomically(file, QJsonDocument(json).toJson().toStdString());
}

Session loadSession(const fs::path& file) {
    const QByteArray text = QByteArray::fromStdString(readText({file}));
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    if (problem.error != QJsonParseError::NoError)
        throw Error(file.string() + ":" + std::to_string(text.left(problem.offset).count('\n') + 1) +
                    ": this session is damaged: " + problem.errorString().toStdString());
    try {
        const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
        const QJsonValue before = document["folder"];
        return parseSession(before.isString() ? withMovedFiles(document.object(), before.toString(), folder)
                                              : document.object(),
                            folder);
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
}

QJsonObject storeCuts(const Cuts& cuts) {
    QJsonObject stored = storeConditions(cuts.settings, cuts.masks);
    stored["parameters"] = storeParameters(cuts.settings.parameters);
    stored["presetName"] = locatable(cuts.presetName.toStdString());
    stored["preset"] = storeParameters(cuts.preset);
    return stored;
}

Cuts restoreCuts(const QJsonObject& stored, const Detector& detector) {
    Cuts cuts{defaultSettings(detector), stored["presetName"].toString(),
              restoreParameters(stored["preset"].toObject(), detector)};
    cuts.settings.parameters = restoreParameters(stored["parameters"].toObject(), detector);
    restoreConditions(stored, detector, cuts.settings, cuts.masks);
    return cuts;
}

QJsonObject storeConditions(const Settings& settings, const std::vector<Mask>& masks) {
    const Field& field = settings.field;
    QJsonObject stored{
        {"beamSpot", toJson(settings.beamSpot)},
        {"field", field.map ? QJsonObject{{"map", locatable(field.map->source)}, {"steps", stepsOf(*field.map)}}
                            : toJson(field.constant)}};
    QJsonArray texts;
    for (const Mask& mask : masks)
        texts << toQString(maskText(mask));
    if (!texts.isEmpty())
        stored["masks"] = texts;
    return stored;
}

void restoreConditions(const QJsonObject& stored, const Detector& detector, Settings& settings,
                       std::vector<Mask>& masks) {
    fromJson(stored["beamSpot"], "beamSpot", settings.beamSpot);
    const QJsonValue field = stored["field"];
    if (field.isObject()) {
        const QString file = field["map"].toString();
        const QJsonArray steps = field["steps"].toArray();
        // Maps are compared by identity, so one that is loaded already is kept.
        if (const auto& map = settings.field.map; !map || locatable(map->source) != file || stepsOf(*map) != steps)
            settings.field = loadFieldMap(file.toStdString(), steps).first;
    } else if (!field.isUndefined()) {
        settings.field = {};
        fromJson(field, "field", settings.field.constant);
    }
    std::vector<std::string> texts;
    fromJson(stored["masks"], "masks", texts);
    std::ranges::transform(texts, std::back_inserter(masks), parseMask);
    validate(masks, detector);
}

std::string_view unitOfFieldMap(const FieldMap& map) {
    return loadFieldMap(map.source, stepsOf(map)).second;
}

} // namespace tracklens
