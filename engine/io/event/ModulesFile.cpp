#include "engine/io/event/ModulesFile.h"

#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"

#include <tuple>

namespace tracklens {
namespace {

auto idsOf(const Module& module) {
    return std::tuple(module.volumeId, module.layerId, module.moduleId);
}

VectorColumns axisColumns(const Table& table, char axis) {
    const auto column = [&](char global) { return table.require({concat("rot_", global, axis)}); };
    return {column('x'), column('y'), column('z')};
}

void checkAxes(const Module& module, const Table& table) {
    const Vector3& u = module.axisU;
    const Vector3& v = module.axisV;
    const double overlap = double{u.x} * v.x + double{u.y} * v.y + double{u.z} * v.z;
    if (std::max({std::fabs(distanceBetween(u, {}) - 1), std::fabs(distanceBetween(v, {}) - 1), std::fabs(overlap)}) >
        0.02)
        failAt(table.origin(), table.line(), "the module's u and v axes are not perpendicular unit vectors");
}

bool liesOn(const Hit& hit, const Module& module) {
    constexpr float marginCm = 0.5F;
    const float reach = std::max(module.halfUAtMinV, module.halfUAtMaxV) + module.halfV + marginCm;
    const Vector3 d{hit.position.x - module.centre.x, hit.position.y - module.centre.y,
                    hit.position.z - module.centre.z};
    return d.x * d.x + d.y * d.y + d.z * d.z <= reach * reach;
}

} // namespace

std::vector<Module> parseModules(std::string_view text, const std::string& origin, double cmPerUnit) {
    Table table(text, origin, {PlaceColumns::layerNames, {"module_id"}, {"cx"}, {"cy"}, {"cz"}});
    const auto lengthColumn = [&](std::string_view name) {
        return table.require({name}, Dimension::Length, cmPerUnit);
    };
    const PlaceColumns place(table);
    const VectorColumns centre = table.requireVector("c", Dimension::Length, cmPerUnit);
    const VectorColumns axisU = axisColumns(table, 'u');
    const VectorColumns axisV = axisColumns(table, 'v');
    const Column minHalfU = lengthColumn("module_minhu");
    const Column maxHalfU = lengthColumn("module_maxhu");
    const Column halfV = lengthColumn("module_hv");
    const auto pitchU = table.find({"pitch_u"}, Dimension::Length, cmPerUnit);
    const auto pitchV = table.find({"pitch_v"}, Dimension::Length, cmPerUnit);
    std::vector<std::pair<Module, std::size_t>> rows;
    rows.reserve(table.rowsAtMost(limits::hits, "modules"));
    while (table.next()) {
        const LayerId layer = place.layer(table);
        const Module module{table.position(centre),
                            table.vector(axisU),
                            table.vector(axisV),
                            table.length(minHalfU),
                            table.length(maxHalfU),
                            table.length(halfV),
                            table.filled(pitchU) ? table.length(*pitchU) : 0,
                            table.filled(pitchV) ? table.length(*pitchV) : 0,
                            layer.volume,
                            layer.layer,
                            place.module(table)};
        checkAxes(module, table);
        rows.emplace_back(module, table.line());
    }
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(idsOf(row.first), row.second); });
    std::vector<Module> modules;
    modules.reserve(rows.size());
    for (const auto& [module, line] : rows) {
        if (!modules.empty() && idsOf(modules.back()) == idsOf(module))
            failAt(origin, line, "duplicate module: line ", rows[modules.size() - 1].second, " has the same ids");
        modules.push_back(module);
    }
    return modules;
}

bool attachFrames(HitTable& hits, const std::vector<Module>& modules) {
    std::size_t named = 0;
    std::size_t placed = 0;
    auto module = modules.end();
    for (Hit& hit : hits.hits) {
        const LayerId& layer = hits.layerIds[hit.layer];
        const std::tuple ids(layer.volume, layer.layer, hit.module);
        if (module == modules.end() || idsOf(*module) != ids)
            module = std::ranges::lower_bound(modules, ids, {}, idsOf);
        if (module == modules.end() || idsOf(*module) != ids)
            continue;
        ++named;
        placed += liesOn(hit, *module);
        hit.frame = module - modules.begin();
    }
    if (2 * placed > named || hits.hits.empty())
        return true;
    for (Hit& hit : hits.hits)
        hit.frame = noIndex;
    return false;
}

} // namespace tracklens
