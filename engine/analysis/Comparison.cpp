#include "engine/analysis/Comparison.h"

#include "engine/analysis/NearestPairs.h"

#include <algorithm>

namespace tracklens {
namespace {

struct SortedTrack {
    std::vector<Index> hits;
    Index track;

    bool operator<(const SortedTrack& other) const { return std::ranges::lexicographical_compare(hits, other.hits); }
};

std::vector<SortedTrack> sortedTracks(const Result& result, Quality minQuality) {
    std::vector<SortedTrack> tracks;
    for (Index track = 0; track < result.tracks.size(); ++track) {
        if (result.tracks[track].quality < minQuality)
            continue;
        const std::span<const Index> hits = result.hitsOf(result.tracks[track]);
        std::ranges::sort(tracks.emplace_back(SortedTrack{{hits.begin(), hits.end()}, track}).hits);
    }
    std::sort(tracks.begin(), tracks.end());
    return tracks;
}

std::vector<Index> onlyInFirst(const std::vector<SortedTrack>& first, const std::vector<SortedTrack>& second) {
    std::vector<Index> only;
    for (const SortedTrack& track : first) {
        if (!std::binary_search(second.begin(), second.end(), track))
            only.push_back(track.track);
    }
    std::ranges::sort(only);
    return only;
}

} // namespace

TrackDifference compareTracks(const Result& baseline, const Result& current, Quality minQuality) {
    const std::vector<SortedTrack> before = sortedTracks(baseline, minQuality);
    const std::vector<SortedTrack> after = sortedTracks(current, minQuality);
    return {onlyInFirst(after, before), onlyInFirst(before, after)};
}

std::vector<VertexMove> compareVertices(const Result& baseline, const Result& current, double window) {
    const std::vector<Index> successors = pairNearestInZ(baseline.vertices, current.vertices, window);
    std::vector<VertexMove> moves;
    for (Index before = 0; before < successors.size(); ++before) {
        if (successors[before] != before)
            moves.push_back({before, successors[before]});
    }
    for (Index after = 0; after < current.vertices.size(); ++after) {
        if (std::ranges::count(successors, after) == 0)
            moves.push_back({noIndex, after});
    }
    std::ranges::stable_sort(moves, {}, [](const VertexMove& move) { return std::min(move.before, move.after); });
    return moves;
}

ParticleDifference compareParticles(const PreparedTruth& truth, const Matching& baseline, const Matching& current) {
    ParticleDifference difference;
    for (const Index particle : truth.selected()) {
        const bool before = baseline.trackOfParticle[particle] != noIndex;
        const bool after = current.trackOfParticle[particle] != noIndex;
        if (before != after)
            (after ? difference.gained : difference.lost).push_back(particle);
    }
    return difference;
}

} // namespace tracklens
