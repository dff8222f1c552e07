#pragma once

#include "engine/config/ParameterTable.h"
#include "engine/reco/Inspection.h"

#include <optional>

namespace tracklens {

/// A new value for a parameter, or for one element of a list.
struct Change {
    const ParameterSpec* spec = nullptr;
    Index element = noIndex;
    double from = 0;
    double to = 0;

    /// "z0Cut" or "phiCuts[3]", and the new value, as --set takes them.
    std::string key() const;
    std::string valueText() const;
    /// Such as "z0Cut 12 → 12.4 cm".
    std::string text() const;
    /// From 0 for no change to 1 for a flag.
    double size() const;

    bool operator==(const Change&) const = default;
};

Change changeOf(const Parameters& parameters, std::string_view key, double to, Index element = noIndex);
Parameters withChanges(Parameters parameters, std::span<const Change> changes);

/// Element by element. A list that changed its length gives one change for each element of the longer.
std::vector<Change> changesBetween(const Parameters& before, const Parameters& after);

/// The least change, to a round number, under which a failed check passes. Past the parameter's range it turns off
/// the flag that applies the cut; nothing if there is none.
std::optional<Change> loosened(const Parameters& parameters, const CutCheck& check);

/// The least change, to a round number, under which a passed check fails; nothing if that is out of range.
std::optional<Change> tightened(const Parameters& parameters, const CutCheck& check);

/// "z0Cut" or "phiCuts[3]".
std::string keyOf(std::string_view key, Index element);

/// Value against limit, such as "12.4 > 12 cm", with as many digits as tell them apart.
std::string comparisonText(const CutCheck& check);

/// The distance of the value from its limit, as a share of the larger of the two.
double marginOf(const CutCheck& check);

} // namespace tracklens
