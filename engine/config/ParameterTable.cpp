#include "engine/config/ParameterTable.h"

#include <numbers>
#include <stdexcept>
#include <type_traits>

namespace tracklens {
namespace {

std::size_t offsetIn(const Parameters& parameters, const void* member) {
    return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(&parameters);
}

/// How a parameter is called and listed; see ParameterSpec.
struct Name {
    std::string_view key;
    std::string_view title;
    std::vector<std::string_view> switches = {};
    bool isMain = false;
};

/// Makes the specs of one stage from their members in Parameters.
class Declarations {
public:
    std::vector<ParameterSpec> specs;
    Stage stage = Stage::Cells;

    template <class Member>
    ParameterSpec& number(const Name& name, Member member, double byDefault, std::string_view unit,
                          ParameterRange range, std::string_view help) {
        using Type = std::remove_cvref_t<decltype(member(std::declval<Parameters&>()))>;
        ParameterSpec& spec = add(name, unit, range, help);
        spec.type = std::is_same_v<Type, bool>  ? ParameterType::Bool
                    : std::is_same_v<Type, int> ? ParameterType::Integer
                                                : ParameterType::Real;
        spec.defaultValue = [byDefault](const Detector&) { return ParameterValue{byDefault}; };
        spec.get = [member](const Parameters& p) { return ParameterValue{static_cast<double>(member(p))}; };
        spec.set = [member](Parameters& p, const ParameterValue& value) { member(p) = static_cast<Type>(value[0]); };
        spec.offset = offsetIn(m_example, &member(m_example));
        return spec;
    }

    template <class Member>
    ParameterSpec& flag(const Name& name, Member member, bool byDefault, std::string_view help) {
        return number(name, member, byDefault ? 1 : 0, "", {0, 1}, help);
    }

    template <class Member>
    ParameterSpec& list(const Name& name, Member member, ParameterShape shape,
                        std::function<ParameterValue(const Detector&)> byDefault, std::string_view unit,
                        ParameterRange range, std::string_view help) {
        ParameterSpec& spec = add(name, unit, range, help);
        spec.shape = shape;
        spec.defaultValue = std::move(byDefault);
        spec.get = [member](const Parameters& p) { return member(p); };
        spec.set = [member](Parameters& p, const ParameterValue& value) { member(p) = value; };
        spec.offset = offsetIn(m_example, &member(m_example));
        return spec;
    }

    /// Exactly one clusterer is on: turning one on turns the others off, and turning it off picks the next.
    void clusterer(const Name& name, Clusterer which, Clusterer next, std::string_view help) {
        ParameterSpec& spec = add(name, "", {0, 1}, help);
        spec.type = ParameterType::Bool;
        spec.defaultValue = [which](const Detector&) { return ParameterValue{which == Clusterer::Density ? 1. : 0.}; };
        spec.get = [which](const Parameters& p) { return ParameterValue{p.vertex.clusterer == which ? 1. : 0.}; };
        spec.set = [which, next](Parameters& p, const ParameterValue& value) {
            if (value[0] != 0)
                p.vertex.clusterer = which;
            else if (p.vertex.clusterer == which)
                p.vertex.clusterer = next;
        };
    }

private:
    ParameterSpec& add(const Name& name, std::string_view unit, ParameterRange range, std::string_view help) {
        ParameterSpec& spec = specs.emplace_back();
        spec.key = name.key;
        spec.title = name.title;
        spec.switches = name.switches;
        spec.isMain = name.isMain;
        spec.unit = unit;
        spec.range = range;
        spec.help = help;
        spec.group = spec.firstStage = stage;
        return spec;
    }

    Parameters m_example;
};

auto pairColumn(double LayerPair::* column) {
    return [column](const Detector& detector) {
        ParameterValue values;
        for (const LayerPair& pair : detector.pairs)
            values.push_back(pair.*column);
        return values;
    };
}

ParameterValue zeroPerPair(const Detector& detector) {
    return ParameterValue(detector.pairs.size());
}

ParameterValue zeroPerLayer(const Detector& detector) {
    return ParameterValue(detector.layers.size());
}

ParameterValue chi2Polynomial(const Detector&) {
    return {0.68177776, 0.74609577, -0.08035491, 0.00315399};
}

#define AT(member) ([](auto& parameters) -> auto& { return parameters.member; })

using enum ParameterShape;
constexpr bool logarithmic = true;
constexpr bool mainCut = true;

void declareCells(Declarations& d) {
    d.stage = Stage::Cells;
    d.flag({"doZ0Cut", "Cut on the origin in z"}, AT(cells.doZ0Cut), true, "Apply z0Cut and maxR.");
    d.number({"z0Cut", "Origin along the beam", {"doZ0Cut"}, mainCut}, AT(cells.z0Cut), 12, "cm", {0, 50},
             "The r–z line through a cell meets the beam within this distance of the beam spot.")
        .aliases = {"cellZ0Cut"};
    d.flag({"doPtCut", "Cut on a cell's pT"}, AT(cells.doPtCut), true, "Apply ptCut.");
    d.number({"ptCut", "Least pT of a cell", {"doPtCut"}, mainCut}, AT(cells.ptCut), 0.5, "GeV",
             {0.05, 10, logarithmic}, "Least pT of the circle through the beam spot and both hits of a cell.")
        .aliases = {"cellPtCut"};
    d.list({"ptCuts", "Least pT"}, AT(cells.ptCuts), PerPair, zeroPerPair, "GeV", {0, 10},
           "Replaces ptCut for one layer pair; 0 keeps ptCut.");
    d.list({"phiCuts", "Window in φ"}, AT(cells.phiCuts), PerPair, pairColumn(&LayerPair::phiCut), "π/32768", {0, 8192},
           "Largest difference in azimuth between the hits of a cell; 522 is 0.05 rad.")
        .type = ParameterType::Integer;
    d.list({"minZ", "Least z"}, AT(cells.minZ), PerPair, pairColumn(&LayerPair::minZ), "cm", {-500, 500},
           "Least z of a cell's inner hit.");
    d.list({"maxZ", "Largest z"}, AT(cells.maxZ), PerPair, pairColumn(&LayerPair::maxZ), "cm", {-500, 500},
           "Largest z of a cell's inner hit.");
    d.list({"maxR", "Largest step in r", {"doZ0Cut"}}, AT(cells.maxR), PerPair, pairColumn(&LayerPair::maxR), "cm",
           {0, 200}, "Largest step in radius from a cell's inner hit to its outer hit.");
    d.flag({"includeJumpingForwardDoublets", "Cells may skip a disk"}, AT(cells.includeJumpingForwardDoublets), true,
           "In triplet mode, also make cells that skip a disk.");
    d.flag({"doClusterCut", "Cut on cluster lengths"}, AT(cells.doClusterCut), true,
           "Apply the cuts on cluster length.");
    d.flag({"idealConditions", "Trust the inner ladders", {"doClusterCut"}}, AT(cells.idealConditions), true,
           "Cut on cluster length also on the inner ladders of the first barrel layer.");
    d.number({"minYsizeB1", "Shortest cluster, layer 1", {"doClusterCut"}}, AT(cells.minYsizeB1), 36, "pixel/8",
             {0, 200}, "Shortest cluster on the first barrel layer in a cell that ends on a disk.");
    d.number({"minYsizeB2", "Shortest cluster, layer 2", {"doClusterCut"}}, AT(cells.minYsizeB2), 28, "pixel/8",
             {0, 200}, "Shortest cluster on the second barrel layer in a cell that ends on a disk.");
    d.number({"maxDYsize12", "Cluster mismatch, layer 1", {"doClusterCut"}}, AT(cells.maxDYsize12), 28, "pixel/8",
             {0, 1023}, "Largest difference in cluster length in a barrel cell that starts on the first layer.");
    d.number({"maxDYsize", "Cluster mismatch, barrel", {"doClusterCut"}}, AT(cells.maxDYsize), 20, "pixel/8", {0, 1023},
             "Largest difference in cluster length in any other barrel cell.");
    d.number({"maxDYPred", "Cluster against slope", {"doClusterCut"}}, AT(cells.maxDYPred), 20, "pixel/8", {0, 1023},
             "From barrel to disk: largest difference between the cluster's length and that expected from the slope.");
    d.number({"dzdrFact", "Cluster length per slope", {"doClusterCut"}}, AT(cells.dzdrFact), 15.2, "pixel/8", {0, 100},
             "Expected cluster length per unit of dz/dr: 8 × sensor thickness / pitch.");
    d.number({"maxNumberOfDoublets", "Most cells in an event"}, AT(cells.maxNumberOfDoublets), 0, "", {0, 1e9},
             "Stop with a message if an event has more cells; 0 leaves only the memory budget.");
}

void declareLinks(Declarations& d) {
    d.stage = Stage::Links;
    d.number({"CAThetaCutBarrel", "Kink in r–z, barrel", {}, mainCut}, AT(links.thetaCutBarrel), 0.002, "GeV",
             {1e-5, 0.5, logarithmic},
             "Largest r–z misalignment of two cells, times ptmin, with the middle hit in the barrel.");
    d.number({"CAThetaCutForward", "Kink in r–z, disks"}, AT(links.thetaCutForward), 0.003, "GeV",
             {1e-5, 0.5, logarithmic},
             "Largest r–z misalignment of two cells, times ptmin, with the middle hit on a disk.");
    d.list({"caThetaCuts", "Kink in r–z"}, AT(links.thetaCuts), PerLayer, zeroPerLayer, "GeV", {0, 0.5},
           "Replaces the two cuts above, by the middle hit's layer; 0 keeps them.");
    d.number({"ptmin", "pT scale of the kink"}, AT(links.ptmin), 0.9, "GeV", {0.1, 10, logarithmic},
             "Momentum scale of the r–z alignment; not a cut on pT.");
    d.number({"hardCurvCut", "Largest curvature"}, AT(links.hardCurvCut), 0.0328407, "1/cm", {1e-4, 1, logarithmic},
             "Largest curvature of three linked hits, at the detector's nominal field; it scales with the field.");
    d.number({"dcaCutInnerTriplet", "Miss distance, inner", {}, mainCut}, AT(links.dcaCutInnerTriplet), 0.15, "cm",
             {1e-3, 10, logarithmic},
             "Largest distance from the beam of the circle through three hits that start on the first barrel layer.");
    d.number({"dcaCutOuterTriplet", "Miss distance, outer"}, AT(links.dcaCutOuterTriplet), 0.25, "cm",
             {1e-3, 10, logarithmic}, "Largest distance from the beam of the circle through any other three hits.");
    d.list({"caDCACuts", "Miss distance"}, AT(links.dcaCuts), PerLayer, zeroPerLayer, "cm", {0, 10},
           "Replaces the two cuts above, by the first hit's layer; 0 keeps them.");
    d.flag({"earlyFishbone", "Merge twin cells early"}, AT(links.earlyFishbone), true,
           "Before the search, merge the twin cells that overlapping modules make.");
    d.number({"fishboneCut", "Alignment of twins"}, AT(links.fishboneCut), 0.99999, "", {0.9999, 1},
             "Least cos² of the angle between two cells that the fishbone takes for twins.");
}

void declareNtupletsAndFit(Declarations& d) {
    d.stage = Stage::Ntuplets;
    d.number({"minHitsPerNtuplet", "Fewest layers", {}, mainCut}, AT(ntuplets.minHits), 3, "", {3, 8},
             "Fewest layers on a track. 3 is triplet mode, which adds layer pairs and starting points.")
        .firstStage = Stage::Cells;
    d.flag({"lateFishbone", "Drop twin tracks late"}, AT(ntuplets.lateFishbone), false,
           "After the search, mark as duplicates the tracks that use the worse of two twin cells.");

    d.stage = Stage::Fit;
    d.flag({"useRiemannFit", "Use the Riemann fit"}, AT(fit.useRiemannFit), false,
           "Use the Riemann fit in place of the Broken Line fit; chi2Scale 45 suits it.");
    d.flag({"fit5as4", "Fit four hits at most"}, AT(fit.fitNas4), true,
           "Fit only four hits of a longer track, evenly spread.")
        .aliases = {"fitNas4"};
    d.flag({"useLayerMaterial", "Scatter in the modules"}, AT(fit.useLayerMaterial), false,
           "Scatter in each hit's module, by its thickness and crossing angle, not in material spread evenly.");
    d.number({"materialScale", "Amount of material"}, AT(fit.materialScale), 1, "", {0.1, 10, logarithmic},
             "Scales the detector's material.");
}

/// Seeds are estimated with the output, which follows the last stage.
void declareSeeds(Declarations& d) {
    d.stage = Stage::Fit;
    const std::size_t first = d.specs.size();
    constexpr double degree = std::numbers::pi / 180;
    struct Row {
        std::string_view sigmaKey, inflationKey, unit;
        double sigma, inflation;
    };
    constexpr std::array rows{Row{"seed.initial_sigma_loc0", "seed.initial_inflation_loc0", "cm", 0.1, 1},
                              Row{"seed.initial_sigma_loc1", "seed.initial_inflation_loc1", "cm", 0.1, 1},
                              Row{"seed.initial_sigma_phi", "seed.initial_inflation_phi", "rad", degree, 1},
                              Row{"seed.initial_sigma_theta", "seed.initial_inflation_theta", "rad", degree, 1},
                              Row{"seed.initial_sigma_qop", "seed.initial_inflation_qop", "1/GeV", 0, 1},
                              Row{"seed.initial_sigma_time", "seed.initial_inflation_time", "ns", 1, 100}};
    for (std::size_t k = 0; k < rows.size(); ++k) {
        d.number(
            {rows[k].sigmaKey, "Seed error"}, [k](auto& p) -> auto& { return p.seed.sigma[k]; }, rows[k].sigma,
            rows[k].unit, {0, 10}, "The error that a seed is given in this parameter.");
    }
    d.number({"seed.initial_sigma_qopt", "Seed error in q/pT"}, AT(seed.sigmaQOverPt), 0.1, "1/GeV", {0, 10},
             "An error in q/pT that is added to a seed's error in q/p.");
    d.number({"seed.initial_sigma_pt_rel", "Seed error in pT"}, AT(seed.sigmaPtRelative), 0.1, "", {0, 10},
             "A relative error in pT that is added to a seed's error in q/p.");
    for (std::size_t k = 0; k < rows.size(); ++k) {
        d.number(
            {rows[k].inflationKey, "Seed inflation"}, [k](auto& p) -> auto& { return p.seed.inflation[k]; },
            rows[k].inflation, "", {0.01, 1e4, logarithmic}, "Multiplies a seed's variance in this parameter.");
    }
    for (ParameterSpec& spec : std::span(d.specs).subspan(first))
        spec.firstStage = Stage::Vertices;
}

void declareQuality(Declarations& d) {
    d.stage = Stage::Quality;
    d.number({"chi2Scale", "Scale of the χ² limit"}, AT(quality.chi2Scale), 30, "", {0.1, 1e4, logarithmic},
             "Scales the largest χ² of a tight track.");
    d.list({"chi2Coeff", "χ² limit against pT"}, AT(quality.chi2Coeff), Coefficients, chi2Polynomial, "", {-1000, 1000},
           "How the χ² limit grows with pT: four numbers for a cubic, two for a logarithm.");
    d.number({"chi2MaxPt", "χ² limit is flat above"}, AT(quality.chi2MaxPt), 10, "GeV", {1.1, 100, logarithmic},
             "The χ² limit stays constant above this pT.");
    d.number({"tripletMinPt", "Least pT, 3 hits"}, AT(quality.triplet.minPt), 0.5, "GeV", {0, 10},
             "Least pT of a highPurity track of three hits.");
    d.number({"tripletMaxTip", "Largest TIP, 3 hits"}, AT(quality.triplet.maxTip), 0.3, "cm", {1e-3, 10, logarithmic},
             "Largest transverse impact parameter of a highPurity track of three hits.");
    d.number({"tripletMaxZip", "Largest ZIP, 3 hits"}, AT(quality.triplet.maxZip), 12, "cm", {0, 50},
             "Largest distance in z from the beam spot of a highPurity track of three hits.");
    d.number({"quadrupletMinPt", "Least pT, 4 hits", {}, mainCut}, AT(quality.quadruplet.minPt), 0.3, "GeV", {0, 10},
             "Least pT of a highPurity track of four or more hits.");
    d.number({"quadrupletMaxTip", "Largest TIP, 4 hits"}, AT(quality.quadruplet.maxTip), 0.5, "cm",
             {1e-3, 10, logarithmic},
             "Largest transverse impact parameter of a highPurity track of four or more hits.");
    d.number({"quadrupletMaxZip", "Largest ZIP, 4 hits"}, AT(quality.quadruplet.maxZip), 12, "cm", {0, 50},
             "Largest distance in z from the beam spot of a highPurity track of four or more hits.");
    constexpr ParameterRange openAtTheTop{0.1, 1e5, logarithmic};
    d.number({"tripletMaxChi2", "Largest χ², 3 hits"}, AT(quality.triplet.maxChi2), openAtTheTop.max, "", openAtTheTop,
             "Largest χ² per degree of freedom of a tight track of three hits, at any pT.");
    d.number({"quadrupletMaxChi2", "Largest χ², 4 hits"}, AT(quality.quadruplet.maxChi2), openAtTheTop.max, "",
             openAtTheTop, "Largest χ² per degree of freedom of a tight track of four or more hits, at any pT.");
    d.number({"tripletMaxTipSignificance", "TIP over error, 3 hits", {}, mainCut},
             AT(quality.triplet.maxTipSignificance), openAtTheTop.max, "σ", openAtTheTop,
             "Largest transverse impact parameter, over its error, of a highPurity track of three hits.");
    d.number({"quadrupletMaxTipSignificance", "TIP over error, 4 hits"}, AT(quality.quadruplet.maxTipSignificance),
             openAtTheTop.max, "σ", openAtTheTop,
             "Largest transverse impact parameter, over its error, of a highPurity track of four or more hits.");
    d.flag({"tripletsNeedVertex", "Triplets need a vertex"}, AT(quality.tripletsNeedVertex), false,
           "Apply tripletMaxVertexDistance, in an event that has a vertex.")
        .firstStage = Stage::Vertices;
    d.number({"tripletMaxVertexDistance", "Distance to a vertex", {"tripletsNeedVertex"}},
             AT(quality.tripletMaxVertexDistance), 3, "σ", {0.1, 1e4, logarithmic},
             "Largest distance in z to the nearest vertex, over its error, of a highPurity track of three layers.")
        .firstStage = Stage::Vertices;
    d.flag({"rankByChi2", "Rank rivals by their fit"}, AT(quality.rankByChi2), false,
           "Between rivals prefer the higher quality, then the longer, then the likelier fit, not the smaller TIP.");
    d.number({"duplicateChi2", "Likeness of duplicates"}, AT(quality.duplicateChi2), 25, "", {0, 400},
             "Tracks that share a cell or hit are duplicates if cot θ and q/pT each agree within this χ².");
    d.flag({"doSharedHitCut", "Clean shared hits"}, AT(quality.doSharedHitCut), true,
           "Clean tracks that share a hit, not only a cell.");
    d.number({"minHitsForSharingCut", "Layers to share a hit", {"doSharedHitCut"}}, AT(quality.minHitsForSharingCut), 5,
             "", {0, 24}, "A track with more layers may share its hit on the first barrel layer with a longer one.");
    d.flag({"useSimpleTripletCleaner", "Simple triplet cleaner", {"doSharedHitCut"}},
           AT(quality.useSimpleTripletCleaner), false,
           "Demote a triplet if any track on one of its hits has a smaller TIP, not only among triplets.");
    d.flag({"dupPassThrough", "Keep duplicates"}, AT(quality.dupPassThrough), false,
           "Keep duplicates found after the fit, as loose.");
    d.flag({"doStats", "Fill the counters"}, AT(quality.doStats), true, "Fill the counters.").aliases = {
        "fillStatistics"};
    d.specs.back().firstStage = Stage::Ntuplets;
}

void declareVertices(Declarations& d) {
    d.stage = Stage::Vertices;
    d.number({"vertex.minLayers", "Fewest layers of a track"}, AT(vertex.minLayers), 4, "", {3, 8},
             "Fewest layers of a track that is used for vertices; by default 3 in a detector that has no more.")
        .defaultValue = [](const Detector& detector) { return ParameterValue{longestPath(detector) == 3 ? 3. : 4.}; };
    d.number({"vertex.PtMin", "Least pT of a track"}, AT(vertex.ptMin), 0.5, "GeV", {0, 10},
             "Least pT of a track that is used for vertices.");
    d.number({"vertex.PtMax", "Cap on a track's pT"}, AT(vertex.ptMax), 75, "GeV", {1, 1e4, logarithmic},
             "A track adds at most this pT to its vertex's Σ pT².");
    d.clusterer({"vertex.useDensity", "Cluster by density"}, Clusterer::Density, Clusterer::Dbscan,
                "Cluster tracks around peaks of density.");
    d.clusterer({"vertex.useDBSCAN", "Cluster by DBSCAN"}, Clusterer::Dbscan, Clusterer::Iterative,
                "Cluster tracks by DBSCAN.");
    d.clusterer({"vertex.useIterative", "Cluster by neighbours"}, Clusterer::Iterative, Clusterer::Density,
                "Cluster tracks as connected groups of compatible neighbours.");
    d.number({"vertex.eps", "Neighbours within", {}, mainCut}, AT(vertex.eps), 0.07, "cm", {1e-3, 2, logarithmic},
             "Largest distance in z between neighbouring tracks.");
    d.number({"vertex.chi2max", "Neighbours' χ²"}, AT(vertex.chi2max), 9, "", {0.1, 1000, logarithmic},
             "Largest χ² between the z of neighbouring tracks.");
    d.number({"vertex.minT", "Fewest neighbours"}, AT(vertex.minT), 2, "", {1, 20},
             "Fewest neighbours of a track that starts a vertex.");
    d.number({"vertex.errmax", "Largest error of a seed"}, AT(vertex.errmax), 0.01, "cm", {1e-4, 1, logarithmic},
             "Largest error in z of a track that starts a vertex.");
    d.number({"vertex.maxChi2ForFirstFit", "Outliers, first fit", {"!vertex.usePeakSearch"}},
             AT(vertex.maxChi2ForFirstFit), 50, "", {1, 1e4, logarithmic},
             "The first fit drops a track that is further from its vertex, in χ².");
    d.flag({"vertex.doSplitting", "Split poor vertices", {"!vertex.usePeakSearch"}}, AT(vertex.doSplitting), true,
           "Try to split vertices that fit badly.");
    d.number({"vertex.maxChi2ForSplit", "Split above this χ²", {"vertex.doSplitting", "!vertex.usePeakSearch"}},
             AT(vertex.maxChi2ForSplit), 9, "", {0.1, 100, logarithmic},
             "A vertex is split if its χ² per degree of freedom reaches this.");
    d.number({"vertex.maxChi2ForFinalFit", "Outliers, final fit"}, AT(vertex.maxChi2ForFinalFit), 5000, "",
             {1, 1e4, logarithmic}, "The final fit drops a track that is further from its vertex, in χ².");
    d.flag({"vertex.usePeakSearch", "Search for peaks"}, AT(vertex.usePeakSearch), false,
           "In place of the fit and split, find any number of vertices in each cluster, robustly.");
    d.number({"vertex.peakTrackChi2", "Reach of a peak", {"vertex.usePeakSearch"}}, AT(vertex.peakTrackChi2), 10, "",
             {1, 100, logarithmic},
             "In the peak search, a track of 100 µm error that is further from every vertex, in χ², belongs to none.");
    d.number({"vertex.peakMinGain", "Least gain of a peak", {"vertex.usePeakSearch"}}, AT(vertex.peakMinGain), 16, "",
             {1, 1000, logarithmic},
             "The peak search adds a vertex only if that lowers the cluster's χ² by this much.");
    d.number({"vertex.peakTransferChi2", "Price of a taken track", {"vertex.usePeakSearch"}},
             AT(vertex.peakTransferChi2), 0.7, "", {0, 10},
             "And by this much more for each track that the new vertex takes from another.");
    d.number({"vertex.peakMinDistance", "Least gap between peaks", {"vertex.usePeakSearch"}},
             AT(vertex.peakMinDistance), 0, "cm", {0, 0.2},
             "A peak that lies closer than this to a stronger vertex gives its tracks to that vertex.");
}

} // namespace

std::span<const ParameterSpec> parameterTable() {
    static const std::vector<ParameterSpec> table = [] {
        Declarations declarations;
        declareCells(declarations);
        declareLinks(declarations);
        declareNtupletsAndFit(declarations);
        declareSeeds(declarations);
        declareQuality(declarations);
        declareVertices(declarations);
        return std::move(declarations.specs);
    }();
    return table;
}

const ParameterSpec& specOfMember(const Parameters& parameters, const void* member) {
    const std::size_t offset = offsetIn(parameters, member);
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.offset == offset)
            return spec;
    }
    throw std::logic_error("a member of Parameters has no row in ParameterTable.cpp");
}

} // namespace tracklens
