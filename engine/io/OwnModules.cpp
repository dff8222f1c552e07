#include "engine/io/OwnModules.h"

#include "engine/io/text/Strings.h"
#include "engine/simulation/ModuleLayout.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

/// A hit this near to a module is taken to be its own, in cm. Neighbours lie at least 0.5 cm apart.
constexpr float onModule = 0.1F;
/// A module this near still gives the axes: another version of a layout moves modules, but hardly turns them.
constexpr float nearModule = 1.5F;

/// From the module's rectangle.
float distanceFromModule(const Module& module, const Vector3& point) {
    const Vector3 d{point.x - module.centre.x, point.y - module.centre.y, point.z - module.centre.z};
    const auto along = [&](const Vector3& axis) { return d.x * axis.x + d.y * axis.y + d.z * axis.z; };
    const float u = along(module.axisU);
    const float v = along(module.axisV);
    const float beyondU = std::max(std::fabs(u) - module.halfUAtMaxV, 0.0F);
    const float beyondV = std::max(std::fabs(v) - module.halfV, 0.0F);
    return std::sqrt(std::max(along(d) - u * u - v * v, 0.0F) + beyondU * beyondU + beyondV * beyondV);
}

/// The modules of one layer.
class ModuleFinder {
public:
    explicit ModuleFinder(const std::vector<Module>& modules) : m_modules(modules) {}

    /// In ascending order of their ids, which have no gaps.
    void add(Index frame) {
        const Module& module = m_modules[frame];
        m_byId.push_back(frame);
        m_reachZ = std::max(m_reachZ, module.halfUAtMaxV * std::fabs(module.axisU.z) +
                                          module.halfV * std::fabs(module.axisV.z) + nearModule);
    }

    /// noIndex if none is near.
    Index frameOf(const Hit& hit) {
        if (m_byId.empty())
            return noIndex;
        const Index place = hit.module - m_modules[m_byId.front()].moduleId;
        if (place < m_byId.size() && distanceFromModule(m_modules[m_byId[place]], hit.position) < onModule)
            return m_byId[place];
        return nearest(hit.position);
    }

private:
    Index nearest(const Vector3& point) {
        const auto zOf = [&](Index frame) { return m_modules[frame].centre.z; };
        if (m_byZ.empty())
            std::ranges::stable_sort(m_byZ = m_byId, {}, zOf);
        Index best = noIndex;
        float least = nearModule;
        for (auto frame = std::ranges::lower_bound(m_byZ, point.z - m_reachZ, {}, zOf);
             frame != m_byZ.end() && zOf(*frame) <= point.z + m_reachZ; ++frame) {
            if (const float distance = distanceFromModule(m_modules[*frame], point); distance < least) {
                least = distance;
                best = *frame;
            }
        }
        return best;
    }

    const std::vector<Module>& m_modules;
    std::vector<Index> m_byId;
    std::vector<Index> m_byZ;
    float m_reachZ = 0;
};

} // namespace

void OwnModules::attachTo(Event& event) {
    const Detector& detector = *event.detector;
    if (event.modules || std::ranges::none_of(detector.layers, hasTiltedModules))
        return;
    event.modules = m_layouts.get({}, event.detector, "", [&] {
        std::vector<Module> modules = layOutModules(detector);
        std::erase_if(modules, [&](const Module& module) { return detector.layers[module.layer].rings.empty(); });
        return modules;
    });
    std::vector<ModuleFinder> finders(detector.layers.size(), ModuleFinder(*event.modules));
    for (Index frame = 0; frame < event.modules->size(); ++frame)
        finders[(*event.modules)[frame].layer].add(frame);
    std::size_t astray = 0;
    for (Hit& hit : event.hits) {
        if (hit.layer == noLayer)
            continue;
        hit.frame = finders[hit.layer].frameOf(hit);
        astray += hit.frame == noIndex && hasTiltedModules(detector.layers[hit.layer]);
    }
    if (astray > 0)
        event.notes.push_back(concat("Some hits in the tilted layers of ", detector.name,
                                     " lie on none of its modules, so their errors are taken along phi and z. "
                                     "A detectors.csv gives the true axes"));
}

} // namespace tracklens
