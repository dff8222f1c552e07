#include "engine/analysis/Comparison.h"

#include "engine/analysis/NearestPairs.h"

#include <algorithm>

namespace tracklens {
namespace {

struct ListedTrack {
    std::span<const Index> hits;
    Index track;

    bool operator<(const ListedTrack& other) const { return std::ranges::lexicographical_compare(hits, other.hits); }
};

std::vector<ListedTrack> sortedTracks(const Result& result, Quality minQuality) {
    std::vector<ListedTrack> tracks;
    for (Index track = 0; track < result.tracks.size(); ++track) {
        if (result.tracks[track].quality >= minQuality)
            tracks.push_back({result.hitsOf(result.tracks[track]), track});
    }
    std::sort(tracks.begin(), tracks.end());
    return tracks;
}

std::vector<Index> onlyInFirst(const std::vector<ListedTrack>& first, const std::vector<ListedTrack>& second) {
    std::vector<Index> only;
    for (const ListedTrack& track : first) {
        if (!std::binary_search(second.begin(), second.end(), track))
            only.push_back(track.track);
    }
    std::ranges::sort(only);
    return only;
}

} // namespace

TrackDifference compareTracks(const Result& baseline, const Result& current, Quality minQuality) {
    const std::vector<ListedTrack> before = sortedTracks(baseline, minQuality);
    const std::vector<ListedTrack> after = sortedTracks(current, minQuality);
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
