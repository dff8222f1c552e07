#pragma once

#include "engine/backend/Team.h"
#include "engine/reco/vertices/VertexArrays.h"

namespace tracklens {

/// The sums over the tracks of one vertex.
struct VertexFit {
    double z;
    double weight;
    double chi2;
    double count;
    double sumPt2;
};

/// Hands a vertex to the ranking, if it has two tracks.
TL_HOST_DEVICE inline void storeVertex(const VertexWorkspace& w, Index label, const VertexFit& fit) {
    w.vertices.rankOfLabel[label] = noIndex;
    if (fit.count < 2)
        return;
    // A χ² above its expectation widens the error; a lucky small one does not shrink it.
    const double variance = greater(fit.chi2 / (fit.count - 1), 1.0) / fit.weight;
    const Vertex vertex{static_cast<float>(fit.z), static_cast<float>(std::sqrt(variance)),
                        static_cast<float>(fit.chi2), static_cast<float>(fit.sumPt2),
                        static_cast<Index>(fit.count) - 1};
    w.vertices.labelled[label] = vertex;
    // The complement of the bits sorts by descending Σ pT².
    w.fit.unsorted[fetchAdd(w.summary->vertices.found.stored, 1)] = {~bitsAs<std::uint64_t>(fit.sumPt2), label, 0};
}

struct RankVertices {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index rank, const SortItem& item) const {
        w.vertices.ranked[rank] = w.vertices.labelled[item.value];
        w.vertices.rankOfLabel[item.value] = rank;
    }
};

TL_HOST_DEVICE inline Index vertexOf(const VertexArrays& vertices, Index track) {
    const Index position = vertices.positionOf[track];
    const Index label = position == noIndex ? noIndex : vertices.label[position];
    return label == noIndex ? noIndex : vertices.rankOfLabel[label];
}

} // namespace tracklens
