#include "engine/io/event/ModulesFile.h"

#include "engine/io/Limits.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/Recognition.h"

#include <map>
#include <tuple>

namespace tracklens {
namespace {

auto idsOf(const Module& module) {
    return std::tuple(module.volumeId, module.layerId, module.moduleId);
}

/// Modules go by numbers, so a layer's name stands for the numbers that the detector gives it.
class LayerNumbers {
public:
    explicit LayerNumbers(const Detector* detector) : m_detector(detector) {}

    /// Volume and layer; nothing for a name that the detector lacks.
    std::optional<std::pair<Index, Index>> of(const LayerId& id, const Vector3& position) {
        if (id.label.empty() || !m_detector)
            return std::pair(id.volume, id.layer);
        auto known = m_lookups.find(id);
        if (known == m_lookups.end())
            known = m_lookups.try_emplace(id, *m_detector, std::vector{id}).first;
        const std::uint16_t layer = known->second.layerAt(0, radiusOf(position), position.z);
        if (layer == noLayer)
            return std::nullopt;
        return std::pair(m_detector->layers[layer].volumeId, m_detector->layers[layer].layerId);
    }

private:
    const Detector* m_detector;
    std::map<LayerId, LayerLookup> m_lookups;
};

struct ModuleRow {
    Module module;
    LayerId layer; ///< as the file gives it
    std::size_t line = 0;
};

void checkDistinct(const ModuleRow& first, const ModuleRow& second, const std::string& origin) {
    if (idsOf(first.module) != idsOf(second.module))
        return;
    if (first.layer == second.layer)
        failAt(origin, second.line, "duplicate module: line ", first.line, " has the same ids");
    failAt(origin, second.line, "module ", second.module.moduleId, " of ", second.layer.description(),
           " cannot be told from that of ", first.layer.description(), " on line ", first.line,
           ": the detector gives both layers the same volume and layer number");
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

/// The half lengths of a module, in TrackML's columns or as the bounds of ACTS.
class OutlineColumns {
public:
    OutlineColumns(const Table& table, double cmPerUnit)
        : m_type(table.find({"module_hv"}, Dimension::Length, 1) ? std::nullopt : table.find({"bounds_type"})) {
        const Names names = m_type ? Names{"bound_param0", "bound_param1", "bound_param2", "bound_param3"}
                                   : Names{"module_minhu", "module_maxhu", "module_hv"};
        for (const std::string_view name : names)
            m_lengths.push_back(table.require({name}, Dimension::Length, cmPerUnit));
    }

    /// Along u at both ends, and along v. Nothing for a surface of ACTS that is no flat sensor, such as a layer.
    std::optional<std::array<float, 3>> read(Table& table) const {
        constexpr int rectangle = 6; // min u, min v, max u, max v
        constexpr int trapezoid = 7; // as in TrackML
        const auto at = [&](std::size_t i) { return table.length(m_lengths[i]); };
        const std::int64_t type = m_type ? table.integer(*m_type) : trapezoid;
        if (type == trapezoid)
            return std::array{at(0), at(1), at(2)};
        if (type != rectangle)
            return std::nullopt;
        const float halfU = std::max(-at(0), at(2));
        return std::array{halfU, halfU, std::max(-at(1), at(3))};
    }

private:
    std::optional<Column> m_type;
    std::vector<Column> m_lengths;
};

bool liesOn(const Hit& hit, const Module& module) {
    constexpr float marginCm = 0.5F;
    const float reach = std::max(module.halfUAtMinV, module.halfUAtMaxV) + module.halfV + marginCm;
    const Vector3 d{hit.position.x - module.centre.x, hit.position.y - module.centre.y,
                    hit.position.z - module.centre.z};
    return d.x * d.x + d.y * d.y + d.z * d.z <= reach * reach;
}

} // namespace

std::vector<Module> parseModules(std::string_view text, const std::string& origin, double cmPerUnit,
                                 const Detector* detector) {
    Table table(text, origin, {PlaceColumns::layerNames, {"module_id"}, {"cx"}, {"cy"}, {"cz"}});
    const PlaceColumns place(table);
    const VectorColumns centre = table.requireVector("c", Dimension::Length, cmPerUnit);
    const VectorColumns axisU = axisColumns(table, 'u');
    const VectorColumns axisV = axisColumns(table, 'v');
    const OutlineColumns outline(table, cmPerUnit);
    const auto pitchU = table.find({"pitch_u"}, Dimension::Length, cmPerUnit);
    const auto pitchV = table.find({"pitch_v"}, Dimension::Length, cmPerUnit);
    LayerNumbers numbers(detector);
    std::vector<ModuleRow> rows;
    rows.reserve(table.rowsAtMost(limits::hits, "modules"));
    while (table.next()) {
        const std::optional<std::array<float, 3>> half = outline.read(table);
        if (!half || (place.isActs() && place.module(table) == 0)) // ACTS also lists passive surfaces
            continue;
        const LayerId layer = place.layer(table);
        const Vector3 position = table.position(centre);
        const auto ids = numbers.of(layer, position);
        if (!ids)
            continue;
        const Module module{position,
                            table.vector(axisU),
                            table.vector(axisV),
                            (*half)[0],
                            (*half)[1],
                            (*half)[2],
                            table.filled(pitchU) ? std::max(table.length(*pitchU), 0.0F) : 0,
                            table.filled(pitchV) ? std::max(table.length(*pitchV), 0.0F) : 0,
                            ids->first,
                            ids->second,
                            place.module(table)};
        checkAxes(module, table);
        rows.push_back({module, layer, table.line()});
    }
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(idsOf(row.module), row.line); });
    std::vector<Module> modules;
    modules.reserve(rows.size());
    for (const ModuleRow& row : rows) {
        if (!modules.empty())
            checkDistinct(rows[modules.size() - 1], row, origin);
        modules.push_back(row.module);
    }
    return modules;
}

bool attachFrames(HitTable& hits, const std::vector<Module>& modules, const Detector* detector) {
    LayerNumbers numbers(detector);
    std::size_t named = 0;
    std::size_t placed = 0;
    auto module = modules.end();
    for (Hit& hit : hits.hits) {
        const auto layer = numbers.of(hits.layerIds[hit.layer], hit.position);
        if (!layer)
            continue;
        const std::tuple ids(layer->first, layer->second, hit.module);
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
