#pragma once

#include "engine/io/cmssw/Producer.h"

#include <optional>

/// CMSSW's lists of layer pairs, and how they map to a detector's.
namespace tracklens::cmssw {

/// The layers of the Phase-2 inner tracker; those of the outer tracker follow.
inline constexpr Index phase2PixelLayers = 28;

/// Whether it has those layers, in CMSSW's order, alone or with three more.
bool isPhase2Detector(const Detector& detector);

/// A pair as a configuration lists it.
struct ListedPair {
    double inner = 0;
    double outer = 0;
    /// The z of its inner hit, which tells several listings of two layers apart.
    std::optional<Interval> window = {};
};

/// The flat Phase-2 producers have 55 pairs compiled in. Tracks start on the first 33, which are always built.
/// includeFarForwards builds 41, and includeJumpingForwardDoublets all.
inline constexpr std::size_t flatPhase2Starts = 33;
inline constexpr std::size_t flatPhase2FarForwards = 41;

/// The pairs of a Phase-2 producer whose configuration lists none.
std::vector<ListedPair> compiledPhase2Graph(const Producer& producer);

/// For each listed pair, that of the detector, or noIndex. None is given twice.
std::vector<Index> matchPairs(const std::vector<ListedPair>& listed, const Detector& detector);

/// The pairs that an export in the geometry style lists: those that are built, within the producer's layers.
std::vector<Index> exportedPairs(const Parameters& parameters, const Detector& detector, const Producer& producer);

/// Such as "TBPX1 → TFPX3+", or with numbers for layers that the detector lacks.
std::string listedPairName(const ListedPair& pair, const Detector& detector);

} // namespace tracklens::cmssw
