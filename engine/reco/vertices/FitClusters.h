#pragma once

#include "engine/reco/vertices/Clustering.h"
#include "engine/reco/vertices/PeakSearch.h"

namespace tracklens {

TL_HOST_DEVICE inline void finishVertex(const VertexWorkspace& w, const Cluster& cluster, Index label) {
    const Cluster::Fit fit = cluster.fit(label, w.cuts->vertexCuts.finalFitChi2);
    if (Warp::leads())
        storeVertex(w, label, fit);
}

/// Makes one vertex of a cluster, or two.
struct FitVertices {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index number) const {
        const Index root = w.vertices.clusters[number];
        const Cluster cluster(w.vertices, root);
        const Cluster::Fit first = cluster.fit(2 * root, w.cuts->vertexCuts.firstFitChi2);
        const double ndof = first.count - 1;
        AllPass fitsWell;
        visitSplitCut(first.chi2, ndof, w.cuts->vertexCuts, fitsWell);
        const bool isSplit = w.cuts->vertex.doSplitting && ndof >= 4 && !fitsWell.passed && cluster.split(first.z);
        for (Index part = 0; part < (isSplit ? 2U : 1U); ++part)
            finishVertex(w, cluster, 2 * root + part);
    }
};

/// Makes any number of vertices of a cluster.
struct FitPeaks {
    static constexpr Index teamWidth = Crew::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index number) const {
        const Cluster cluster(w.vertices, w.vertices.clusters[number]);
        PeakSearch(w, cluster).run([&](const Cluster& part, Index label) { finishVertex(w, part, label); });
    }
};

template <class Backend>
void clusterAndFit(Backend& backend, const VertexWorkspace& w, Extent positions, bool usePeakSearch) {
    backend.forEach(positions, MeasureDensity{w});
    backend.forEach(positions, ChooseParent{w});
    backend.forEach(positions, FindRoot{w});
    const Extent clusters{&w.summary->vertices.clusters, positions.capacity};
    if (usePeakSearch)
        backend.forEach(clusters, FitPeaks{w});
    else
        backend.forEach(clusters, FitVertices{w});
}

} // namespace tracklens
