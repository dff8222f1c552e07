#pragma once

#include "engine/config/PairsInUse.h"
#include "engine/config/ParameterTable.h"
#include "engine/io/cmssw/Producer.h"

#include <array>

/// How the parameters of TrackLens stand in CMSSW. Export and import both go by this.
namespace tracklens::cmssw {

/// Begins a comment that holds KEY=VALUE.
inline constexpr std::string_view commentMark = "tracklens:";
/// A limit in cm that cuts nothing.
inline constexpr double wideOpen = 10000;
/// Stands for a limit of 0 where 0 has another meaning.
inline constexpr double nearlyZero = 1e-6;
/// At this value and above, startMaxInnerR, maxDCurv and floorDCurv cut nothing.
inline constexpr double openPerLayer = 99;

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
    bool isLeftOut = false; ///< of a whole export: it is the producer's default, and only some builds declare it
};

/// Our defaults, with those of the flat Phase-1 producer where they differ.
Parameters defaults(const Detector& detector);

/// In the order of the file, without the layer graph.
std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, const Producer& producer);
inline std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswRelease release) {
    return entriesOf(parameters, detector, Producer::forExport(parameters, detector, release));
}
inline std::vector<Entry> entriesOf(const Parameters& parameters, const Detector& detector, CmsswStyle style) {
    return entriesOf(parameters, detector, releaseOf(style));
}

/// Whether the entries make CMSSW obey this parameter, though none is the same as it.
bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
               const Producer& producer);
inline bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
                      CmsswRelease release) {
    return isImplied(spec, parameters, detector, Producer::forExport(parameters, detector, release));
}
inline bool isImplied(const ParameterSpec& spec, const Parameters& parameters, const Detector& detector,
                      CmsswStyle style) {
    return isImplied(spec, parameters, detector, releaseOf(style));
}

/// The same with pairGraph and startingPairs, and with the lists by pair and by layer cut down to those of the file.
std::vector<Entry> entriesOfFile(const Parameters& parameters, const Detector& detector, const Producer& producer);

/// The largest χ² of tracks of four, five and more hits.
std::array<double, 3> chi2LimitsByLength(const QualityParameters& quality);

/// How many of its compiled pairs a flat Phase-2 producer must build to have all of ours that it can.
std::size_t flatPhase2PairCount(const Parameters& parameters, const Detector& detector, const Producer& producer);
/// Builds the first `count` of those pairs, and no other.
void buildFlatPhase2Pairs(Parameters& parameters, const Detector& detector, const Producer& producer,
                          std::size_t count);

/// Whether the cuts come from the preset cms-heavy-ion, which its selector tells.
bool isForHeavyIons(const Parameters& parameters);

/// useSelector, or a parameter that only the learned score reads.
bool isOfSelector(const ParameterSpec& spec);

/// 0, 1, 2...
std::vector<Index> allOf(std::size_t count);

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);

using tracklens::inUse;

/// There CMSSW's minInner and maxInner are our minInnerR and maxInnerR; elsewhere they are minZ and maxZ.
bool startsOnDisk(const Detector& detector, Index pair);

/// The scalar that an element of ptCuts, caThetaCuts, caDCACuts or fishboneCuts replaces unless it is 0; else null.
const ParameterSpec* generalCut(std::string_view listKey, const Detector& detector, Index element);

/// By key or alias; null if there is none.
const ParameterSpec* parameterNamed(std::string_view key);

} // namespace tracklens::cmssw
