#include "render/Selection.h"

#include "render/Shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace tracklens {
namespace {

/// A vertex that moves further than this, in cm, is taken for another one.
constexpr float vertexReach = 0.1F;

bool contains(std::span<const Index> indices, Index index) {
    return std::ranges::find(indices, index) != indices.end();
}

void sortUnique(std::vector<ObjectRef>& objects) {
    std::ranges::sort(objects);
    objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
}

/// For each hit, the tracks that contain it.
class TracksByHit {
public:
    explicit TracksByHit(const Snapshot& snapshot) : m_offsets(snapshot.event->hits.size() + 1) {
        const Result& result = *snapshot.result;
        for (const Track& track : result.tracks) {
            for (const Index hit : result.hitsOf(track))
                ++m_offsets[hit];
        }
        std::partial_sum(m_offsets.begin(), m_offsets.end(), m_offsets.begin());
        m_tracks.resize(m_offsets.back());
        for (auto track = static_cast<Index>(result.tracks.size()); track-- > 0;) {
            for (const Index hit : result.hitsOf(result.tracks[track]))
                m_tracks[--m_offsets[hit]] = track;
        }
    }

    std::span<const Index> operator[](Index hit) const {
        return std::span(m_tracks).subspan(m_offsets[hit], m_offsets[hit + 1] - m_offsets[hit]);
    }

private:
    std::vector<Index> m_offsets;
    std::vector<Index> m_tracks;
};

class Follower {
public:
    explicit Follower(const Snapshot& snapshot) : m_snapshot(snapshot) {}

    void add(const Anchor& anchor) {
        const std::size_t hitCount = m_snapshot.event->hits.size();
        if (std::ranges::any_of(anchor.hits, [&](Index hit) { return hit >= hitCount; }))
            return;
        if (anchor.kind == ObjectKind::Track)
            addTrack(anchor);
        else if (anchor.kind == ObjectKind::Vertex)
            addVertex(anchor);
        else if (anchor.kind == ObjectKind::Cell || anchor.kind == ObjectKind::Link)
            addCellOrLink(anchor);
        else if (anchor.index < sizeOf(anchor.kind))
            m_objects.push_back({anchor.kind, anchor.index});
    }

    Selection finish() {
        if (m_objects.size() > 1)
            sortUnique(m_objects);
        if (m_notes.size() > 1)
            return {m_objects, groupedDigits(m_notes.size()) + " of the selected objects changed. " + m_notes.front()};
        return {m_objects, m_notes.empty() ? "" : m_notes.front()};
    }

private:
    std::size_t sizeOf(ObjectKind kind) const {
        const Event& event = *m_snapshot.event;
        if (kind == ObjectKind::Module)
            return event.modules ? event.modules->size() : 0;
        return kind == ObjectKind::Hit        ? event.hits.size()
               : kind == ObjectKind::Particle ? event.truth.particles.size()
                                              : 0;
    }

    void addHits(const Anchor& anchor) {
        for (const Index hit : anchor.hits)
            m_objects.push_back({ObjectKind::Hit, hit});
        m_notes.push_back("The selected " + std::string(objectKindNames[static_cast<std::size_t>(anchor.kind)]) +
                          " is not made under these cuts. Its hits are selected instead.");
    }

    void addCellOrLink(const Anchor& anchor) {
        const CellGraph& graph = m_snapshot.graph();
        const auto joins = [&](const Cell& cell, std::size_t first) {
            return cell.inner == anchor.hits[first] && cell.outer == anchor.hits[first + 1];
        };
        const auto found = [&](const auto& items, auto matches) {
            const auto item = std::ranges::find_if(items, matches);
            if (item != items.end())
                m_objects.push_back({anchor.kind, static_cast<Index>(item - items.begin())});
            return item != items.end();
        };
        const bool isCell = anchor.kind == ObjectKind::Cell;
        if (anchor.hits.size() != (isCell ? 2U : 3U))
            return;
        if (!(isCell ? found(graph.cells, [&](const Cell& cell) { return joins(cell, 0); })
                     : found(graph.links, [&](const Link& link) {
                           return joins(graph.cells[link.inner], 0) && joins(graph.cells[link.outer], 1);
                       })))
            addHits(anchor);
    }

    void addVertex(const Anchor& anchor) {
        const auto& vertices = m_snapshot.result->vertices;
        const auto distance = [&](const Vertex& vertex) { return std::abs(vertex.z - anchor.z); };
        const auto nearest = std::ranges::min_element(vertices, {}, distance);
        if (nearest != vertices.end() && distance(*nearest) < vertexReach)
            m_objects.push_back({ObjectKind::Vertex, static_cast<Index>(nearest - vertices.begin())});
        else
            m_notes.emplace_back("The selected vertex is not found under these cuts.");
    }

    Index particleOf(const std::vector<Index>& hits) const {
        std::map<Index, std::size_t> counts;
        for (const Index hit : hits) {
            const Index particle = m_snapshot.event->hasTruth() ? m_snapshot.event->truth.particleOfHit[hit] : noIndex;
            if (2 * ++counts[particle] > hits.size())
                return particle;
        }
        return noIndex;
    }

    void addTrack(const Anchor& anchor) {
        const Result& result = *m_snapshot.result;
        if (!m_tracksByHit)
            m_tracksByHit.emplace(m_snapshot);
        std::map<Index, std::size_t> shared;
        for (const Index hit : anchor.hits) {
            for (const Index track : (*m_tracksByHit)[hit])
                ++shared[track];
        }
        const auto merit = [&](const std::pair<const Index, std::size_t>& entry) {
            const Track& track = result.tracks[entry.first];
            return std::tuple(entry.second, track.hitCount == entry.second, track.quality);
        };
        const auto best = std::ranges::max_element(shared, {}, merit);
        if (best != shared.end() && best->second >= 3 && 2 * best->second > anchor.hits.size()) {
            const Track& track = result.tracks[best->first];
            const std::string quality(qualityName(track.quality));
            m_objects.push_back({ObjectKind::Track, best->first});
            if (!std::ranges::equal(result.hitsOf(track), anchor.hits))
                m_notes.push_back("The selected track gave way to a " + quality + " one with " +
                                  std::to_string(best->second) + " of its " + std::to_string(anchor.hits.size()) +
                                  " hits.");
            else if (track.quality != anchor.quality)
                m_notes.push_back("The selected track was " + std::string(qualityName(anchor.quality)) +
                                  " and is now " + quality + ".");
        } else if (const Index particle = particleOf(anchor.hits); particle != noIndex) {
            m_objects.push_back({ObjectKind::Particle, particle});
            m_notes.emplace_back("The selected track is not made under these cuts. Its particle is selected instead.");
        } else {
            addHits(anchor);
        }
    }

    const Snapshot& m_snapshot;
    std::optional<TracksByHit> m_tracksByHit;
    std::vector<ObjectRef> m_objects;
    std::vector<std::string> m_notes;
};

} // namespace

Anchor anchorOf(const Snapshot& snapshot, ObjectRef object) {
    switch (object.kind) {
    case ObjectKind::Track:
        return {object.kind, noIndex, hitsOf(snapshot, object), 0, snapshot.result->tracks[object.index].quality};
    case ObjectKind::Cell:
    case ObjectKind::Link:
        return {object.kind, noIndex, hitsOf(snapshot, object)};
    case ObjectKind::Vertex:
        return {object.kind, noIndex, {}, snapshot.result->vertices[object.index].z};
    default:
        return {object.kind, object.index};
    }
}

Selection follow(const Snapshot& snapshot, const std::vector<Anchor>& anchors) {
    Follower follower(snapshot);
    for (const Anchor& anchor : anchors)
        follower.add(anchor);
    return follower.finish();
}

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
    sortUnique(all);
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
