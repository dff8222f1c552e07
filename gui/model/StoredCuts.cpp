// The cuts of a session: parameters, beam spot, field and masks.

#include "engine/config/ParameterAccess.h"
#include "engine/io/FieldFile.h"
#include "engine/io/text/Units.h"
#include "gui/model/JsonValues.h"
#include "gui/model/SessionFile.h"

namespace tracklens::gui {
namespace {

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

/// A session without sources was written when all that differed from the usual value had been given.
Source restoreSource(const QJsonValue& stored, bool isUsual) {
    if (stored.isUndefined())
        return isUsual ? Source::Assumed : Source::Given;
    for (const Source source : {Source::Given, Source::File, Source::Measured, Source::Assumed}) {
        if (stored == toQString(sourceName(source)))
            return source;
    }
    throw Error("the source of a condition must be given, file, measured or assumed");
}

} // namespace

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

QJsonObject storeCuts(const Cuts& cuts) {
    QJsonObject stored = storeConditions(cuts.settings, cuts.masks);
    stored["parameters"] = storeParameters(cuts.settings.parameters);
    stored["fieldSource"] = toQString(sourceName(cuts.fieldSource));
    stored["beamSpotSource"] = toQString(sourceName(cuts.beamSpotSource));
    stored["presetName"] = locatable(cuts.presetName.toStdString());
    stored["preset"] = storeParameters(cuts.preset);
    return stored;
}

Cuts restoreCuts(const QJsonObject& stored, const Detector& detector) {
    Cuts cuts{defaultSettings(detector), stored["presetName"].toString(),
              restoreParameters(stored["preset"].toObject(), detector)};
    cuts.settings.parameters = restoreParameters(stored["parameters"].toObject(), detector);
    restoreConditions(stored, detector, cuts.settings, cuts.masks);
    cuts.fieldSource =
        restoreSource(stored["fieldSource"], cuts.settings.field == Field::alongZ(detector.nominalField));
    cuts.beamSpotSource = restoreSource(stored["beamSpotSource"], cuts.settings.beamSpot == Vector3());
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

} // namespace tracklens::gui
