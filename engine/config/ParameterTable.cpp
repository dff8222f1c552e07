#include "engine/config/ParameterTable.h"

#include "engine/config/Declarations.h"

#include <algorithm>
#include <functional>
#include <numbers>
#include <stdexcept>

namespace tracklens::declarations {
namespace {

/// A default that takes valueOf(pair) from each layer pair of the detector.
template <class ValueOf>
auto perPair(ValueOf valueOf) {
    return [valueOf](const Detector& detector) {
        ParameterValue values;
        for (const LayerPair& pair : detector.pairs)
            values.push_back(std::invoke(valueOf, pair));
        return values;
    };
}

auto pairWindow(Interval LayerPair::* window, double Interval::* end) {
    return perPair([window, end](const LayerPair& pair) { return pair.*window.*end; });
}

auto unlessNever(PairUse LayerPair::* use) {
    return perPair([use](const LayerPair& pair) { return pair.*use == PairUse::Never ? 0. : 1.; });
}

auto perLayer(double value) {
    return [value](const Detector& detector) { return ParameterValue(detector.layers.size(), value); };
}

ParameterValue zeroPerPair(const Detector& detector) {
    return ParameterValue(detector.pairs.size());
}

ParameterValue chi2Polynomial(const Detector&) {
    return {0.68177776, 0.74609577, -0.08035491, 0.00315399};
}

using enum ParameterShape;

void declareWindows(Declarations& d) {
    d.flag({"doWindowCuts", "Windows on both hits"}, TL_AT(cells.doWindowCuts), false,
           "Apply the six windows below; by default on in a detector that has any.")
        .defaultValue = [](const Detector& detector) {
        return ParameterValue{std::ranges::any_of(detector.pairs, &LayerPair::hasWindows) ? 1. : 0.};
    };
    const auto window = [&](std::string_view key, std::string_view title, auto member, Interval LayerPair::* of,
                            double Interval::* end, std::string_view help) {
        const Interval open = LayerPair{}.*of;
        d.list({key, title, {"doWindowCuts"}}, member, PerPair, pairWindow(of, end), "cm", {open.min, open.max}, help);
    };
    window("minInnerR", "Least r", TL_AT(cells.minInnerR), &LayerPair::innerR, &Interval::min,
           "Least r of a cell's inner hit.");
    window("maxInnerR", "Largest r", TL_AT(cells.maxInnerR), &LayerPair::innerR, &Interval::max,
           "Largest r of a cell's inner hit.");
    window("minOuter", "Outer hit from", TL_AT(cells.minOuter), &LayerPair::outerWindow, &Interval::min,
           "Least z of a cell's outer hit in the barrel, or least r on a disk.");
    window("maxOuter", "Outer hit up to", TL_AT(cells.maxOuter), &LayerPair::outerWindow, &Interval::max,
           "Largest z of a cell's outer hit in the barrel, or largest r on a disk.");
    window("minDZ", "Least step in z", TL_AT(cells.minDZ), &LayerPair::stepZ, &Interval::min,
           "Least step in z from a cell's inner hit to its outer hit.");
    window("maxDZ", "Largest step in z", TL_AT(cells.maxDZ), &LayerPair::stepZ, &Interval::max,
           "Largest step in z from a cell's inner hit to its outer hit.");
}

void declareCells(Declarations& d) {
    d.stage = Stage::Cells;
    d.flag({"doZ0Cut", "Cut on the origin in z"}, TL_AT(cells.doZ0Cut), true, "Apply z0Cut and maxR.");
    d.number({"z0Cut", "Origin along the beam", {"doZ0Cut"}, mainCut}, TL_AT(cells.z0Cut), 12, "cm", {0, 50},
             "The r–z line through a cell meets the beam within this distance of the beam spot.")
        .aliases = {"cellZ0Cut"};
    d.flag({"doPtCut", "Cut on a cell's pT"}, TL_AT(cells.doPtCut), true, "Apply ptCut.");
    d.number({"ptCut", "Least pT of a cell", {"doPtCut"}, mainCut}, TL_AT(cells.ptCut), 0.5, "GeV",
             {0.05, 10, logarithmic}, "Least pT of the circle through the beam spot and both hits of a cell.")
        .aliases = {"cellPtCut"};
    d.list({"ptCuts", "Least pT"}, TL_AT(cells.ptCuts), PerPair, zeroPerPair, "GeV", {0, 10},
           "Replaces ptCut for one layer pair; 0 keeps ptCut.");
    d.list({"phiCuts", "Window in φ"}, TL_AT(cells.phiCuts), PerPair, perPair(&LayerPair::phiCut), "π/32768", {0, 8192},
           "Largest difference in azimuth between the hits of a cell; 522 is 0.05 rad.")
        .type = ParameterType::Integer;
    d.list({"minZ", "Least z"}, TL_AT(cells.minZ), PerPair, perPair(&LayerPair::minZ), "cm", {-500, 500},
           "Least z of a cell's inner hit.");
    d.list({"maxZ", "Largest z"}, TL_AT(cells.maxZ), PerPair, perPair(&LayerPair::maxZ), "cm", {-500, 500},
           "Largest z of a cell's inner hit.");
    d.list({"maxR", "Largest step in r", {"doZ0Cut"}}, TL_AT(cells.maxR), PerPair, perPair(&LayerPair::maxR), "cm",
           {0, 200}, "Largest step in radius from a cell's inner hit to its outer hit.");
    declareWindows(d);
    d.flags({"pairBuilt", "Make cells"}, TL_AT(cells.pairBuilt), unlessNever(&LayerPair::built),
            "Whether a layer pair gets cells. One that the detector keeps for triplet mode still needs that.");
    d.flag({"includeJumpingForwardDoublets", "Cells may skip a disk"}, TL_AT(cells.includeJumpingForwardDoublets), true,
           "In triplet mode, also make cells that skip a disk.");
    d.flag({"doClusterCut", "Cut on cluster lengths"}, TL_AT(cells.doClusterCut), true,
           "Apply the cuts on cluster length.");
    d.flag({"idealConditions", "Trust the inner ladders", {"doClusterCut"}}, TL_AT(cells.idealConditions), true,
           "Cut on cluster length also on the inner ladders of the first barrel layer.");
    d.number({"minYsizeB1", "Shortest cluster, layer 1", {"doClusterCut"}}, TL_AT(cells.minYsizeB1), 36, "pixel/8",
             {0, 200}, "Shortest cluster on the first barrel layer in a cell that ends on a disk.");
    d.number({"minYsizeB2", "Shortest cluster, layer 2", {"doClusterCut"}}, TL_AT(cells.minYsizeB2), 28, "pixel/8",
             {0, 200}, "Shortest cluster on the second barrel layer in a cell that ends on a disk.");
    d.number({"maxDYsize12", "Cluster mismatch, layer 1", {"doClusterCut"}}, TL_AT(cells.maxDYsize12), 28, "pixel/8",
             {0, 1023}, "Largest difference in cluster length in a barrel cell that starts on the first layer.");
    d.number({"maxDYsize", "Cluster mismatch, barrel", {"doClusterCut"}}, TL_AT(cells.maxDYsize), 20, "pixel/8",
             {0, 1023}, "Largest difference in cluster length in any other barrel cell.");
    d.number({"maxDYPred", "Cluster against slope", {"doClusterCut"}}, TL_AT(cells.maxDYPred), 20, "pixel/8", {0, 1023},
             "From barrel to disk: largest difference between the cluster's length and that expected from the slope.");
    d.number({"dzdrFact", "Cluster length per slope", {"doClusterCut"}}, TL_AT(cells.dzdrFact), 15.2, "pixel/8",
             {0, 100}, "Expected cluster length per unit of dz/dr: 8 × sensor thickness / pitch.");
    d.number({"maxNumberOfDoublets", "Most cells in an event"}, TL_AT(cells.maxNumberOfDoublets), 0, "", {0, 1e9},
             "Stop with a message if an event has more cells; 0 leaves only the memory budget.");
}

void declareLinks(Declarations& d) {
    d.stage = Stage::Links;
    d.number({"CAThetaCutBarrel", "Kink in r–z, barrel", {}, mainCut}, TL_AT(links.thetaCutBarrel), 0.002, "GeV",
             {1e-5, 0.5, logarithmic},
             "Largest r–z misalignment of two cells, times ptmin, with the middle hit in the barrel.");
    d.number({"CAThetaCutForward", "Kink in r–z, disks"}, TL_AT(links.thetaCutForward), 0.003, "GeV",
             {1e-5, 0.5, logarithmic},
             "Largest r–z misalignment of two cells, times ptmin, with the middle hit on a disk.");
    d.list({"caThetaCuts", "Kink in r–z"}, TL_AT(links.thetaCuts), PerLayer, perLayer(0), "GeV", {0, 0.5},
           "Replaces the two cuts above, by the middle hit's layer; 0 keeps them.");
    d.number({"ptmin", "pT scale of the kink"}, TL_AT(links.ptmin), 0.9, "GeV", {0.1, 10, logarithmic},
             "Momentum scale of the r–z alignment; not a cut on pT.");
    d.number({"hardCurvCut", "Largest curvature"}, TL_AT(links.hardCurvCut), 0.0328407, "1/cm", {1e-4, 1, logarithmic},
             "Largest curvature of three linked hits, at the detector's nominal field; it scales with the field.");
    d.number({"dcaCutInnerTriplet", "Miss distance, inner", {}, mainCut}, TL_AT(links.dcaCutInnerTriplet), 0.15, "cm",
             {1e-3, 10, logarithmic},
             "Largest distance from the beam of the circle through three hits that start on the first barrel layer.");
    d.number({"dcaCutOuterTriplet", "Miss distance, outer"}, TL_AT(links.dcaCutOuterTriplet), 0.25, "cm",
             {1e-3, 10, logarithmic}, "Largest distance from the beam of the circle through any other three hits.");
    d.list({"caDCACuts", "Miss distance"}, TL_AT(links.dcaCuts), PerLayer, perLayer(0), "cm", {0, 10},
           "Replaces the two cuts above, by the first hit's layer; 0 keeps them.");
    d.flag({"earlyFishbone", "Merge twin cells early"}, TL_AT(links.earlyFishbone), true,
           "Before the search, merge the twin cells that overlapping modules make.");
    d.number({"fishboneCut", "Alignment of twins"}, TL_AT(links.fishboneCut), 0.99999, "", {0.9999, 1},
             "Least cos² of the angle between two cells that the fishbone takes for twins.");
    d.list({"fishboneCuts", "Alignment of twins"}, TL_AT(links.fishboneCuts), PerLayer, perLayer(0), "", {0, 1},
           "Replaces fishboneCut, by the layer of the hit that the twins share; 0 keeps it.");
    d.flag({"onlySameLayersFishbone", "Twins on one layer only"}, TL_AT(links.onlySameLayersFishbone), false,
           "The fishbone compares only cells whose inner hits lie on one layer.");
}

void declareNtupletsAndFit(Declarations& d) {
    d.stage = Stage::Ntuplets;
    d.number({"minHitsPerNtuplet", "Fewest layers", {}, mainCut}, TL_AT(ntuplets.minHits), 3, "", {3, 8},
             "Fewest layers on a track. 3 is triplet mode, which adds layer pairs and starting points.")
        .firstStage = Stage::Cells;
    d.flag({"lateFishbone", "Drop twin tracks late"}, TL_AT(ntuplets.lateFishbone), false,
           "After the search, mark as duplicates the tracks that use the worse of two twin cells.");
    d.flags({"pairStarts", "Start tracks"}, TL_AT(ntuplets.pairStarts), unlessNever(&LayerPair::starts),
            "Whether a track may begin on a layer pair. One that the detector keeps for triplet mode still needs that.")
        .firstStage = Stage::Links;
    d.flags({"skipsLayers", "Skips a layer"}, TL_AT(ntuplets.skipsLayers), zeroPerPair,
            "From its third cell on, a track takes such a layer pair only where no other continues it.")
        .firstStage = Stage::Links;
    d.flag({"doDCurvCut", "Cut on changing curvature"}, TL_AT(ntuplets.doDCurvCut), false,
           "The curvatures κ₁, κ₂ of a track's successive triplets need |κ₂ − κ₁| ≤ maxDCurv·|κ₁ + κ₂| + floorDCurv.");
    d.list({"maxDCurv", "Change of curvature, share", {"doDCurvCut"}}, TL_AT(ntuplets.maxDCurv), PerLayer,
           perLayer(0.1), "", {1e-4, 99, logarithmic},
           "The part of that limit that grows with the curvature, by the last hit's layer.");
    d.list({"floorDCurv", "Change of curvature, floor", {"doDCurvCut"}}, TL_AT(ntuplets.floorDCurv), PerLayer,
           perLayer(0.005), "1/cm", {1e-6, 99, logarithmic},
           "The fixed part of that limit, by the last hit's layer, at the detector's nominal field.");
    d.number({"maxFishboneHits", "Most twin hits", {"earlyFishbone"}}, TL_AT(ntuplets.maxFishboneHits), 2, "", {0, 8},
             "The most hits that the fishbone adds to a track, from the inside out.")
        .firstStage = Stage::Hits; // it sets the room of each track
    d.flag({"earlyDuplicatesByCurvature", "Spare unlike short tracks"}, TL_AT(ntuplets.earlyDuplicatesByCurvature),
           false, "Before the fit, a longer track on a cell removes a shorter only if they curve alike.");
    d.number({"earlyDuplicateDCurv", "Alike in curvature", {"earlyDuplicatesByCurvature"}},
             TL_AT(ntuplets.earlyDuplicateDCurv), 0.001, "1/cm", {0, 0.02},
             "Two tracks curve alike if their last three hits differ in curvature by less than this; 0 spares all.");

    d.stage = Stage::Fit;
    d.flag({"useRiemannFit", "Use the Riemann fit"}, TL_AT(fit.useRiemannFit), false,
           "Use the Riemann fit in place of the Broken Line fit; chi2Scale 45 suits it.");
    d.flag({"fit5as4", "Fit four hits at most"}, TL_AT(fit.fitNas4), true,
           "Fit only four hits of a longer track, evenly spread.")
        .aliases = {"fitNas4"};
    d.number({"maxFitHits", "Most hits in the fit", {"!fit5as4"}}, TL_AT(fit.maxHits), 8, "", {4, 8},
             "A longer track is fitted with this many hits, evenly spread.");
    d.flag({"useLayerMaterial", "Scatter in the modules"}, TL_AT(fit.useLayerMaterial), false,
           "Scatter in each hit's module, by its thickness and crossing angle, not in material spread evenly.");
    d.flag({"useUnfittedMaterial", "Also in those left out", {"useLayerMaterial"}}, TL_AT(fit.useUnfittedMaterial),
           false,
           "Scatter also in the modules of the hits that a fit leaves out, and in 13 % more for unseen overlaps.");
    d.number({"materialScale", "Amount of material"}, TL_AT(fit.materialScale), 1, "", {0.1, 10, logarithmic},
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
    d.number({"seed.initial_sigma_qopt", "Seed error in q/pT"}, TL_AT(seed.sigmaQOverPt), 0.1, "1/GeV", {0, 10},
             "An error in q/pT that is added to a seed's error in q/p.");
    d.number({"seed.initial_sigma_pt_rel", "Seed error in pT"}, TL_AT(seed.sigmaPtRelative), 0.1, "", {0, 10},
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
    d.number({"chi2Scale", "Scale of the χ² limit"}, TL_AT(quality.chi2Scale), 30, "", {0.1, 1e4, logarithmic},
             "Scales the largest χ² of a tight track.");
    d.list({"chi2Coeff", "χ² limit against pT"}, TL_AT(quality.chi2Coeff), Coefficients, chi2Polynomial, "",
           {-1000, 1000}, "How the χ² limit grows with pT: four numbers for a cubic, two for a logarithm.");
    d.number({"chi2MaxPt", "χ² limit is flat above"}, TL_AT(quality.chi2MaxPt), 10, "GeV", {1.1, 100, logarithmic},
             "The χ² limit stays constant above this pT.");
    d.number({"tripletMinPt", "Least pT, 3 hits"}, TL_AT(quality.triplet.minPt), 0.5, "GeV", {0, 10},
             "Least pT of a highPurity track of three hits.");
    d.number({"tripletMaxTip", "Largest TIP, 3 hits"}, TL_AT(quality.triplet.maxTip), 0.3, "cm",
             {1e-3, 10, logarithmic}, "Largest transverse impact parameter of a highPurity track of three hits.");
    d.number({"tripletMaxZip", "Largest ZIP, 3 hits"}, TL_AT(quality.triplet.maxZip), 12, "cm", {0, 50},
             "Largest distance in z from the beam spot of a highPurity track of three hits.");
    d.number({"quadrupletMinPt", "Least pT, 4 hits", {}, mainCut}, TL_AT(quality.quadruplet.minPt), 0.3, "GeV", {0, 10},
             "Least pT of a highPurity track of four or more hits.");
    d.number({"quadrupletMaxTip", "Largest TIP, 4 hits"}, TL_AT(quality.quadruplet.maxTip), 0.5, "cm",
             {1e-3, 10, logarithmic},
             "Largest transverse impact parameter of a highPurity track of four or more hits.");
    d.number({"quadrupletMaxZip", "Largest ZIP, 4 hits"}, TL_AT(quality.quadruplet.maxZip), 12, "cm", {0, 50},
             "Largest distance in z from the beam spot of a highPurity track of four or more hits.");
    constexpr ParameterRange openAtTheTop{0.1, 1e5, logarithmic};
    d.number({"tripletMaxChi2", "Largest χ², 3 hits"}, TL_AT(quality.triplet.maxChi2), openAtTheTop.max, "",
             openAtTheTop, "Largest χ² per degree of freedom of a tight track of three hits, at any pT.");
    d.number({"quadrupletMaxChi2", "Largest χ², 4 hits"}, TL_AT(quality.quadruplet.maxChi2), openAtTheTop.max, "",
             openAtTheTop, "Largest χ² per degree of freedom of a tight track of four or more hits, at any pT.");
    d.number({"quintupletMaxChi2", "Largest χ², 5 hits"}, TL_AT(quality.quintupletMaxChi2), 0, "", {0, 1000},
             "Replaces quadrupletMaxChi2 for a track of five hits; 0 keeps it.");
    d.number({"sextupletMaxChi2", "Largest χ², 6 hits"}, TL_AT(quality.sextupletMaxChi2), 0, "", {0, 1000},
             "Replaces quadrupletMaxChi2 for a track of six or more hits; 0 keeps it.");
    d.number({"tripletMaxTipSignificance", "TIP over error, 3 hits", {}, mainCut},
             TL_AT(quality.triplet.maxTipSignificance), openAtTheTop.max, "σ", openAtTheTop,
             "Largest transverse impact parameter, over its error, of a highPurity track of three hits.");
    d.number({"quadrupletMaxTipSignificance", "TIP over error, 4 hits"}, TL_AT(quality.quadruplet.maxTipSignificance),
             openAtTheTop.max, "σ", openAtTheTop,
             "Largest transverse impact parameter, over its error, of a highPurity track of four or more hits.");
    d.flag({"tripletsNeedVertex", "Triplets need a vertex"}, TL_AT(quality.tripletsNeedVertex), false,
           "Apply tripletMaxVertexDistance, in an event that has a vertex.")
        .firstStage = Stage::Vertices;
    d.number({"tripletMaxVertexDistance", "Distance to a vertex", {"tripletsNeedVertex"}},
             TL_AT(quality.tripletMaxVertexDistance), 3, "σ", {0.1, 1e4, logarithmic},
             "Largest distance in z to the nearest vertex, over its error, of a highPurity track of three layers.")
        .firstStage = Stage::Vertices;
    d.flag({"rankByChi2", "Rank rivals by their fit", {"!useSelector"}}, TL_AT(quality.rankByChi2), false,
           "Between rivals prefer the higher quality, then the longer, then the likelier fit, not the smaller TIP.");
    d.number({"duplicateChi2", "Likeness of duplicates", {"!useSelector"}}, TL_AT(quality.duplicateChi2), 25, "",
             {0, 400}, "Tracks that share a cell or hit are duplicates if cot θ and q/pT each agree within this χ².");
    d.flag({"compareAllParameters", "Compare all five parameters", {"!useSelector"}},
           TL_AT(quality.compareAllParameters), false,
           "Duplicates must also agree in φ, TIP and ZIP, and the smaller χ² wins, not the smaller TIP.");
    d.flag({"doSharedHitCut", "Clean shared hits", {"!useSelector"}}, TL_AT(quality.doSharedHitCut), true,
           "Clean tracks that share a hit, not only a cell.");
    d.number({"minHitsForSharingCut", "Layers to share a hit", {"doSharedHitCut", "!useSelector"}},
             TL_AT(quality.minHitsForSharingCut), 5, "", {0, 24},
             "A track with more layers may share its hit on the first barrel layer with a longer one.");
    d.flag({"useSimpleTripletCleaner", "Simple triplet cleaner", {"doSharedHitCut", "!useSelector"}},
           TL_AT(quality.useSimpleTripletCleaner), false,
           "Demote a triplet if any track on one of its hits has a smaller TIP, not only among triplets.");
    d.flag({"dupPassThrough", "Keep duplicates"}, TL_AT(quality.dupPassThrough), false,
           "Keep duplicates found after the fit, as loose.");
    d.flag({"doStats", "Fill the counters"}, TL_AT(quality.doStats), true, "Fill the counters.").aliases = {
        "fillStatistics"};
    d.specs.back().firstStage = Stage::Ntuplets;
}

void declareSelector(Declarations& d) {
    d.stage = Stage::Quality;
    d.flag({"useSelector", "Use the learned score"}, TL_AT(selector.use), false,
           "In place of the cleaning, score the tracks that pass the cuts, and give each hit to the best.");
    d.number({"minScore", "Least score", {"useSelector"}, mainCut}, TL_AT(selector.minScore), 0, "", {-10, 10},
             "Least score of a highPurity track. The score is the log of the odds that the track is true.");
    d.number({"maxSharedHits", "Most shared hits", {"useSelector"}}, TL_AT(selector.maxSharedHits), 0, "", {0, 2},
             "A track may share this many hits with better-scored ones.");
    const auto learned = [&](std::string_view key, std::string_view title, auto member, std::string_view help) {
        d.list(
            {key, title, {"useSelector"}}, member, Learned, [](const Detector&) { return ParameterValue{}; }, "",
            {-1e9, 1e9}, help);
    };
    learned("selector.trainedOn", "Training events", TL_AT(selector.trainedOn),
            "Written by training: what its events were like.");
    learned("selector.inputs", "Inputs of the score", TL_AT(selector.inputs),
            "Written by training: the range, mean and spread of each feature.");
    learned("selector.weights", "Weights of the score", TL_AT(selector.weights),
            "Written by training: the weights of the networks.");
}

} // namespace
} // namespace tracklens::declarations

namespace tracklens {

std::span<const ParameterSpec> parameterTable() {
    static const std::vector<ParameterSpec> table = [] {
        using namespace declarations;
        Declarations d;
        declareCells(d);
        declareLinks(d);
        declareNtupletsAndFit(d);
        declareSeeds(d);
        declareQuality(d);
        declareSelector(d);
        declareVertices(d);
        return std::move(d.specs);
    }();
    return table;
}

const ParameterSpec& specOfMember(const Parameters& parameters, const void* member) {
    const std::size_t offset = declarations::offsetIn(parameters, member);
    for (const ParameterSpec& spec : parameterTable()) {
        if (spec.offset == offset)
            return spec;
    }
    throw std::logic_error("a member of Parameters has no row in ParameterTable.cpp");
}

} // namespace tracklens
