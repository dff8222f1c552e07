#include "render/DisplayFilter.h"

#include "render/Relatives.h"

namespace tracklens {
namespace {

std::vector<char> flagsOf(const std::vector<Index>& indices, std::size_t size) {
    std::vector<char> flags(size);
    for (const Index index : indices) {
        if (index < size)
            flags[index] = 1;
    }
    return flags;
}

} // namespace

bool isInRegion(const Snapshot& snapshot, const Track& track, const Region& region) {
    if (!region.enabled)
        return true;
    return track.fit.valid()
               ? region.contains(track.fit.helix.eta(), track.fit.helix.phi)
               : region.contains(snapshot.fromBeamSpot(snapshot.hitPosition(snapshot.result->hitsOf(track).back())));
}

DisplayFilter::DisplayFilter(const Snapshot& snapshot, const SceneOptions& options,
                             const std::vector<ObjectRef>& selection)
    : m_snapshot(snapshot), m_event(*snapshot.event), m_result(*snapshot.result), m_graph(snapshot.graph()),
      m_options(options), m_hiddenLayers(flagsOf(options.hiddenLayers, m_event.detector->layers.size())),
      m_hiddenPairs(flagsOf(options.hiddenPairs, m_event.detector->pairs.size())) {
    if (options.isolate)
        m_isolated = withRelatives(snapshot, selection);
    m_inRegion.reserve(m_event.hits.size());
    m_hitStates.reserve(m_event.hits.size());
    for (const Hit& hit : m_event.hits) {
        m_inRegion.push_back(options.region.contains(snapshot.fromBeamSpot(hit.position)) ? 1 : 0);
        m_hitStates.push_back(hit.layer == noLayer ? HitState::NotReconstructed : HitState::Unused);
    }
    for (const Track& track : m_result.tracks) {
        if (!(options.qualities & bit(track.quality)))
            continue;
        for (const Index hit : m_result.hitsOf(track)) {
            if (m_hitStates[hit] == HitState::Unused)
                m_hitStates[hit] = HitState::Used;
        }
    }
}

/// The isolated objects of a kind; without isolation, those that `shown` and `passes` let through.
template <class Condition>
std::vector<Index> DisplayFilter::choose(ObjectKind kind, std::size_t count, bool shown, Condition passes) const {
    std::vector<Index> chosen;
    for (const ObjectRef& object : m_isolated) {
        if (object.kind == kind)
            chosen.push_back(object.index);
    }
    for (Index index = 0; shown && !isolates() && index < count; ++index) {
        if (passes(index))
            chosen.push_back(index);
    }
    return chosen;
}

std::vector<Index> DisplayFilter::hits() const {
    return choose(ObjectKind::Hit, m_event.hits.size(), m_options.hits, [&](Index hit) {
        const std::uint16_t layer = m_event.hits[hit].layer;
        return (m_options.hitStates & bit(stateOfHit(hit))) && m_inRegion[hit] &&
               (layer == noLayer || !m_hiddenLayers[layer]);
    });
}

std::vector<Index> DisplayFilter::cells() const {
    // Looked up by the cell's three flags: over millions of cells, branches on them would be slow.
    const auto flagsOfCell = [](const Cell& cell) { return cell.linked + 2 * cell.killed + 4 * cell.onTrack; };
    std::array<bool, 8> wanted{};
    for (unsigned flags = 0; flags < wanted.size(); ++flags) {
        const Cell cell{.linked = (flags & 1) != 0, .killed = (flags & 2) != 0, .onTrack = (flags & 4) != 0};
        wanted[flagsOfCell(cell)] = m_options.cellStates & bit(stateOf(cell));
    }
    return choose(ObjectKind::Cell, m_graph.cells.size(), m_options.cells, [&](Index cell) {
        return wanted[flagsOfCell(m_graph.cells[cell])] && passesPairAndRegion(m_graph.cells[cell]);
    });
}

std::vector<Index> DisplayFilter::links() const {
    return choose(ObjectKind::Link, m_graph.links.size(), m_options.links, [&](Index index) {
        const Link& link = m_graph.links[index];
        return passesPairAndRegion(m_graph.cells[link.inner]) && passesPairAndRegion(m_graph.cells[link.outer]);
    });
}

std::vector<Index> DisplayFilter::chooseTracks(bool shown) const {
    return choose(ObjectKind::Track, m_result.tracks.size(), shown, [&](Index index) {
        const Track& track = m_result.tracks[index];
        return (m_options.qualities & bit(track.quality)) && isInRegion(m_snapshot, track, m_options.region);
    });
}

std::vector<Index> DisplayFilter::ntuplets() const {
    // An isolated track is drawn as its helix, and as an n-tuplet only on request.
    return m_options.ntuplets ? chooseTracks(true) : std::vector<Index>();
}

std::vector<Index> DisplayFilter::tracks() const {
    return chooseTracks(m_options.tracks);
}

std::vector<Index> DisplayFilter::vertices() const {
    return choose(ObjectKind::Vertex, m_result.vertices.size(), m_options.vertices, [](Index) { return true; });
}

} // namespace tracklens
