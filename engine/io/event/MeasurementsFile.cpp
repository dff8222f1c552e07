#include "engine/io/event/MeasurementsFile.h"

#include "engine/io/Limits.h"

#include <algorithm>
#include <cmath>

namespace tracklens {

HitTable parseMeasurements(std::string_view text, const std::string& origin, const std::vector<Module>& modules,
                           std::vector<std::string>& notes) {
    Table table(text, origin, {{"geometry_id"}, {"local0"}, {"local1"}});
    const PlaceColumns place(table);
    const Column u = table.require({"local0"}, Dimension::Length, cmPerMm);
    const Column v = table.require({"local1"}, Dimension::Length, cmPerMm);
    const auto id = table.find({"measurement_id"});
    const auto varianceU = table.find({"var_local0"});
    const auto varianceV = table.find({"var_local1"});
    // ACTS writes 0 for what was not measured, and for hits that were not smeared.
    const auto sigmaOf = [&](const std::optional<Column>& column, const Column& along) {
        const double variance = table.filled(column) ? table.real(*column) : 0;
        return variance > 0 ? static_cast<float>(along.scale * std::sqrt(variance)) : unknownSigma;
    };
    const auto idsOf = [](const Module& module) {
        return std::tuple(module.volumeId, module.layerId, module.moduleId);
    };

    HitTable result;
    result.origin = origin;
    result.isActs = result.unitStated = true;
    result.hasIds = false;
    result.hits.reserve(table.rowsAtMost(limits::hits, "hits"));
    std::int64_t rows = 0;
    while (table.next()) {
        ++rows;
        const LayerId layer = place.layer(table);
        const std::tuple ids(layer.volume, layer.layer, place.module(table));
        const auto module = std::ranges::lower_bound(modules, ids, {}, idsOf);
        if (module == modules.end() || idsOf(*module) != ids)
            continue;
        const auto known = std::ranges::find(result.layerIds, layer) - result.layerIds.begin();
        if (known == std::ssize(result.layerIds))
            result.layerIds.push_back(layer);
        if (result.layerIds.size() > limits::layerIds)
            failAt(origin, table.line(), "the file names more layers than the limit of ", limits::layerIds);
        const float alongU = table.length(u);
        const float alongV = table.length(v);
        const auto at = [&](float Vector3::* axis) {
            return module->centre.*axis + alongU * module->axisU.*axis + alongV * module->axisV.*axis;
        };
        const Hit& hit = result.hits.emplace_back(Hit{.position = {at(&Vector3::x), at(&Vector3::y), at(&Vector3::z)},
                                                      .sigmaU = sigmaOf(varianceU, u),
                                                      .sigmaV = sigmaOf(varianceV, v),
                                                      .module = module->moduleId,
                                                      .layer = static_cast<std::uint16_t>(known)});
        if (hit.sigmaU != unknownSigma)
            result.cmPerErrorUnit = u.scale;
        result.ids.push_back(rows);
        result.measurements.push_back(id ? table.bits(*id) : rows - 1);
    }
    const std::int64_t leftOut = rows - std::ssize(result.hits);
    if (2 * leftOut > rows)
        failIn(origin, "most measurements lie on no flat module of detectors.csv");
    if (leftOut > 0)
        notes.push_back(concat(origin, ": ", leftOut,
                               " measurements lie on no flat module of detectors.csv, and are "
                               "left out"));
    return result;
}

} // namespace tracklens
