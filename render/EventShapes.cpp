#include "render/EventShapes.h"

#include "render/BeamLine.h"
#include "render/DisplayFilter.h"
#include "render/Shapes.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

constexpr std::size_t crowd = 400; // lines

/// Leaves an even sample of at most `limit`.
void thinOut(std::vector<Index>& indices, std::size_t limit) {
    if (indices.size() <= limit)
        return;
    for (std::size_t i = 0; i < limit; ++i)
        indices[i] = indices[i * indices.size() / limit];
    indices.resize(limit);
}

/// The more lines there are, the fainter each, so that their density still shows.
double opacityFor(std::size_t count, double opaqueCount, double least) {
    return std::clamp(std::pow(opaqueCount / static_cast<double>(count + 1), 0.6), least, 0.95);
}

class EventDrawing {
public:
    EventDrawing(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                 const ColourMode& mode, const std::vector<ObjectRef>& selection)
        : m_scene(scene), m_snapshot(snapshot), m_event(*snapshot.event), m_result(*snapshot.result),
          m_graph(snapshot.graph()), m_options(options), m_palette(palette), m_colouring(mode.make(snapshot, palette)),
          m_byLayer(mode.id == "layer"), m_byVertex(mode.id == "vertex"), m_filter(snapshot, options, selection) {}

    void draw() {
        if (m_filter.isolates())
            m_scene.notes.emplace_back("Only the selection and what it is linked to");
        else if (m_options.region.enabled)
            m_scene.notes.emplace_back("Only the η–φ region of interest");
        drawCells();
        drawLinks();
        drawHits();
        drawNtuplets();
        drawTracks();
        drawVertices();
    }

private:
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
        Legend legend{.title = "Cells", .views = spatialViews};
        for (const CellState state : {CellState::Unlinked, CellState::Killed, CellState::Linked, CellState::OnTrack}) {
            const auto slot = static_cast<std::size_t>(state);
            if (byState[slot].empty())
                continue;
            // Beside tracks, the cells that made them are the background.
            const bool quiet = m_options.tracks && (state == CellState::Linked || state == CellState::OnTrack);
            const Rgba own =
                quiet ? m_palette.detector
                      : std::array{m_palette.faint, m_palette.purple, m_palette.orange, m_palette.skyBlue}[slot];
            const double opacity = opacityFor(byState[slot].size(), quiet ? 60 : 450, 0.04);
            for (const Index index : byState[slot]) {
                const Cell& cell = m_graph.cells[index];
                const Rgba colour = m_byLayer ? m_palette.category(m_event.hits[cell.inner].layer) : own;
                lines.add({m_snapshot.hitPosition(cell.inner), m_snapshot.hitPosition(cell.outer)},
                          colour.withOpacity(opacity), {ObjectKind::Cell, index});
            }
            if (!quiet && !m_byLayer)
                legend.entries.insert(legend.entries.begin(), {std::string(cellStateNames[slot]), own});
        }
        lines.crowded = lines.count() > crowd;
        m_scene.add(std::move(lines));
        if (!legend.entries.empty())
            m_scene.legends.push_back(legend);
    }

    /// A link is drawn as the bend between its two cells.
    void drawLinks() {
        const auto chosen = limited(m_filter.links(), "links");
        const Rgba colour = m_palette.green.withOpacity(opacityFor(chosen.size(), 1200, 0.12));
        Collection lines{.name = "links", .crowded = chosen.size() > crowd};
        for (const Index index : chosen) {
            const Cell& inner = m_graph.cells[m_graph.links[index].inner];
            const Vector3& joint = m_snapshot.hitPosition(inner.outer);
            for (const Index end : {inner.inner, m_graph.cells[m_graph.links[index].outer].outer})
                lines.add({joint, midpointOf(joint, m_snapshot.hitPosition(end))}, colour, {ObjectKind::Link, index});
        }
        m_scene.add(std::move(lines));
    }

    void drawHits() {
        const auto chosen = m_filter.hits();
        const float size = chosen.size() < 2000 ? 4 : chosen.size() < 40'000 ? 2 : 1;
        std::array points{Collection{"used hits", Shape::Points, size}, Collection{"unused hits", Shape::Points, size},
                          Collection{"hits not reconstructed", Shape::Points, size}};
        const std::array colours{m_palette.usedHit, m_palette.unusedHit, m_palette.otherHit};
        const double opacity = size > 2 || m_byLayer ? 1 : 0.8;
        for (const Index hit : chosen) {
            const auto state = static_cast<std::size_t>(m_filter.stateOfHit(hit));
            const std::uint16_t layer = m_event.hits[hit].layer;
            const Rgba colour = m_byLayer && layer != noLayer ? m_palette.category(layer) : colours[state];
            points[state].add({m_snapshot.hitPosition(hit)}, colour.withOpacity(opacity), {ObjectKind::Hit, hit});
        }
        if (points.back().count() > 0)
            m_scene.legends.push_back({"Hits", {{"not reconstructed", m_palette.otherHit}}, false, spatialViews});
        for (std::size_t state = points.size(); state-- > 0;) {
            points[state].crowded = opacity < 1;
            m_scene.add(std::move(points[state]));
        }
        if (m_byLayer && !chosen.empty())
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
        m_scene.add(std::move(lines));
        if (!chosen.empty())
            addColourLegend();
    }

    void drawTracks() {
        const auto chosen = limited(m_filter.tracks(), "tracks");
        const double opacity = opacityFor(chosen.size(), m_byVertex ? 700 : 900, 0.25);
        Collection lines{"tracks"};
        Collection leading{"tracks of the leading vertex", Shape::Lines, 2.4F};
        Collection points{"tracks along the beam", Shape::Points, 3, beamLineOnly};
        Collection bars{"track errors along the beam", Shape::Lines, 1, beamLineOnly};
        for (const Index track : chosen) {
            const bool leads = m_byVertex && m_result.tracks[track].vertex == 0;
            const Rgba colour = m_colouring.colourOf(track);
            const double weight = m_byVertex && m_result.tracks[track].vertex == noIndex ? 0.6 : 1;
            addPath(leads ? leading : lines, trackPath(m_snapshot, track),
                    leads ? colour : colour.withOpacity(weight * opacity * colour.alpha / 255),
                    {ObjectKind::Track, track});
            addTrackOnBeamLine(points, bars, m_snapshot, track, colour);
        }
        lines.crowded = leading.crowded = chosen.size() > crowd;
        for (Collection* collection : {&lines, &leading, &bars, &points})
            m_scene.add(std::move(*collection));
        if (!chosen.empty())
            addColourLegend();
    }

    void drawVertices() {
        Collection points{"vertices", Shape::Points, 5};
        Collection leading{"leading vertex", Shape::Points, 10};
        Collection onBeam{"vertices along the beam", Shape::Points, 7, beamLineOnly};
        Collection leadingOnBeam{"leading vertex along the beam", Shape::Points, 11, beamLineOnly};
        Collection bars{"vertex errors along the beam", Shape::Lines, 1, beamLineOnly};
        for (const Index vertex : m_filter.vertices()) {
            const float z = m_result.vertices[vertex].z;
            const Rgba colour = m_palette.vertex(vertex);
            (vertex == 0 ? leading : points)
                .add({m_snapshot.toDetectorFrame({0, 0, z})}, vertex == 0 ? mix(colour, m_palette.text, 0.5) : colour,
                     {ObjectKind::Vertex, vertex});
            addVertexOnBeamLine(vertex == 0 ? leadingOnBeam : onBeam, bars, m_snapshot, vertex, colour);
            m_scene.labels.push_back({{z, 0, 0}, std::to_string(vertex), colour, beamLineOnly});
        }
        for (Collection* collection : {&points, &leading, &bars, &onBeam, &leadingOnBeam})
            m_scene.add(std::move(*collection));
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
    DisplayFilter m_filter;
};

} // namespace

void addEventShapes(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                    const ColourMode& mode, const std::vector<ObjectRef>& selection) {
    EventDrawing(scene, snapshot, options, palette, mode, selection).draw();
}

} // namespace tracklens
