#include "engine/model/Detector.h"

#include "engine/model/Error.h"

#include <algorithm>
#include <format>

namespace tracklens {

Index longestPath(const Detector& detector) {
    const std::size_t layerCount = detector.layers.size();
    if (layerCount > maxLayers)
        throw Error(std::format("the detector has {} layers; the limit is {}", layerCount, maxLayers));
    for (const LayerPair& pair : detector.pairs) {
        if (pair.inner >= layerCount || pair.outer >= layerCount)
            throw Error(
                std::format("the layer pair {} → {} names a layer that the detector lacks", pair.inner, pair.outer));
    }
    for (Index id = 0; id < detector.pairs.size(); ++id) {
        const LayerPair& pair = detector.pairs[id];
        const auto isSame = [&](const LayerPair& other) {
            return other.inner == pair.inner && other.outer == pair.outer;
        };
        if (std::ranges::count_if(detector.pairs, isSame) > 1)
            throw Error("the detector lists the layer pair " + pairName(detector, id) + " twice");
    }
    std::vector<Index> depth(layerCount, 1);
    Index longest = 1;
    for (bool changed = true; changed;) {
        changed = false;
        for (const LayerPair& pair : detector.pairs) {
            if (depth[pair.outer] > depth[pair.inner])
                continue;
            depth[pair.outer] = depth[pair.inner] + 1;
            longest = std::max(longest, depth[pair.outer]);
            changed = true;
            if (longest > layerCount)
                throw Error("the detector's layer pairs form a loop");
        }
    }
    if (longest > maxLayersOnTrack)
        throw Error(
            std::format("the layer pairs allow a track through {} layers; the limit is {}", longest, maxLayersOnTrack));
    return longest;
}

Index barrelRank(const Detector& detector, Index layer) {
    const Layer& own = detector.layers[layer];
    if (own.kind != LayerKind::Barrel)
        return noIndex;
    return std::ranges::count_if(
        detector.layers, [&](const Layer& other) { return other.kind == LayerKind::Barrel && other.minR < own.minR; });
}

std::string pairName(const Detector& detector, Index pair) {
    const LayerPair& layers = detector.pairs[pair];
    return detector.layers[layers.inner].name + " → " + detector.layers[layers.outer].name;
}

} // namespace tracklens
