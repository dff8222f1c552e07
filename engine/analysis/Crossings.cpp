#include "engine/analysis/Crossings.h"

#include "engine/analysis/HitResiduals.h"

#include <algorithm>
#include <numbers>

namespace tracklens {
namespace {

std::optional<Vector3> crossingPoint(const Helix& helix, const Vector3& beamSpot, const Layer& layer) {
    constexpr double margin = 0.5; // cm
    const auto at = [&](double arc) {
        const Vector3 point = helix.positionAt(arc);
        return Vector3{point.x + beamSpot.x, point.y + beamSpot.y, point.z + beamSpot.z};
    };
    const auto radiusAt = [&](double arc) { return std::hypot(at(arc).x, at(arc).y); };
    if (layer.kind == LayerKind::Disk) {
        const double arc = ((layer.minZ + layer.maxZ) / 2 - beamSpot.z - helix.zip) / helix.cotTheta;
        const bool isInside = arc > 0 && arc < 2 * layer.maxR && std::abs(arc * helix.curvature) < std::numbers::pi &&
                              radiusAt(arc) > layer.minR + margin && radiusAt(arc) < layer.maxR - margin;
        return isInside ? std::optional(at(arc)) : std::nullopt;
    }
    const double radius = (layer.minR + layer.maxR) / 2;
    double arc = radius;
    for (int round = 0; round < 6; ++round)
        arc *= radius / radiusAt(arc);
    const bool isInside =
        std::abs(radiusAt(arc) - radius) < 0.05 && at(arc).z > layer.minZ + margin && at(arc).z < layer.maxZ - margin;
    return isInside ? std::optional(at(arc)) : std::nullopt;
}

Index nearestModule(std::span<const Module* const> modules, const Vector3& point) {
    const auto nearest = std::ranges::min_element(modules, {}, [&](const Module* module) {
        const Vector3 off{module->centre.x - point.x, module->centre.y - point.y, module->centre.z - point.z};
        return off.x * off.x + off.y * off.y + off.z * off.z;
    });
    return nearest == modules.end() ? noIndex : (*nearest)->moduleId;
}

} // namespace

std::vector<LayerCrossing> crossingsOf(const Event& event, const Vector3& beamSpot, const Result& result,
                                       Quality minQuality) {
    const std::vector<Layer>& layers = event.detector->layers;
    std::vector<std::vector<const Module*>> modules(layers.size());
    for (const Module& module : event.modules ? std::span(*event.modules) : std::span<const Module>()) {
        if (module.layer != noLayer)
            modules[module.layer].push_back(&module);
    }
    std::vector<LayerCrossing> crossings;
    for (Index index = 0; index < result.tracks.size(); ++index) {
        const Track& track = result.tracks[index];
        if (track.quality < minQuality || !track.fit.valid())
            continue;
        // One hit to a layer, or a displaced layer would vouch for itself.
        std::vector<Index> hits;
        std::vector<bool> hasHit(layers.size());
        for (const Index hit : result.hitsOf(track)) {
            if (const Index layer = event.hits[hit].layer; layer != noLayer && !hasHit[layer]) {
                hasHit[layer] = true;
                hits.push_back(hit);
            }
        }
        const std::vector<HitResiduals> residuals = hitResiduals(event, hits, beamSpot);
        for (std::size_t k = 0; k < hits.size(); ++k) {
            const Hit& hit = event.hits[hits[k]];
            LayerCrossing& crossing =
                crossings.emplace_back(LayerCrossing{index, hit.layer, hits[k], hit.module, hit.position});
            if (residuals.empty())
                continue;
            const auto& [across, along] = residuals[k].planes;
            crossing.across = across.value;
            crossing.along = along.value;
            crossing.pull = std::hypot(across.pull(), along.pull()) / std::numbers::sqrt2;
        }
        for (Index layer = 0; layer < layers.size(); ++layer) {
            if (const auto point =
                    hasHit[layer] ? std::nullopt : crossingPoint(track.fit.helix, beamSpot, layers[layer]))
                crossings.push_back({index, layer, noIndex, nearestModule(modules[layer], *point), *point});
        }
    }
    return crossings;
}

} // namespace tracklens
