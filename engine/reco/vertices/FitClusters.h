#pragma once

#include "engine/reco/vertices/Clustering.h"
#include "engine/reco/vertices/PeakSearch.h"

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
                storeVertex(w, label, fit);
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
};

template <class Backend>
void clusterAndFit(Backend& backend, const VertexWorkspace& w, Extent positions) {
    backend.forEach(positions, MeasureDensity{w});
    backend.forEach(positions, ChooseParent{w});
    backend.forEach(positions, FindRoot{w});
    backend.forEach(positions, FitVertices{w});
}

} // namespace tracklens
