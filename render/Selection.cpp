#include "render/Selection.h"

#include "engine/model/TracksByHit.h"
#include "render/Shapes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tracklens {
namespace {

/// A vertex that moves further than this, in cm, is taken for another one.
constexpr float vertexReach = 0.1F;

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
        std::ranges::sort(m_objects);
        m_objects.erase(std::unique(m_objects.begin(), m_objects.end()), m_objects.end());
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
            m_tracksByHit.emplace(result, m_snapshot.event->hits.size());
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

} // namespace tracklens
