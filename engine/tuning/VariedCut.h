#pragma once

#include "engine/config/ParameterTable.h"

#include <string>

namespace tracklens {

/// One number that a scan or the tuner chooses: a scalar parameter, or some elements of a list that move together.
struct VariedCut {
    const ParameterSpec* spec = nullptr;
    std::vector<Index> elements; ///< {0} for a scalar
    ParameterRange range;

    /// "z0Cut", "phiCuts[3]" or "phiCuts[1,2]".
    std::string name() const;
    /// With its range, as parseVariedCuts() reads it.
    std::string text() const;
    std::string formatted(double value) const;

    /// The value at `position`, from 0 to 1, along the range: whole if it must be, else rounded to about four digits.
    double valueAt(double position) const;
    double positionOf(double value) const;
    /// That of its first element; NaN if the list is shorter, as chi2Coeff may be.
    double valueIn(const Parameters& parameters) const;
    bool isDiscrete() const { return spec->type != ParameterType::Real; }

    bool operator==(const VariedCut& other) const { return text() == other.text(); }
};

/// False for the errors of seeds, which no scan or search need vary.
inline bool affectsTracks(const ParameterSpec& spec) {
    return !spec.key.starts_with("seed.");
}

/// Whether a list of the cuts to scan or tune should offer it. Training, not a search, makes a selector.
inline bool isOfferedForTuning(const ParameterSpec& spec) {
    return affectsTracks(spec) && spec.shape != ParameterShape::Learned && spec.key != "useSelector";
}

/// A cut whose range reaches well beyond both its value in `start` and its default.
VariedCut variedCut(const ParameterSpec& spec, std::vector<Index> elements, const Parameters& start,
                    const Detector& detector);

/// Reads NAME or NAME=MIN:MAX[:log|:linear]. NAME is KEY (each element of a list on its own), KEY[3], KEY[1,2] or
/// KEY[*] (one value for those elements), or a stage such as "quality" (its cuts that are single numbers). Throws
/// Error.
std::vector<VariedCut> parseVariedCuts(std::string_view text, const Parameters& start, const Detector& detector);

/// The text that parseVariedCuts() reads, from its parts.
std::string variedCutText(std::string_view name, std::string_view min, std::string_view max, bool logarithmic);

/// Throws Error if there is no cut, a range is empty or beyond the parameter's, or a number is varied twice.
void validate(std::span<const VariedCut> cuts);

/// `start` with one value for each cut.
Parameters withValues(Parameters start, std::span<const VariedCut> cuts, std::span<const double> values);

} // namespace tracklens
