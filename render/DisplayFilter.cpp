#include "render/DisplayFilter.h"

#include "render/Relatives.h"

#include <cmath>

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

void thinOut(std::vector<Index>& indices, std::size_t limit) {
    if (indices.size() <= limit)
        return;
    for (std::size_t i = 0; i < limit; ++i)
        indices[i] = indices[i * indices.size() / limit];
    indices.resize(limit);
}

bool passesPt(const Track& track, const SceneOptions& options) {
    return (options.leadingInFull && track.vertex == 0) ||
           (track.fit.valid() ? track.fit.helix.pt() : 0) >= options.minPt;
}

bool isInRegion(const Snapshot& snapshot, const Track& track, const Region& region) {
    if (!region.enabled)
        return true;
    return track.fit.valid()
               ? region.contains(track.fit.helix.eta(), track.fit.helix.phi)
               : region.contains(snapshot.fromBeamSpot(snapshot.hitPosition(snapshot.result->hitsOf(track).back())));
}

DisplayFilter::DisplayFilter(const Snapshot& snapshot, const SceneOptions& options,
                             const std::vector<ObjectRef>& selection, Narrowing narrowing)
    : m_snapshot(snapshot), m_event(*snapshot.event), m_result(*snapshot.result), m_graph(snapshot.graph()),
      m_options(options), m_narrowing(std::move(narrowing)),
      m_hiddenLayers(flagsOf(options.hiddenLayers, m_event.detector->layers.size())),
      m_hiddenPairs(flagsOf(options.hiddenPairs, m_event.detector->pairs.size())),
      m_gevPerCm(gevPerTeslaCm * std::abs(snapshot.settings.field.at(snapshot.settings.beamSpot).z)),
      m_passes(m_result.tracks.size()), m_onShownTrack(m_graph.cells.size()) {
    if (options.isolate)
        m_isolated = withRelatives(snapshot, selection);
    m_inRegion.reserve(m_event.hits.size());
    m_hitStates.reserve(m_event.hits.size());
    for (const Hit& hit : m_event.hits) {
        m_inRegion.push_back(options.region.contains(snapshot.fromBeamSpot(hit.position)) ? 1 : 0);
        m_hitStates.push_back(hit.layer == noLayer ? HitState::NotReconstructed : HitState::Unused);
    }
    for (Index index = 0; index < m_result.tracks.size(); ++index) {
        const Track& track = m_result.tracks[index];
        if (!(options.qualities & bit(track.quality)) || !passesPt(track, options) || !m_narrowing.passes(index))
            continue;
        m_passes[index] = 1;
        for (const Index cell : m_result.graph ? m_result.cellsOf(track) : std::span<const Index>())
            m_onShownTrack[cell] = true;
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
        const bool isWanted = m_narrowing.hits.empty()
                                  ? (m_options.hitStates & bit(stateOfHit(hit))) &&
                                        (m_options.filter.empty() || stateOfHit(hit) == HitState::Used)
                                  : m_narrowing.hits[hit] != 0;
        return isWanted && m_inRegion[hit] && (layer == noLayer || !m_hiddenLayers[layer]);
    });
}

/// The circle through the beam and both hits has the radius |a| |b| |a − b| / (2 |a × b|).
bool DisplayFilter::isStiff(const Cell& cell) const {
    if (m_options.minPt == 0)
        return true;
    const Vector3 a = m_snapshot.fromBeamSpot(m_snapshot.hitPosition(cell.inner));
    const Vector3 b = m_snapshot.fromBeamSpot(m_snapshot.hitPosition(cell.outer));
    const double lengths = std::hypot(a.x, a.y) * std::hypot(b.x, b.y) * std::hypot(a.x - b.x, a.y - b.y);
    return m_gevPerCm * lengths >= m_options.minPt * 2 * std::abs(a.x * b.y - a.y * b.x);
}

/// By a hash of the hits, so that the same ones stay in the sample while a cut is dragged.
bool DisplayFilter::isSampled(Index firstHit, Index lastHit) const {
    const std::uint64_t hash =
        ((std::uint64_t{firstHit} << 32 | lastHit) * 0x9e3779b97f4a7c15 >> 29) * 0xbf58476d1ce4e5b9;
    return m_options.filter.empty() && (hash >> 32) * m_options.cellStride >> 32 == 0;
}

std::vector<Index> DisplayFilter::cells() const {
    // Looked up by the cell's three flags: over millions of cells, branches on them would be slow.
    const auto flagsOfCell = [](const Cell& cell) { return cell.linked + 2 * cell.killed + 4 * cell.onTrack; };
    std::array<bool, 8> wanted{};
    for (unsigned flags = 0; flags < wanted.size(); ++flags) {
        const Cell cell{.linked = (flags & 1) != 0, .killed = (flags & 2) != 0, .onTrack = (flags & 4) != 0};
        wanted[flagsOfCell(cell)] = m_options.cellStates & bit(stateOf(cell));
    }
    return choose(ObjectKind::Cell, m_graph.cells.size(), m_options.cells, [&](Index index) {
        const Cell& cell = m_graph.cells[index];
        return wanted[flagsOfCell(cell)] && passesPairAndRegion(cell) &&
               (m_onShownTrack[index] || (isSampled(cell.inner, cell.outer) && isStiff(cell)));
    });
}

std::vector<Index> DisplayFilter::links() const {
    return choose(ObjectKind::Link, m_graph.links.size(), m_options.links, [&](Index index) {
        const Link& link = m_graph.links[index];
        const Cell& inner = m_graph.cells[link.inner];
        const Cell& outer = m_graph.cells[link.outer];
        return passesPairAndRegion(inner) && passesPairAndRegion(outer) &&
               ((m_onShownTrack[link.inner] && m_onShownTrack[link.outer]) ||
                (isSampled(inner.inner, outer.outer) && isStiff(inner) && isStiff(outer)));
    });
}

std::vector<Index> DisplayFilter::chooseTracks(bool shown) const {
    return choose(ObjectKind::Track, m_result.tracks.size(), shown, [&](Index index) {
        return m_passes[index] && isInRegion(m_snapshot, m_result.tracks[index], m_options.region);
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
    std::vector<bool> isWanted(m_result.vertices.size(), m_options.filter.empty());
    for (Index index = 0; index < m_result.tracks.size(); ++index) {
        if (const Index vertex = m_result.tracks[index].vertex; m_passes[index] && vertex != noIndex)
            isWanted[vertex] = true;
    }
    return choose(ObjectKind::Vertex, isWanted.size(), m_options.vertices,
                  [&](Index vertex) -> bool { return isWanted[vertex]; });
}

std::string DisplayFilter::omissions() const {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
    const auto addShare = [&](std::size_t part, std::size_t whole, const std::string& what) {
        add(groupedDigits(part) + " of " + groupedDigits(whole) + " " + what);
    };
    std::string rule = m_options.minPt > 0 ? "pT ≥ " + shortNumber(m_options.minPt) + " GeV" : "";
    if (m_options.leadingInFull && !rule.empty())
        rule = "leading vertex or " + rule;
    rule += (rule.empty() || m_options.filter.empty() ? "" : ", ") + m_options.filter;
    const auto hasQuality = [&](const Track& track) { return (m_options.qualities & bit(track.quality)) != 0; };
    if (!rule.empty())
        addShare(std::ranges::count(m_passes, 1), std::ranges::count_if(m_result.tracks, hasQuality),
                 "tracks (" + rule + ")");
    if (const std::size_t count = hits().size(); m_options.hits && count < m_event.hits.size())
        addShare(count, m_event.hits.size(), "hits");
    if (m_options.cellStride > 1 && m_options.filter.empty() && (m_options.cells || m_options.links))
        add("1 in " + groupedDigits(m_options.cellStride) + " of the other " + (m_options.cells ? "cells" : "links"));
    return isolates() ? "" : text;
}

SceneOptions adaptedTo(const Snapshot& snapshot, SceneOptions options, const Narrowing& narrowing) {
    constexpr std::ptrdiff_t mostTracks = 150;
    constexpr std::size_t mostCells = 60;
    const auto countShown = [&](double minPt) {
        options.minPt = minPt;
        return std::ranges::count_if(snapshot.result->tracks, [&](const Track& track) {
            return track.quality == Quality::HighPurity && passesPt(track, options) &&
                   narrowing.passes(static_cast<Index>(&track - snapshot.result->tracks.data()));
        });
    };
    const auto leads = [](const Track& track) { return track.vertex == 0; };
    options.leadingInFull = std::ranges::count_if(snapshot.result->tracks, leads) <= mostTracks * 3 / 4;
    for (const double minPt : {0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 10.0}) {
        if (countShown(minPt) <= mostTracks)
            break;
    }
    options.leadingInFull &= options.minPt > 0;
    options.hitStates = bit(HitState::Used) | (options.minPt > 0 ? 0 : bit(HitState::Unused));

    SceneOptions usual;
    usual.minPt = options.minPt;
    usual.leadingInFull = options.leadingInFull;
    const DisplayFilter filter(snapshot, usual);
    const auto others = std::ranges::count_if(filter.cells(), [&](Index cell) { return !filter.isOnShownTrack(cell); });
    options.cellStride = 1;
    for (int step = 0; static_cast<std::size_t>(others) > mostCells * options.cellStride; ++step)
        options.cellStride = step % 3 == 1 ? options.cellStride / 2 * 5 : options.cellStride * 2;
    options.adaptive = true;
    return options;
}

} // namespace tracklens
