#include "engine/io/event/HitPool.h"

#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"

namespace tracklens {

bool HitPool::suits(const HitTable& table) const {
    // Staggered ladders and tilted blades give a layer a depth of up to a fifth of its distance.
    const auto isNear = [](double value, double min, double max) {
        return value > 0.85 * min - 0.3 && value < 1.15 * max + 0.3;
    };
    std::ptrdiff_t lead = 0;
    bool sharesLayer = m_extents.empty();
    for (const Hit& hit : table.hits) {
        const auto found = m_extents.find(table.layerIds[hit.layer]);
        if (found == m_extents.end())
            continue;
        const Extent& extent = found->second;
        const bool mayBeDisk = extent.maxZ - extent.minZ <= extent.maxR - extent.minR;
        const bool fits = isNear(radiusOf(hit.position), extent.minR, extent.maxR) ||
                          (mayBeDisk && isNear(std::fabs(hit.position.z), extent.minZ, extent.maxZ));
        lead += fits ? 1 : -3; // three hits in four must fit
        sharesLayer = true;
    }
    // A lone particle may cross none of the layers seen so far; a full event that does so is of another detector.
    const bool isFull = table.hits.size() > 10 * table.layerIds.size();
    return (sharesLayer ? lead >= 0 : !isFull) && m_extents.size() + table.layerIds.size() <= 2 * limits::layerIds;
}

void HitPool::add(const HitTable& table, const Truth& truth) {
    if (m_hits.origin.empty()) {
        m_hits.origin = table.origin;
        m_hits.unitStated = table.unitStated;
        m_hits.cmPerUnit = table.cmPerUnit;
    }
    const auto firstParticle = static_cast<Index>(m_truth.particles.size());
    m_truth.particles.insert(m_truth.particles.end(), truth.particles.begin(), truth.particles.end());
    for (std::size_t i = 0; i < table.hits.size(); ++i) {
        Hit& hit = m_hits.hits.emplace_back(table.hits[i]);
        const auto [place, isNew] = m_extents.try_emplace(table.layerIds[hit.layer]);
        Extent& extent = place->second;
        if (isNew) {
            extent.layer = m_hits.layerIds.size();
            m_hits.layerIds.push_back(place->first);
        }
        hit.layer = extent.layer;
        const double r = radiusOf(hit.position);
        const double z = std::fabs(hit.position.z);
        extent = {extent.layer, std::min(extent.minR, r), std::max(extent.maxR, r), std::min(extent.minZ, z),
                  std::max(extent.maxZ, z)};
        m_hits.ids.push_back(std::ssize(m_hits.hits));
        const Index particle = truth.particleOfHit.empty() ? noIndex : truth.particleOfHit[i];
        m_truth.particleOfHit.push_back(particle == noIndex ? noIndex : firstParticle + particle);
    }
}

} // namespace tracklens
