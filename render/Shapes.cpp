#include "render/Shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tracklens {
namespace {

std::vector<Vector3> positionsOf(const Snapshot& snapshot, ObjectRef object) {
    std::vector<Vector3> positions;
    for (const Index hit : hitsOf(snapshot, object))
        positions.push_back(snapshot.hitPosition(hit));
    return positions;
}

template <class Predicate>
std::vector<Index> hitsWhere(const Event& event, Predicate matches) {
    std::vector<Index> hits;
    for (Index hit = 0; hit < event.hits.size(); ++hit) {
        if (matches(hit))
            hits.push_back(hit);
    }
    std::ranges::stable_sort(hits, {}, [&](Index hit) {
        const Vector3& position = event.hits[hit].position;
        return std::hypot(position.x, position.y);
    });
    return hits;
}

} // namespace

Envelope extentOfLayers(const Detector& detector) {
    Envelope extent;
    for (const Layer& layer : detector.layers) {
        extent.radius = std::max(extent.radius, static_cast<float>(layer.maxR));
        extent.halfLength = std::max(extent.halfLength, static_cast<float>(std::max(-layer.minZ, layer.maxZ)));
    }
    return extent;
}

Envelope extentOf(const Event& event) {
    Envelope extent = extentOfLayers(*event.detector);
    const auto include = [&](const Vector3& point) {
        extent.radius = std::max(extent.radius, std::hypot(point.x, point.y));
        extent.halfLength = std::max(extent.halfLength, std::abs(point.z));
    };
    for (const Hit& hit : event.hits)
        include(hit.position);
    if (event.modules) {
        for (const Module& module : *event.modules)
            include(module.centre);
    }
    return extent;
}

std::vector<Vector3> helixPath(const Helix& helix, const Vector3& beamSpot, double from, double to, double maxTurn) {
    const double turn = std::abs(helix.curvature * (to - from));
    const int steps = static_cast<int>(std::fmin(std::ceil(turn / maxTurn), 500)) + 1;
    std::vector<Vector3> path;
    path.reserve(steps + 1);
    for (int step = 0; step <= steps; ++step) {
        const Vector3 point = helix.positionAt(from + (to - from) * step / steps);
        path.push_back({point.x + beamSpot.x, point.y + beamSpot.y, point.z + beamSpot.z});
    }
    return path;
}

std::vector<Vector3> trackPath(const Snapshot& snapshot, Index track, double maxTurn) {
    const Track& own = snapshot.result->tracks[track];
    if (!own.fit.valid())
        return positionsOf(snapshot, {ObjectKind::Track, track});
    const Vector3 last = snapshot.fromBeamSpot(snapshot.hitPosition(snapshot.result->hitsOf(own).back()));
    constexpr double overshoot = 1.06;
    return helixPath(own.fit.helix, snapshot.settings.beamSpot, 0, overshoot * own.fit.helix.arcLengthTo(last),
                     maxTurn);
}

std::vector<Vector3> particlePath(const Snapshot& snapshot, Index particle) {
    const Particle& own = snapshot.event->truth.particles[particle];
    if (!own.hasKinematics)
        return {};
    const Vector3 origin = snapshot.fromBeamSpot(own.origin);
    const Helix helix = Helix::fromParticle(origin, own.momentum, own.charge, snapshot.settings.field.at(own.origin).z);
    const Envelope extent = extentOfLayers(*snapshot.event->detector);
    const double step = std::min<double>(extent.radius, extent.halfLength / std::hypot(1.0, helix.cotTheta)) / 32;
    const double from = helix.arcLengthTo(origin);
    double to = from + step;
    for (int steps = 0; steps < 200 && std::abs(helix.curvature) * (to - from) < std::numbers::pi; ++steps) {
        const Vector3 point = helix.positionAt(to);
        if (std::hypot(point.x, point.y) > extent.radius || std::abs(point.z) > extent.halfLength)
            break;
        to += step;
    }
    return helixPath(helix, snapshot.settings.beamSpot, from, to);
}

std::vector<Index> hitsOf(const Snapshot& snapshot, ObjectRef object) {
    const Event& event = *snapshot.event;
    const CellGraph& graph = snapshot.graph();
    switch (object.kind) {
    case ObjectKind::Hit:
        return {object.index};
    case ObjectKind::Cell:
        return {graph.cells[object.index].inner, graph.cells[object.index].outer};
    case ObjectKind::Link: {
        const Link& link = graph.links[object.index];
        return {graph.cells[link.inner].inner, graph.cells[link.inner].outer, graph.cells[link.outer].outer};
    }
    case ObjectKind::Track: {
        const auto hits = snapshot.result->hitsOf(snapshot.result->tracks[object.index]);
        return {hits.begin(), hits.end()};
    }
    case ObjectKind::Particle:
        return hitsWhere(event,
                         [&](Index hit) { return event.hasTruth() && event.truth.particleOfHit[hit] == object.index; });
    case ObjectKind::Module:
        return hitsWhere(event, [&](Index hit) { return event.hits[hit].frame == object.index; });
    default:
        return {};
    }
}

std::vector<Vector3> outlineOf(const Snapshot& snapshot, ObjectRef object) {
    switch (object.kind) {
    case ObjectKind::Track:
        return trackPath(snapshot, object.index);
    case ObjectKind::Vertex:
        return {snapshot.toDetectorFrame({0, 0, snapshot.result->vertices[object.index].z})};
    case ObjectKind::Particle:
        return snapshot.event->truth.particles[object.index].hasKinematics ? particlePath(snapshot, object.index)
                                                                           : positionsOf(snapshot, object);
    case ObjectKind::Module: {
        const auto corners = cornersOf((*snapshot.event->modules)[object.index]);
        return {corners[0], corners[1], corners[2], corners[3], corners[0]};
    }
    default:
        return positionsOf(snapshot, object);
    }
}

std::array<Vector3, 4> cornersOf(const Module& module) {
    const auto at = [&](float u, float v) {
        return Vector3{module.centre.x + u * module.axisU.x + v * module.axisV.x,
                       module.centre.y + u * module.axisU.y + v * module.axisV.y,
                       module.centre.z + u * module.axisU.z + v * module.axisV.z};
    };
    return {at(-module.halfUAtMinV, -module.halfV), at(module.halfUAtMinV, -module.halfV),
            at(module.halfUAtMaxV, module.halfV), at(-module.halfUAtMaxV, module.halfV)};
}

void addPath(Collection& lines, const std::vector<Vector3>& path, Rgba colour, ObjectRef object) {
    for (std::size_t end = 1; end < path.size(); ++end)
        lines.add({path[end - 1], path[end]}, colour, object);
}

void addDashes(Collection& lines, const std::vector<Vector3>& path, double period, Rgba colour, ObjectRef object) {
    constexpr double drawnShare = 0.55;
    double start = 0; // of the segment, in periods along the path
    for (std::size_t end = 1; end < path.size(); ++end) {
        const Vector3& from = path[end - 1];
        const Vector3& to = path[end];
        const double length = std::fmin(std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) / period, 1000);
        const auto at = [&](double place) {
            return pointBetween(from, to, static_cast<float>(std::clamp((place - start) / length, 0.0, 1.0)));
        };
        for (auto dash = static_cast<int>(start); length > 0 && dash < start + length; ++dash) {
            if (dash + drawnShare > start)
                lines.add({at(dash), at(dash + drawnShare)}, colour, object);
        }
        start += length;
    }
}

void addQuad(Collection& triangles, const std::array<Vector3, 4>& corners, Rgba colour, ObjectRef object) {
    triangles.add({corners[0], corners[1], corners[2]}, colour, object);
    triangles.add({corners[0], corners[2], corners[3]}, colour, object);
}

} // namespace tracklens
