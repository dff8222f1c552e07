#include "engine/conditions/Conditions.h"

#include "engine/conditions/Findings.h"
#include "engine/io/ConditionsFile.h"
#include "engine/io/text/Strings.h"

namespace tracklens {

Conditions settleConditions(const Survey& survey, const std::optional<Field>& field,
                            const std::optional<Vector3>& beamSpot) {
    const StatedConditions& stated = survey.provenance.stated;
    Conditions conditions{{Field::alongZ(survey.detector->nominalField)},
                          {},
                          {survey.provenance.cmPerUnit, survey.provenance.unitSource}};
    // Straight tracks can be found in any field but none; a finding says that their momenta mean nothing.
    if (field)
        conditions.field = {*field, Source::Given};
    else if (stated.field && bendsTracks(*stated.field))
        conditions.field = {*stated.field, Source::File};
    else if (const auto implied = stated.fieldFollowsTruth ? fieldToFollow(survey, conditions) : std::nullopt)
        conditions.field = {Field::alongZ(*implied), Source::Measured};

    if (beamSpot)
        conditions.beamSpot = {*beamSpot, Source::Given};
    else if (stated.beamSpot)
        conditions.beamSpot = {*stated.beamSpot, Source::File};
    else if (survey.beam && survey.beam->differsFrom({}))
        conditions.beamSpot = {toMicrons({survey.beam->position.x, survey.beam->position.y, 0}), Source::Measured};
    return conditions;
}

std::vector<std::string> notesOn(const Conditions& conditions, const Survey& survey) {
    std::vector<std::string> notes;
    const auto& [beamSpot, source] = conditions.beamSpot;
    if (source == Source::Measured && survey.beam)
        notes.push_back(concat("The beam spot was measured at ", pointText(beamSpot), ", to ",
                               std::lround(1e4 * std::max(survey.beam->error.x, survey.beam->error.y)), " µm from ",
                               survey.beam->tracks, " tracks, and is used; --beam-spot sets another"));
    if (source == Source::Assumed && !survey.beam)
        notes.push_back(concat(
            "The beam spot could not be measured, which takes ", leastBeamTracks,
            " tracks that meet from different sides; it is assumed at the origin, and --beam-spot sets another"));
    if (source == Source::File && beamSpot != Vector3{})
        notes.push_back(concat("The beam spot is ", pointText(beamSpot), ", from ", survey.provenance.statedIn()));
    if (conditions.field.source == Source::File &&
        conditions.field.value != Field::alongZ(survey.detector->nominalField))
        notes.push_back(
            concat("The field is ", fieldText(conditions.field.value), ", from ", survey.provenance.statedIn()));
    if (conditions.field.source == Source::Measured)
        notes.push_back(concat("The field is ", fieldText(conditions.field.value), ", by the bending of ",
                               survey.bendings.size(), " true particles; --field sets another"));
    if (const double tesla = conditions.field.value.constant.z, nominal = survey.detector->nominalField;
        conditions.field.source == Source::Measured && survey.provenance.detectorIsDerived &&
        std::fabs(tesla) > 1.1 * nominal)
        notes.push_back(concat("The derived detector's windows are those of ", nominal,
                               " T, and so lose soft tracks; "
                               "--field ",
                               tesla, " derives wider ones"));
    if (conditions.field.source == Source::Assumed && survey.provenance.stated.fieldFollowsTruth &&
        !fieldFromTruth(survey))
        notes.push_back(concat("The truth does not tell the field; ", fieldText(conditions.field.value),
                               " is assumed, and --field sets another"));
    return notes;
}

Vector3 toMicrons(const Vector3& cm) {
    const auto round = [](float value) {
        return static_cast<float>(static_cast<double>(std::lround(1e4 * value)) / 1e4);
    };
    return {round(cm.x), round(cm.y), round(cm.z)};
}

std::string fieldText(const Field& field) {
    const Vector3& b = field.constant;
    if (field.map)
        return "the map " + field.map->source;
    return b.x == 0 && b.y == 0 ? concat(b.z, " T") : concat('(', b.x, ", ", b.y, ", ", b.z, ") T");
}

std::string pointText(const Vector3& cm) {
    const Vector3 point = toMicrons(cm);
    return concat('(', point.x, ", ", point.y, ", ", point.z, ") cm");
}

} // namespace tracklens
