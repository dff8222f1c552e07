#include "engine/io/field/FieldGridding.h"

#include "engine/io/Limits.h"
#include "engine/io/text/FileError.h"

#include <algorithm>

namespace tracklens {
namespace {

std::size_t offsetOf(const FieldGrid& grid, const std::array<Index, 3>& at) {
    return (std::size_t{at[0]} * grid.axes[1].count + at[1]) * grid.axes[2].count + at[2];
}

double pointCount(const FieldGrid& grid) {
    return 1. * grid.axes[0].count * grid.axes[1].count * grid.axes[2].count;
}

FieldAxis findAxis(const FieldSamples& samples, std::size_t axis) {
    std::vector<float> values;
    for (const FieldSamples::Point& point : samples.points) {
        if (values.empty() || values.back() != point.position[axis])
            values.push_back(point.position[axis]);
    }
    std::ranges::sort(values);
    const double span = double{values.back()} - values.front();
    values.erase(std::ranges::unique(values, [&](float a, float b) { return double{b} - a <= 1e-6 * span; }).begin(),
                 values.end());
    const std::string_view name = axis == 2 ? "z" : axis == 1 ? "y" : samples.kind == FieldKind::Cartesian ? "x" : "r";
    if (values.size() == 1)
        return {values[0], 1, 1};
    const double step = span / static_cast<double>(values.size() - 1);
    if (step < 1e-6 || span > 1e9)
        failIn(samples.origin, "the steps of ", step, " in ", name, " suit no detector");
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::fabs(values[i] - (values[0] + static_cast<double>(i) * step)) > 0.01 * step)
            failIn(samples.origin, "the grid is not evenly spaced in ", name, ": its ", values.size(), " values from ",
                   values[0], " to ", values.back(), " include ", values[i]);
    }
    return {values[0], static_cast<float>(step), static_cast<Index>(values.size())};
}

void fill(FieldMap& map, const FieldSamples& samples) {
    if (pointCount(map.grid) > static_cast<double>(samples.points.size()))
        failAt(samples.origin, samples.points.back().line, "the file ends after ", samples.points.size(),
               " points, and its grid has ", map.grid.axes[0].count, " × ", map.grid.axes[1].count, " × ",
               map.grid.axes[2].count);
    map.values.resize(static_cast<std::size_t>(pointCount(map.grid)));
    std::vector<Index> lines(map.values.size());
    for (const FieldSamples::Point& point : samples.points) {
        std::array<Index, 3> at{};
        for (std::size_t a = 0; a < 3; ++a) {
            const FieldAxis& axis = map.grid.axes[a];
            at[a] = std::min<Index>(std::lround((double{point.position[a]} - axis.first) / axis.step), axis.count - 1);
        }
        const std::size_t offset = offsetOf(map.grid, at);
        if (lines[offset] != 0)
            failAt(samples.origin, point.line, "line ", lines[offset], " gives the field at the same point");
        lines[offset] = point.line;
        map.values[offset] = point.value;
    }
}

/// Trackers' maps reach from 1 m to 20 m, which tells the unit in most cases; the note lets the user correct it.
/// ACTS writes mm, however small the map.
void chooseUnit(FieldMap& map, bool hasActsHeader, std::vector<std::string>& notes) {
    float reach = 0;
    for (const FieldAxis& axis : map.grid.axes)
        reach = std::max({reach, std::fabs(axis.first), std::fabs(axis.first + axis.step * (axis.count - 1))});
    const auto [unit, cm] = reach >= (hasActsHeader ? 100 : 1000) ? std::pair("mm", 0.1F)
                            : reach > 20                          ? std::pair("cm", 1.F)
                                                                  : std::pair("m", 100.F);
    for (FieldAxis& axis : map.grid.axes) {
        axis.first *= cm;
        axis.step *= cm;
    }
    notes.push_back(concat(map.source, " states no unit of length and is read in ", unit, ", so that it reaches ",
                           reach * cm, " cm; --field-units sets another"));
}

/// In z the components across the beam change sign; in x or y, that component does.
void mirror(FieldMap& map, std::size_t axis) {
    const FieldMap half = map;
    const Index middle = half.grid.axes[axis].count - 1;
    map.grid.axes[axis].first = -map.grid.axes[axis].step * static_cast<float>(middle);
    map.grid.axes[axis].count = 2 * middle + 1;
    if (pointCount(map.grid) > limits::fieldPoints)
        failIn(map.source, "mirrored, the map has more field points than the limit of ", limits::fieldPoints);
    map.values.clear();
    for (Index i = 0; i < map.grid.axes[0].count; ++i) {
        for (Index j = 0; j < map.grid.axes[1].count; ++j) {
            for (Index k = 0; k < map.grid.axes[2].count; ++k) {
                std::array at{i, j, k};
                const bool reflected = at[axis] < middle;
                at[axis] = reflected ? middle - at[axis] : at[axis] - middle;
                const Vector3& b = half.values[offsetOf(half.grid, at)];
                map.values.push_back({reflected && axis != 1 ? -b.x : b.x, reflected && axis != 0 ? -b.y : b.y, b.z});
            }
        }
    }
}

} // namespace

FieldMap arrangeOnGrid(const FieldSamples& samples, std::vector<std::string>& notes) {
    if (samples.points.empty())
        failIn(samples.origin, "the field map has no points");
    FieldMap map{
        samples.origin, {samples.kind, {findAxis(samples, 0), findAxis(samples, 1), findAxis(samples, 2)}}, {}};
    const bool cartesian = samples.kind == FieldKind::Cartesian;
    if (!cartesian && map.grid.axes[0].first < 0)
        failIn(samples.origin, "the radius ", map.grid.axes[0].first, " is negative; the columns must be r z Br Bz");
    fill(map, samples);
    if (!samples.unitKnown)
        chooseUnit(map, samples.hasActsHeader, notes);
    for (std::size_t axis = cartesian ? 0 : 2; axis < 3; ++axis) {
        if (map.grid.axes[axis].first == 0 && map.grid.axes[axis].count > 1) {
            mirror(map, axis);
            notes.push_back(concat(map.source, " starts at ", "xyz"[axis], " = 0 and is mirrored there"));
        }
    }
    return map;
}

} // namespace tracklens
