#pragma once

#include "engine/analysis/PreparedTruth.h"

namespace tracklens {

/// Between two results of one event. A track is its hits, so one that gains a hit is lost and gained.
struct TrackDifference {
    std::vector<Index> gained; ///< into the current result's tracks
    std::vector<Index> lost;   ///< into the baseline's tracks
};

TrackDifference compareTracks(const Result& baseline, const Result& current, Quality minQuality);

/// A vertex whose rank changed. One of the two is noIndex for a vertex that appeared or vanished.
struct VertexMove {
    Index before = noIndex;
    Index after = noIndex;

    bool operator==(const VertexMove&) const = default;
};

/// Vertices within `window` cm of each other are one, the nearest first. In the order of the better of the two ranks.
std::vector<VertexMove> compareVertices(const Result& baseline, const Result& current, double window);

struct ParticleDifference {
    std::vector<Index> gained; ///< selected particles that only the current result finds
    std::vector<Index> lost;
};

ParticleDifference compareParticles(const PreparedTruth& truth, const Matching& baseline, const Matching& current);

} // namespace tracklens
