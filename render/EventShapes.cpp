#include "render/EventShapes.h"

#include "engine/model/Mask.h"
#include "render/BeamLine.h"
#include "render/Shapes.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

constexpr std::size_t crowd = 400; // lines
/// So many vertices carry their rank in the views of the detector.
constexpr Index rankedVertices = 3;

struct Weight {
    double fromPt; ///< GeV
    float extraWidth;
};
constexpr std::array weights{Weight{0, 0}, Weight{2.5, 0.5F}, Weight{6, 1.2F}, Weight{15, 2.2F}};

/// The more lines there are, the fainter each, so that their density still shows.
double opacityFor(std::size_t count, double opaqueCount, double least) {
    return std::clamp(std::pow(opaqueCount / static_cast<double>(count + 1), 0.6), least, 0.95);
}

class EventDrawing {
public:
    EventDrawing(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                 const ColourMode& mode, const DisplayFilter& filter)
        : m_scene(scene), m_snapshot(snapshot), m_event(*snapshot.event), m_result(*snapshot.result),
          m_graph(snapshot.graph()), m_options(options), m_palette(palette),
          m_colouring(mode.make(snapshot, palette, options)), m_byLayer(mode.id == "layer"),
          m_byVertex(mode.id == "vertex"), m_filter(filter) {}

    void draw() {
        if (m_filter.isolates())
            m_scene.notes.emplace_back("Only the selection and what it is linked to");
        else if (m_options.region.enabled)
            m_scene.notes.emplace_back("Only the η–φ region of interest");
        m_scene.omissions = m_filter.omissions();
        drawCells();
        drawLinks();
        drawHits();
        drawNtuplets();
        drawTracks();
        add(std::move(m_usedHits)); // as beads on their tracks
        drawVertices();
    }

private:
    void add(Collection collection) {
        collection.fades = collection.views != beamLineOnly;
        m_scene.add(std::move(collection));
    }

    void noteIfTooMany(std::size_t count, const std::string& what) {
        if (count > m_options.maxLines)
            m_scene.notes.push_back("Drawing " + groupedDigits(m_options.maxLines) + " of " + groupedDigits(count) +
                                    " " + what);
    }

    std::vector<Index> limited(std::vector<Index> chosen, const std::string& what) {
        noteIfTooMany(chosen.size(), what);
        thinOut(chosen, m_options.maxLines);
        return chosen;
    }

    /// Where there are too many, those that took part in the most are kept.
    std::array<std::vector<Index>, cellStateNames.size()> cellsByState() {
        const auto chosen = m_filter.cells();
        std::array<std::vector<Index>, cellStateNames.size()> byState;
        for (const Index cell : chosen)
            byState[static_cast<std::size_t>(stateOf(m_graph.cells[cell]))].push_back(cell);
        std::size_t room = m_options.maxLines;
        for (const CellState state : {CellState::OnTrack, CellState::Linked, CellState::Killed, CellState::Unlinked}) {
            std::vector<Index>& cells = byState[static_cast<std::size_t>(state)];
            thinOut(cells, room);
            room -= cells.size();
        }
        noteIfTooMany(chosen.size(), "cells");
        return byState;
    }

    void drawCells() {
        const auto byState = cellsByState();
        Collection lines{"cells"};
        Collection ends{"ends of cells", Shape::Points, 4.5F};
        // Beside tracks, it is the cells on none of them that can be seen, and their state matters less.
        const bool isPlain = m_options.tracks && !(m_options.cellStates & ~SceneOptions().cellStates);
        const auto isCovered = [&](Index cell) { return m_options.tracks && m_filter.isOnShownTrack(cell); };
        std::size_t count = 0;
        for (const std::vector<Index>& cells : byState)
            count += std::ranges::count_if(cells, std::not_fn(isCovered));
        const std::array colours{m_palette.faint, m_palette.cell, m_palette.vermilion,
                                 mix(m_palette.cell, m_palette.text, 0.6)};
        for (const CellState state : {CellState::Unlinked, CellState::Killed, CellState::Linked, CellState::OnTrack}) {
            const auto slot = static_cast<std::size_t>(state);
            const Rgba own = isPlain ? m_palette.cell : colours[slot];
            const double opacity = isPlain ? opacityFor(count, 100, 0.04) : opacityFor(byState[slot].size(), 450, 0.04);
            for (const Index index : byState[slot]) {
                const Cell& cell = m_graph.cells[index];
                const Rgba colour = (m_byLayer ? m_palette.category(m_event.hits[cell.inner].layer) : own)
                                        .withOpacity(isCovered(index) ? opacity / 4 : opacity);
                lines.add({m_snapshot.hitPosition(cell.inner), m_snapshot.hitPosition(cell.outer)}, colour,
                          {ObjectKind::Cell, index});
                if (count > crowd || isCovered(index))
                    continue;
                for (const Index hit : {cell.inner, cell.outer})
                    ends.add({m_snapshot.hitPosition(hit)}, colour);
            }
            if (!isPlain && !m_byLayer && !byState[slot].empty())
                m_scene.addToLegend("Cells", {std::string(cellStateNames[slot]), own, Glyph::Cell});
        }
        if (isPlain && !m_byLayer && lines.count() > 0)
            m_scene.addToLegend("", {"linked cell", m_palette.cell, Glyph::Cell});
        lines.crowded = count > crowd;
        add(std::move(lines));
        add(std::move(ends));
    }

    /// A link is drawn as the bend between its two cells.
    void drawLinks() {
        const auto chosen = limited(m_filter.links(), "links");
        const Rgba colour = m_palette.link.withOpacity(opacityFor(chosen.size(), 1200, 0.12));
        Collection lines{.name = "links", .crowded = chosen.size() > crowd};
        for (const Index index : chosen) {
            const Cell& inner = m_graph.cells[m_graph.links[index].inner];
            const Vector3& joint = m_snapshot.hitPosition(inner.outer);
            for (const Index end : {inner.inner, m_graph.cells[m_graph.links[index].outer].outer})
                lines.add({joint, midpointOf(joint, m_snapshot.hitPosition(end))}, colour, {ObjectKind::Link, index});
        }
        add(std::move(lines));
        if (!chosen.empty())
            m_scene.addToLegend("", {"link", m_palette.link});
    }

    void drawHits() {
        std::array points{Collection{"used hits", Shape::Points}, Collection{"unused hits", Shape::Points},
                          Collection{"hits not reconstructed", Shape::Points}};
        const std::array colours{m_palette.usedHit, m_palette.unusedHit, m_palette.otherHit};
        const std::array names{"hit on a track", "other hit", "not reconstructed"};
        for (const Index hit : m_filter.hits()) {
            const auto state = static_cast<std::size_t>(m_filter.stateOfHit(hit));
            const std::uint16_t layer = m_event.hits[hit].layer;
            if (!isMasked(m_event, hit))
                points[state].add({m_snapshot.hitPosition(hit)},
                                  m_byLayer && layer != noLayer ? m_palette.category(layer) : colours[state],
                                  {ObjectKind::Hit, hit});
        }
        std::size_t count = 0; // of those that are at least as prominent
        for (std::size_t state = 0; state < points.size(); ++state) {
            count += points[state].count();
            points[state].size = count <= 40 ? 7 : count < 1000 ? 4 : count < 3000 ? 3 : count < 40'000 ? 2 : 1;
            points[state].lit = points[state].size > 3;
            points[state].crowded = points[state].size < (state == 0 ? 4 : 3) && !m_byLayer;
            if (points[state].count() > 0 && (!m_byLayer || state == 2))
                m_scene.addToLegend("", {count == points[state].count() && state < 2 ? "hit" : names[state],
                                         colours[state], Glyph::Dot});
        }
        add(std::move(points[2]));
        add(std::move(points[1]));
        m_usedHits = std::move(points[0]);
        if (m_byLayer && count > 0)
            addColourLegend();
    }

    void drawNtuplets() {
        const auto chosen = limited(m_filter.ntuplets(), "n-tuplets");
        const double opacity = opacityFor(chosen.size(), 800, 0.15);
        Collection lines{.name = "n-tuplets", .crowded = chosen.size() > crowd};
        for (const Index track : chosen) {
            const auto hits = m_result.hitsOf(m_result.tracks[track]);
            const Rgba colour = m_colouring.colourOf(track).withOpacity(opacity);
            for (std::size_t end = 1; end < hits.size(); ++end)
                lines.add({m_snapshot.hitPosition(hits[end - 1]), m_snapshot.hitPosition(hits[end])}, colour,
                          {ObjectKind::Track, track});
        }
        add(std::move(lines));
        if (!chosen.empty())
            addColourLegend();
    }

    void drawTracks() {
        const auto chosen = limited(m_filter.tracks(), "tracks");
        const double opacity = opacityFor(chosen.size(), m_byVertex ? 500 : 900, 0.25);
        const float width = chosen.size() <= 20 ? 2 : chosen.size() <= crowd ? 1.2F : 1;
        // The hard collision and the stiff tracks come last, and so in front.
        std::vector<Collection> lines;
        for (const bool leads : {false, true}) {
            for (const Weight& weight : weights) {
                lines.push_back({.name = std::string(leads ? "tracks of the leading vertex" : "tracks") +
                                         (weight.fromPt > 0 ? " above " + shortNumber(weight.fromPt) + " GeV" : ""),
                                 .size = width + weight.extraWidth + (leads ? 0.3F : 0),
                                 .crowded = chosen.size() > crowd});
            }
        }
        Collection points{"tracks along the beam", Shape::Points, 3, beamLineOnly};
        Collection bars{"track errors along the beam", Shape::Lines, 1, beamLineOnly};
        for (const Index index : chosen) {
            const Track& track = m_result.tracks[index];
            const bool leads = m_byVertex && track.vertex == 0;
            const auto heavier =
                std::ranges::upper_bound(weights, track.fit.valid() ? track.fit.helix.pt() : 0, {}, &Weight::fromPt);
            const Rgba colour = m_colouring.colourOf(index);
            const double share = m_byVertex && track.vertex == noIndex ? 0.5 : 1;
            addPath(lines[(leads ? weights.size() : 0) + (heavier - weights.begin() - 1)], trackPath(m_snapshot, index),
                    leads ? colour : colour.withOpacity(share * opacity * colour.alpha / 255),
                    {ObjectKind::Track, index});
            addTrackOnBeamLine(points, bars, m_snapshot, index, colour);
        }
        for (Collection& collection : lines)
            add(std::move(collection));
        add(std::move(bars));
        add(std::move(points));
        if (!chosen.empty())
            addColourLegend();
    }

    void drawVertices() {
        Collection points{.name = "vertices", .shape = Shape::Points, .size = 6, .lit = true};
        Collection rim{"rim of the leading vertex", Shape::Points, 15};
        Collection leading{.name = "leading vertex", .shape = Shape::Points, .size = 12, .lit = true};
        Collection onBeam{"vertices along the beam", Shape::Points, 7, beamLineOnly, false, false, true};
        Collection leadingOnBeam{"leading vertex along the beam", Shape::Points, 11, beamLineOnly, false, false, true};
        Collection bars{"vertex errors along the beam", Shape::Lines, 1, beamLineOnly};
        // Under any other colouring, gold and blue would have two meanings.
        const auto colourOf = [&](Index vertex) { return m_byVertex ? m_palette.vertex(vertex) : m_palette.text; };
        const std::vector<Index> chosen = m_filter.vertices();
        for (Index place = 0; const Index vertex : chosen) {
            const float z = m_result.vertices[vertex].z;
            const Vector3 at = m_snapshot.toDetectorFrame({0, 0, z});
            const Rgba colour = colourOf(vertex);
            const bool leads = vertex == 0 && m_options.ranks;
            (leads ? leading : points).add({at}, colour, {ObjectKind::Vertex, vertex});
            if (leads)
                rim.add({at}, m_palette.background);
            addVertexOnBeamLine(leads ? leadingOnBeam : onBeam, bars, m_snapshot, vertex, colour);
            if (!m_options.ranks)
                continue;
            const std::string rank = std::to_string(vertex);
            m_scene.labels.push_back({{z, 0, 0}, rank, colour, beamLineOnly, place < rankedVertices});
            // Seen along the beam, the first hides all others.
            if (place < rankedVertices)
                m_scene.labels.push_back(
                    {at, rank, colour, spatialViews & ~(place > 0 ? bit(ViewKind::RPhi) : 0), true});
            ++place;
        }
        for (Collection* collection : {&points, &rim, &leading, &bars, &onBeam, &leadingOnBeam})
            m_scene.add(std::move(*collection));
        if (!chosen.empty() && m_options.ranks)
            m_scene.addToLegend("", {"vertex rank, Σ pT²", colourOf(0), Glyph::Rank});
    }

    void addColourLegend() {
        if (std::ranges::find(m_scene.legends, m_colouring.legend.title, &Legend::title) == m_scene.legends.end())
            m_scene.legends.insert(m_scene.legends.begin(), m_colouring.legend);
    }

    Scene& m_scene;
    const Snapshot& m_snapshot;
    const Event& m_event;
    const Result& m_result;
    const CellGraph& m_graph;
    const SceneOptions& m_options;
    const Palette& m_palette;
    TrackColouring m_colouring;
    bool m_byLayer;
    bool m_byVertex;
    Collection m_usedHits;
    const DisplayFilter& m_filter;
};

} // namespace

void addEventShapes(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                    const ColourMode& mode, const DisplayFilter& filter) {
    EventDrawing(scene, snapshot, options, palette, mode, filter).draw();
}

} // namespace tracklens
