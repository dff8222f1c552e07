#include "engine/cli/SampleJson.h"

#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"

namespace tracklens {

namespace {

double shortest(float number) {
    return parseReal(exactText(number)).value_or(number);
}

} // namespace

Json toJson(const Vector3& vector) {
    return {shortest(vector.x), shortest(vector.y), shortest(vector.z)};
}

Json toJson(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings)
        list.push_back({{"kind", findingKindName(finding.kind)},
                        {"seen", finding.seen},
                        {"certainty", finding.certainty},
                        {"option", finding.mend.empty() ? Json() : Json(finding.mend.text())}});
    return list;
}

Json toJson(const Conditions& conditions) {
    const Field& field = conditions.field.value;
    Json json{
        {"field", {{"tesla", shortest(field.at({}).z)}, {"source", sourceName(conditions.field.source)}}},
        {"beam_spot", {{"cm", toJson(conditions.beamSpot.value)}, {"source", sourceName(conditions.beamSpot.source)}}},
        {"units", {{"cm", conditions.cmPerUnit.value}, {"source", sourceName(conditions.cmPerUnit.source)}}}};
    if (field.map)
        json["field"]["map"] = field.map->source;
    else if (field.constant.x != 0 || field.constant.y != 0)
        json["field"]["vector"] = toJson(field.constant);
    return json;
}

Json reportOf(const Sample& sample) {
    const std::optional<BeamFit>& beam = sample.survey.beam;
    const std::optional<double> field = fieldFromTruth(sample.survey);
    return {{"beam_spot_cm", beam ? toJson(beam->position) : Json()},
            {"beam_spot_error_cm", beam ? toJson(beam->error) : Json()},
            {"field_t", field ? Json(*field) : Json()},
            {"findings", toJson(sample.findings)},
            {"folder", sample.folder.string()},
            {"detector", sample.survey.detector->name},
            {"events", sample.survey.events},
            {"tracks", beam ? beam->tracks : 0},
            {"used", toJson(sample.conditions)}};
}

std::string jsonText(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace tracklens
