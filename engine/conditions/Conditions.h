#pragma once

#include "engine/conditions/Survey.h"
#include "engine/model/Field.h"

namespace tracklens {

template <class Value>
struct Condition {
    Value value = {};
    Source source = Source::Assumed;

    bool operator==(const Condition&) const = default;
};

/// What the hits of a sample are taken to mean.
struct Conditions {
    Condition<Field> field;
    Condition<Vector3> beamSpot; ///< cm
    Condition<double> cmPerUnit;

    bool operator==(const Conditions&) const = default;
};

/// What is given wins over conditions.toml, and that over the measurement. The measured x and y are taken only if
/// they are off the axis, and the truth's field only if the files ask for it (see fieldToFollow). What is
/// left is assumed: the detector's nominal field, and the origin.
Conditions settleConditions(const Survey& survey, const std::optional<Field>& field,
                            const std::optional<Vector3>& beamSpot);

/// What the user should know of how they were settled: a measured beam spot, one that could not be measured, and
/// values from conditions.toml that are not the usual ones.
std::vector<std::string> notesOn(const Conditions& conditions, const Survey& survey);

/// Rounded, so that the printed value, given as an option, repeats the result.
Vector3 toMicrons(const Vector3& cm);

/// Such as "3.8 T", "(0.1, 0, 2) T" or "the map cms.txt".
std::string fieldText(const Field& field);
/// Such as "(0.105, 0.169, 0) cm".
std::string pointText(const Vector3& cm);

} // namespace tracklens
