// The rows of the parameter table for the Vertices stage.
#include "engine/config/Declarations.h"

namespace tracklens::declarations {
namespace {

void declareClustering(Declarations& d) {
    const std::size_t first = d.specs.size();
    d.clusterer({"vertex.useDensity", "Cluster by density"}, Clusterer::Density, Clusterer::Dbscan,
                "Cluster tracks around peaks of density.");
    d.clusterer({"vertex.useDBSCAN", "Cluster by DBSCAN"}, Clusterer::Dbscan, Clusterer::Iterative,
                "Cluster tracks by DBSCAN.");
    d.clusterer({"vertex.useIterative", "Cluster by neighbours"}, Clusterer::Iterative, Clusterer::Density,
                "Cluster tracks as connected groups of compatible neighbours.");
    d.number({"vertex.eps", "Neighbours within", {}, mainCut}, TL_AT(vertex.eps), 0.07, "cm", {1e-3, 2, logarithmic},
             "Largest distance in z between neighbouring tracks.");
    d.number({"vertex.chi2max", "Neighbours' χ²"}, TL_AT(vertex.chi2max), 9, "", {0.1, 1000, logarithmic},
             "Largest χ² between the z of neighbouring tracks.");
    d.number({"vertex.minT", "Fewest neighbours"}, TL_AT(vertex.minT), 2, "", {1, 20},
             "Fewest neighbours of a track that starts a vertex.");
    d.number({"vertex.errmax", "Largest error of a seed"}, TL_AT(vertex.errmax), 0.01, "cm", {1e-4, 1, logarithmic},
             "Largest error in z of a track that starts a vertex.");
    d.number({"vertex.maxChi2ForFirstFit", "Outliers, first fit", {"!vertex.usePeakSearch"}},
             TL_AT(vertex.maxChi2ForFirstFit), 50, "", {1, 1e4, logarithmic},
             "The first fit drops a track that is further from its vertex, in χ².");
    d.flag({"vertex.doSplitting", "Split poor vertices", {"!vertex.usePeakSearch"}}, TL_AT(vertex.doSplitting), true,
           "Try to split vertices that fit badly.");
    d.number({"vertex.maxChi2ForSplit", "Split above this χ²", {"vertex.doSplitting", "!vertex.usePeakSearch"}},
             TL_AT(vertex.maxChi2ForSplit), 9, "", {0.1, 100, logarithmic},
             "A vertex is split if its χ² per degree of freedom reaches this.");
    d.flag({"vertex.usePeakSearch", "Search for peaks"}, TL_AT(vertex.usePeakSearch), false,
           "In place of the fit and split, find any number of vertices in each cluster, robustly.");
    d.number({"vertex.peakTrackChi2", "Reach of a peak", {"vertex.usePeakSearch"}}, TL_AT(vertex.peakTrackChi2), 10, "",
             {1, 100, logarithmic},
             "In the peak search, a track of 100 µm error that is further from every vertex, in χ², belongs to none.");
    d.number({"vertex.peakMinGain", "Least gain of a peak", {"vertex.usePeakSearch"}}, TL_AT(vertex.peakMinGain), 16,
             "", {1, 1000, logarithmic},
             "The peak search adds a vertex only if that lowers the cluster's χ² by this much.");
    d.number({"vertex.peakTransferChi2", "Price of a taken track", {"vertex.usePeakSearch"}},
             TL_AT(vertex.peakTransferChi2), 0.7, "", {0, 10},
             "And by this much more for each track that the new vertex takes from another.");
    d.number({"vertex.peakMinDistance", "Least gap between peaks", {"vertex.usePeakSearch"}},
             TL_AT(vertex.peakMinDistance), 0, "cm", {0, 0.2},
             "A peak that lies closer than this to a stronger vertex gives its tracks to that vertex.");
    for (std::size_t k = first; k < d.specs.size(); ++k)
        d.specs[k].switches.insert(d.specs[k].switches.begin(), "!vertex.useMixture");
}

void declareMixture(Declarations& d) {
    const std::vector<std::string_view> on{"vertex.useMixture"};
    d.flag({"vertex.useMixture", "Fit all vertices together"}, TL_AT(vertex.useMixture), false,
           "In place of clustering, fit the tracks' z with a mixture of vertices, and prune it.");
    d.number({"vertex.minGain", "Least gain of a vertex", on, mainCut}, TL_AT(vertex.minGain), 1.35, "", {0, 20},
             "A vertex must raise the log-likelihood by this much, and by more where there are under 8 in a cm.");
    d.number({"vertex.splitCost", "Price of a split", on}, TL_AT(vertex.splitCost), 0.5, "", {0, 20},
             "Two neighbours with 50 tracks in all must gain this much more; it grows as tracks to the power 1.5.");
    d.number({"vertex.minShare", "Least share of the largest", on}, TL_AT(vertex.minShare), 0.01, "", {0, 1},
             "A vertex needs this many tracks for each track of the event's largest vertex.");
    d.number({"vertex.minProbability", "Least probability of a track", on}, TL_AT(vertex.minProbability), 0.6, "",
             {0, 1}, "A track joins its likeliest vertex if it comes from there with this probability.");
    d.number({"vertex.errorScale", "Factor on errors in z", on}, TL_AT(vertex.errorScale), 1, "",
             {0.1, 10, logarithmic}, "The mixture multiplies each track's error in z by this; use the pulls' width.");
    d.number({"vertex.errorFloor", "Added error in z", on}, TL_AT(vertex.errorFloor), 0.0025, "cm",
             {1e-5, 1, logarithmic}, "And then adds this in quadrature.");
    d.number({"vertex.outlierDensity", "Tracks of no vertex", on}, TL_AT(vertex.outlierDensity), 0.3, "1/cm",
             {1e-3, 100, logarithmic},
             "Expected density of tracks of no vertex, and as much again for each 30 tracks of the largest vertex.");
    d.number({"vertex.seedSpacing", "Spacing of seeds", on}, TL_AT(vertex.seedSpacing), 0.02, "cm",
             {1e-3, 2, logarithmic},
             "The fit starts with a vertex in each slice of this length that holds a track. About twice a good "
             "track's error in z.");
}

} // namespace

void declareVertices(Declarations& d) {
    d.stage = Stage::Vertices;
    d.number({"vertex.minLayers", "Fewest layers of a track"}, TL_AT(vertex.minLayers), 4, "", {3, 8},
             "Fewest layers of a track that is used for vertices; by default 3 in a detector that has no more.")
        .defaultValue = [](const Detector& detector) { return ParameterValue{longestPath(detector) == 3 ? 3. : 4.}; };
    d.number({"vertex.PtMin", "Least pT of a track"}, TL_AT(vertex.ptMin), 0.5, "GeV", {0, 10},
             "Least pT of a track that is used for vertices.");
    d.number({"vertex.PtMax", "Cap on a track's pT"}, TL_AT(vertex.ptMax), 75, "GeV", {1, 1e4, logarithmic},
             "A track adds at most this pT to its vertex's Σ pT².");
    d.number({"vertex.maxChi2ForFinalFit", "Outliers, final fit"}, TL_AT(vertex.maxChi2ForFinalFit), 5000, "",
             {1, 1e4, logarithmic}, "The final fit drops a track that is further from its vertex, in χ².");
    declareClustering(d);
    declareMixture(d);
}

} // namespace tracklens::declarations
