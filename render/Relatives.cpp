#include "render/Relatives.h"

#include "render/Shapes.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

bool contains(std::span<const Index> indices, Index index) {
    return std::ranges::find(indices, index) != indices.end();
}

} // namespace

std::vector<Index> tracksOf(const Snapshot& snapshot, ObjectRef object) {
    const Result& result = *snapshot.result;
    const std::vector<Index> hits = hitsOf(snapshot, object);
    const std::vector<Index> cells = object.kind == ObjectKind::Cell   ? std::vector{object.index}
                                     : object.kind == ObjectKind::Link ? cellsOf(snapshot, object)
                                                                       : std::vector<Index>();
    const auto belongs = [&](const Track& track) {
        if (object.kind == ObjectKind::Vertex)
            return track.vertex == object.index;
        if (!cells.empty())
            return std::ranges::all_of(cells, [&](Index cell) { return contains(result.cellsOf(track), cell); });
        return std::ranges::any_of(hits, [&](Index hit) { return contains(result.hitsOf(track), hit); });
    };
    std::vector<Index> tracks;
    for (Index track = 0; track < result.tracks.size(); ++track) {
        if (belongs(result.tracks[track]))
            tracks.push_back(track);
    }
    std::ranges::stable_sort(tracks, std::greater(), [&](Index index) {
        const Track& track = result.tracks[index];
        return std::pair(track.quality, track.fit.valid() ? track.fit.helix.pt() : 0);
    });
    return tracks;
}

std::vector<Index> cellsOf(const Snapshot& snapshot, ObjectRef object) {
    const CellGraph& graph = snapshot.graph();
    std::vector<Index> cells;
    if (object.kind == ObjectKind::Track && snapshot.result->graph) {
        const auto own = snapshot.result->cellsOf(snapshot.result->tracks[object.index]);
        cells.assign(own.begin(), own.end());
    } else if (object.kind == ObjectKind::Link) {
        cells = {graph.links[object.index].inner, graph.links[object.index].outer};
    } else if (object.kind == ObjectKind::Cell) {
        for (const Link& link : graph.links) {
            if (link.inner == object.index || link.outer == object.index)
                cells.push_back(link.inner == object.index ? link.outer : link.inner);
        }
    } else if (object.kind == ObjectKind::Hit) {
        for (Index cell = 0; cell < graph.cells.size(); ++cell) {
            if (graph.cells[cell].inner == object.index || graph.cells[cell].outer == object.index)
                cells.push_back(cell);
        }
    }
    return cells;
}

std::vector<ObjectRef> withRelatives(const Snapshot& snapshot, const std::vector<ObjectRef>& objects) {
    // Each search for relatives reads the whole result; a large selection is shown as it is.
    constexpr std::size_t mostSearches = 200;
    std::vector<ObjectRef> all = objects;
    for (const ObjectRef& object : objects) {
        if (object.kind != ObjectKind::Track && objects.size() > mostSearches)
            continue;
        for (const Index cell : cellsOf(snapshot, object))
            all.push_back({ObjectKind::Cell, cell});
        if (object.kind != ObjectKind::Track) {
            for (const Index track : tracksOf(snapshot, object))
                all.push_back({ObjectKind::Track, track});
        } else if (const Index vertex = snapshot.result->tracks[object.index].vertex; vertex != noIndex) {
            all.push_back({ObjectKind::Vertex, vertex});
        }
    }
    for (std::size_t i = 0, end = all.size(); i < end; ++i) {
        for (const Index hit : hitsOf(snapshot, all[i]))
            all.push_back({ObjectKind::Hit, hit});
    }
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

TrackSum sumOfTracks(const Snapshot& snapshot, const std::vector<ObjectRef>& objects, double massEach) {
    TrackSum sum;
    double energy = 0;
    std::array<double, 3> momentum{};
    for (const ObjectRef& object : objects) {
        if (object.kind != ObjectKind::Track || !snapshot.result->tracks[object.index].fit.valid())
            continue;
        const Helix& helix = snapshot.result->tracks[object.index].fit.helix;
        const double pt = helix.pt();
        ++sum.count;
        sum.charge += helix.charge();
        sum.sumPt += pt;
        momentum = {momentum[0] + pt * std::cos(double{helix.phi}), momentum[1] + pt * std::sin(double{helix.phi}),
                    momentum[2] + pt * helix.cotTheta};
        energy += std::hypot(pt, pt * helix.cotTheta, massEach);
    }
    const double total = std::hypot(momentum[0], momentum[1], momentum[2]);
    sum.mass = std::sqrt(std::max((energy - total) * (energy + total), 0.0));
    return sum;
}

Residual residualOf(const Snapshot& snapshot, const Helix& helix, Index hit) {
    const Vector3 point = snapshot.fromBeamSpot(snapshot.hitPosition(hit));
    const double s = helix.arcLengthTo(point);
    const Vector3 nearest = helix.positionAt(s);
    const double direction = helix.phi - helix.curvature * s;
    return {(point.y - nearest.y) * std::cos(direction) - (point.x - nearest.x) * std::sin(direction),
            point.z - nearest.z};
}

} // namespace tracklens
