#include "engine/io/cmssw/PairGraph.h"

#include "engine/config/PairsInUse.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/text/Strings.h"

#include <cmath>

namespace tracklens::cmssw {
namespace {

constexpr Index phase2Barrels = 4;
/// The first disk at +z, and at −z.
constexpr std::array phase2FirstDisks{4.0, 16.0};

std::vector<ListedPair> flatPhase2Graph() {
    std::vector<ListedPair> pairs;
    const auto fromBarrel = [&](double barrel, double disk) {
        for (const double first : phase2FirstDisks)
            pairs.push_back({barrel, first + disk});
    };
    const auto alongDisks = [&](int from, int to, int step) {
        for (const double first : phase2FirstDisks) {
            for (int disk = from; disk < to; ++disk)
                pairs.push_back({first + disk, first + disk + step});
        }
    };
    for (const double barrel : {0, 1, 2}) {
        pairs.push_back({barrel, barrel + 1});
        fromBarrel(barrel, 0);
    }
    alongDisks(0, 7, 1);
    for (const double barrel : {0, 1}) {
        pairs.push_back({barrel, barrel + 2});
        fromBarrel(barrel, 1);
        fromBarrel(barrel, 2);
    }
    alongDisks(7, 11, 1);
    alongDisks(0, 7, 2);
    return pairs;
}

} // namespace

bool isPhase2Detector(const Detector& detector) {
    const std::vector<Layer>& layers = detector.layers;
    if (layers.size() != phase2PixelLayers && layers.size() != phase2PixelLayers + 3)
        return false;
    for (Index id = 0; id < layers.size(); ++id) {
        if ((layers[id].kind == LayerKind::Disk) != (id >= phase2Barrels && id < phase2PixelLayers))
            return false;
    }
    return true;
}

std::vector<ListedPair> compiledPhase2Graph(const Producer& producer) {
    if (producer.release < CmsswRelease::From16p0)
        return flatPhase2Graph();
    // Those of the bundled detector, by their layers, with the outer tracker last; the middle before −z before +z.
    std::vector<LayerPair> sorted = loadDetector("cms-phase2")->pairs;
    std::ranges::sort(sorted, {}, [](const LayerPair& pair) {
        return std::tuple(pair.outer >= phase2PixelLayers, pair.inner, pair.outer, pair.minZ != -pair.maxZ, pair.minZ);
    });
    std::vector<ListedPair> pairs;
    for (const LayerPair& pair : sorted) {
        if (pair.outer < phase2PixelLayers || producer.topology == CmsswProducer::Phase2OT)
            pairs.push_back({1.0 * pair.inner, 1.0 * pair.outer, Interval{pair.minZ, pair.maxZ}});
    }
    return pairs;
}

std::vector<Index> matchPairs(const std::vector<ListedPair>& listed, const Detector& detector) {
    std::vector<Index> matches;
    matches.reserve(listed.size());
    std::vector<bool> taken(detector.pairs.size());
    for (const ListedPair& given : listed) {
        Index best = noIndex;
        double least = 0;
        for (Index id = 0; id < detector.pairs.size(); ++id) {
            const LayerPair& own = detector.pairs[id];
            if (taken[id] || own.inner != given.inner || own.outer != given.outer)
                continue;
            const double distance =
                given.window ? std::abs(own.minZ - given.window->min) + std::abs(own.maxZ - given.window->max) : 0;
            if (best == noIndex || distance < least) {
                best = id;
                least = distance;
            }
        }
        if (best != noIndex)
            taken[best] = true;
        matches.push_back(best);
    }
    return matches;
}

std::vector<Index> exportedPairs(const Parameters& parameters, const Detector& detector, const Producer& producer) {
    std::vector<Index> pairs;
    for (Index id = 0; id < detector.pairs.size(); ++id) {
        const LayerPair& pair = detector.pairs[id];
        if (isBuilt(detector, id, parameters) && std::max(pair.inner, pair.outer) < producer.layerCount(detector))
            pairs.push_back(id);
    }
    return pairs;
}

std::string listedPairName(const ListedPair& pair, const Detector& detector) {
    const auto name = [&](double layer) {
        const bool known = layer >= 0 && layer < detector.layers.size() && layer == std::floor(layer);
        return known ? detector.layers[static_cast<Index>(layer)].name : concat(layer);
    };
    return name(pair.inner) + " → " + name(pair.outer);
}

} // namespace tracklens::cmssw
