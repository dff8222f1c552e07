#pragma once

#include "engine/config/PairsInUse.h"
#include "engine/config/ParameterTable.h"
#include "engine/io/cmssw/CmsswFile.h"

/// How the parameters of TrackLens stand in CMSSW. Export and import both go by this.
namespace tracklens::cmssw {

/// Begins a comment that holds KEY=VALUE.
inline constexpr std::string_view commentMark = "tracklens:";
/// A limit in cm that cuts nothing.
inline constexpr double wideOpen = 10000;
/// Stands for a limit of 0 where 0 has another meaning.
inline constexpr double nearlyZero = 1e-6;

enum class Section : std::uint8_t { Tracks, QualityCuts, Geometry, Vertices };

/// One parameter of a CMSSW module.
struct Entry {
    Section section = Section::Tracks;
    std::string name;
    std::string_view type; ///< such as "vdouble"
    ParameterValue value;  ///< in Geometry, over all the detector's pairs or layers, in use or not
    /// The parameter that has this very value, if any.
    const ParameterSpec* same = nullptr;
    ParameterShape shape = ParameterShape::Scalar;
};

/// Our defaults, with those of the flat Phase-1 producer where they differ.
Parameters defaults(const Detector& detector);

/// In the order of the file, without the layer graph.
std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswRelease release);
inline std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    return entriesOf(parameters, detector, releaseOf(style));
}

/// Whether the entries make CMSSW obey this parameter, though none is the same as it.
bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector, CmsswRelease release);
inline bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
                      CmsswStyle style) {
    return isImplied(spec, parameters, detector, releaseOf(style));
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);

using tracklens::inUse;

/// There CMSSW's minInner and maxInner are in r, and our windows are in z.
bool startsOnDisk(const Detector& detector, Index pair);

/// The scalar that an element of ptCuts, caThetaCuts or caDCACuts replaces unless it is 0; null for another list.
const ParameterSpec* generalCut(std::string_view listKey, const Detector& detector, Index element);

/// By key or alias; null if there is none.
const ParameterSpec* parameterNamed(std::string_view key);

} // namespace tracklens::cmssw
