#pragma once

#include "engine/model/Vertex.h"
#include "engine/reco/quality/QualityArrays.h"

namespace tracklens {

/// A candidate for a vertex, in the peak search.
struct alignas(16) VertexPeak {
    float z;
    float keptZ;  ///< before the peak that is on trial was added
    Index seed;   ///< the position of the track that it started from
    Index vertex; ///< the peak of its cluster that it has joined, or itself
};

/// What the inner loops of the peak search read of a track, in one load.
struct alignas(16) PeakTrack {
    float z;
    float weight;
    Index root;
    float cost; ///< under the peaks that were kept

    TL_HOST_DEVICE float chi2(float at) const { return square(z - at) * weight; }
};

/// A candidate for a vertex, in the mixture.
struct alignas(16) VertexCandidate {
    float z;
    float tracks; ///< the expected number
    Index first;  ///< the positions of the tracks that it is fitted to
    Index end;
};

/// What one round finds out about a candidate. The gains are of the log-likelihood, less its price; see vertex.minGain.
struct CandidateTrial {
    float z;
    float tracks;
    float weight;       ///< of that z
    float gainOverNone; ///< against the mixture without it
    float gainOverOne;  ///< of it and the next candidate, against one in their place
};

struct VertexArrays {
    static constexpr Stage stage = Stage::Vertices;

    // The tracks that are used for vertices, by their position in z.
    float* z;
    float* variance;
    float* weight;
    float* pt2;
    float* worth;
    PeakTrack* peakTracks;
    Index* peak;
    VertexPeak* peaks; ///< each cluster takes a run of them
    float* density;
    Index* parent;
    Index* root;
    Index* reachBelow; ///< the first position of a root's cluster, and then of a seed's vertex
    Index* reachAbove; ///< the complement of its last
    Index* label;      ///< of its vertex, below twice the number of tracks; or noIndex

    // By track.
    Index* positionOf;    ///< or noIndex
    bool* missesVertices; ///< set only under tripletsNeedVertex, for highPurity triplets

    Vertex* labelled;
    Index* rankOfLabel;
    Vertex* ranked;

    // Set only under useMixture, in which a label is the index of a candidate, and `density` is in tracks per cm.
    float* steepness;                ///< by position; see MixtureModel.h
    float* height;                   ///< by position
    float* outlierOdds;              ///< by position
    float* probability;              ///< by position: that the track comes from its likeliest vertex
    VertexCandidate* evenCandidates; ///< in order of z; the rounds take turns
    VertexCandidate* oddCandidates;
    CandidateTrial* trials;

    Index* clusters; ///< their roots, in any order
    float* gain;     ///< by position: of a peak that starts there, where one is tried

    TL_HOST_DEVICE VertexCandidate* candidatesBefore(Index round) const {
        return round % 2 == 0 ? evenCandidates : oddCandidates;
    }

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, z, variance, weight, pt2, worth, peakTracks, peak, peaks);
        visit(Per::Track, 1, density, parent, root, reachBelow, reachAbove, label, positionOf, missesVertices, ranked);
        visit(Per::Track, 2, labelled, rankOfLabel);
        visit(Per::Track, 1, steepness, height, outlierOdds, probability, evenCandidates, oddCandidates, trials);
        visit(Per::Track, 1, clusters, gain);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const { clearing.reset(&Summary::vertices); }

    bool operator==(const VertexArrays&) const = default;
};

struct VertexWorkspace : QualityWorkspace {
    VertexArrays vertices{};

    bool operator==(const VertexWorkspace&) const = default;
};

} // namespace tracklens
