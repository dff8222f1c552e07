#pragma once

#include "engine/reco/vertices/Clustering.h"
#include "engine/reco/vertices/PeakSearch.h"
#include "engine/reco/vertices/VertexPlan.h"

namespace tracklens {

struct FitVertices {
    static constexpr Index teamWidth = 32;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index root) const {
        const VertexParameters& cuts = w.cuts->vertex;
        if (w.vertices.root[root] != root || w.vertices.density[root] < static_cast<float>(cuts.minT))
            return;
        const Cluster cluster(w.vertices, root);
        const auto finish = [&](Index label) {
            const Cluster::Fit fit = cluster.fit(label, w.cuts->vertexCuts.finalFitChi2);
            if (Warp::leads())
                store(label, fit);
        };
        if (cuts.usePeakSearch)
            return PeakSearch(w, cluster).run(finish);
        const Cluster::Fit first = cluster.fit(2 * root, w.cuts->vertexCuts.firstFitChi2);
        const double ndof = first.count - 1;
        AllPass fitsWell;
        visitSplitCut(first.chi2, ndof, w.cuts->vertexCuts, fitsWell);
        const bool isSplit = cuts.doSplitting && ndof >= 4 && !fitsWell.passed && cluster.split(first.z);
        for (Index part = 0; part < (isSplit ? 2U : 1U); ++part)
            finish(2 * root + part);
    }

private:
    TL_HOST_DEVICE void store(Index label, const Cluster::Fit& fit) const {
        w.vertices.rankOfLabel[label] = noIndex;
        if (fit.count < 2)
            return;
        // A χ² above its expectation widens the error; a lucky small one does not shrink it.
        const double variance = greater(fit.chi2 / (fit.count - 1), 1.0) / fit.weight;
        const Vertex vertex{static_cast<float>(fit.z), static_cast<float>(std::sqrt(variance)),
                            static_cast<float>(fit.chi2), static_cast<float>(fit.sumPt2),
                            static_cast<Index>(fit.count) - 1};
        w.vertices.labelled[label] = vertex;
        w.fit.unsorted[fetchAdd(w.summary->vertices.found.stored, 1)] = {~bitsAs<std::uint64_t>(fit.sumPt2), label, 0};
    }
};

struct RankVertices {
    static constexpr Index teamWidth = 32;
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

template <class Backend>
void findVertices(Backend& backend, const VertexWorkspace& w, const VertexPlan& = {}) {
    const Index room = w.tracks.capacity;
    Tally* selected = &w.summary->vertices.tracks;
    Tally* found = &w.summary->vertices.found;
    const Extent positions{&selected->stored, room};
    const Extent oneSegment{nullptr, 1};
    backend.expand(w.allTracks(), {selected, room, room}, SelectBeamTracks{w});
    backend.sort({w.fit.unsorted, positions, &selected->zero, oneSegment}, PlaceBeamTracks{w});
    backend.forEach(positions, MeasureDensity{w});
    backend.forEach(positions, ChooseParent{w});
    backend.forEach(positions, FindRoot{w});
    backend.forEach(positions, FitVertices{w});
    backend.sort({w.fit.unsorted, {&found->stored, room / 2}, &found->zero, oneSegment}, RankVertices{w});
}

} // namespace tracklens
