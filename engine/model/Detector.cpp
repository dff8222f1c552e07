#include "engine/model/Detector.h"

#include "engine/model/Error.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace tracklens {
namespace {

bool joinSameLayers(const LayerPair& a, const LayerPair& b) {
    return a.inner == b.inner && a.outer == b.outer;
}

} // namespace

bool repeats(const LayerPair& a, const LayerPair& b) {
    return joinSameLayers(a, b) && a.minZ == b.minZ && a.maxZ == b.maxZ && a.innerR == b.innerR &&
           a.outerWindow == b.outerWindow && a.stepZ == b.stepZ;
}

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
        if (std::ranges::count_if(detector.pairs, [&](const LayerPair& other) { return repeats(pair, other); }) > 1)
            throw Error("the detector lists the layer pair " + pairName(detector, id) +
                        " twice, with the same windows");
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
    const auto earlier = std::count_if(detector.pairs.begin(), detector.pairs.begin() + pair,
                                       [&](const LayerPair& other) { return joinSameLayers(other, layers); });
    return detector.layers[layers.inner].name + " → " + detector.layers[layers.outer].name +
           (earlier > 0 ? std::format(" ({})", earlier + 1) : "");
}

Index mirrorLayer(const Detector& detector, Index layer) {
    const Layer& own = detector.layers[layer];
    if (own.kind == LayerKind::Barrel)
        return layer;
    const auto overlapsReflection = [&](const Layer& other) {
        constexpr double slack = 0.1; // cm
        return &other != &own && other.kind == LayerKind::Disk && other.minZ <= slack - own.minZ &&
               other.maxZ >= -own.maxZ - slack && other.minR < own.maxR && other.maxR > own.minR;
    };
    if (std::ranges::count_if(detector.layers, overlapsReflection) != 1)
        return noIndex;
    return std::ranges::find_if(detector.layers, overlapsReflection) - detector.layers.begin();
}

Index mirrorPair(const Detector& detector, Index pair) {
    const LayerPair& own = detector.pairs[pair];
    const Index inner = mirrorLayer(detector, own.inner);
    const Index outer = mirrorLayer(detector, own.outer);
    // Among several listings, the one whose window in z is nearest to the reflected one.
    Index mirror = noIndex;
    double least = INFINITY;
    for (Index id = 0; id < detector.pairs.size(); ++id) {
        const LayerPair& other = detector.pairs[id];
        const double distance = std::abs(other.minZ + own.maxZ) + std::abs(other.maxZ + own.minZ);
        if (other.inner == inner && other.outer == outer && (distance < least || (distance == least && id == pair))) {
            least = distance;
            mirror = id;
        }
    }
    return mirror;
}

} // namespace tracklens
