#include "render/SceneBuilder.h"

#include "render/BeamLine.h"
#include "render/DetectorShapes.h"
#include "render/Selection.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

constexpr std::size_t crowd = 400; // lines

std::vector<char> flagsOf(const std::vector<Index>& indices, std::size_t size) {
    std::vector<char> flags(size);
    for (const Index index : indices) {
        if (index < size)
            flags[index] = 1;
    }
    return flags;
}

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

/// Draws the objects of one snapshot.
class EventDrawing {
public:
    EventDrawing(Scene& scene, const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                 const ColourMode& mode, const std::vector<ObjectRef>& selection)
        : m_scene(scene), m_snapshot(snapshot), m_event(*snapshot.event), m_result(*snapshot.result),
          m_graph(snapshot.graph()), m_options(options), m_palette(palette), m_colouring(mode.make(snapshot, palette)),
          m_byLayer(mode.id == "layer"), m_byVertex(mode.id == "vertex"),
          m_hiddenLayers(flagsOf(options.hiddenLayers, m_event.detector->layers.size())),
          m_hiddenPairs(flagsOf(options.hiddenPairs, m_event.detector->pairs.size())) {
        if (options.isolate && !selection.empty()) {
            m_isolated = withRelatives(snapshot, selection);
            scene.notes.emplace_back("Only the selection and what it is linked to");
        } else if (options.region.enabled) {
            scene.notes.emplace_back("Only the η–φ region of interest");
        }
        m_inRegion.reserve(m_event.hits.size());
        for (const Hit& hit : m_event.hits)
            m_inRegion.push_back(options.region.contains(snapshot.fromBeamSpot(hit.position)) ? 1 : 0);
    }

    void draw() {
        drawCells();
        drawLinks();
        drawHits();
        drawNtuplets();
        drawTracks();
        drawVertices();
    }

private:
    /// The isolated objects of a kind; without isolation, those that `shown` and `passes` let through.
    template <class Filter>
    std::vector<Index> choose(ObjectKind kind, std::size_t count, bool shown, Filter passes) const {
        std::vector<Index> chosen;
        for (const ObjectRef& object : m_isolated) {
            if (object.kind == kind)
                chosen.push_back(object.index);
        }
        for (Index index = 0; shown && m_isolated.empty() && index < count; ++index) {
            if (passes(index))
                chosen.push_back(index);
        }
        return chosen;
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

    bool passesFilters(const Cell& cell) const { return !m_hiddenPairs[cell.pair] && m_inRegion[cell.outer]; }

    std::vector<Index> chooseTracks(bool shown) const {
        return choose(ObjectKind::Track, m_result.tracks.size(), shown, [&](Index index) {
            const Track& track = m_result.tracks[index];
            if (!(m_options.qualities & bit(track.quality)))
                return false;
            if (!m_options.region.enabled)
                return true;
            return track.fit.valid() ? m_options.region.contains(track.fit.helix.eta(), track.fit.helix.phi)
                                     : m_inRegion[m_result.hitsOf(track).back()] != 0;
        });
    }

    /// By state. Where there are too many, those that took part in the most are kept.
    std::array<std::vector<Index>, cellStateNames.size()> chooseCells() {
        // Looked up by the cell's three flags: over millions of cells, branches on them would be slow.
        const auto flagsOfCell = [](const Cell& cell) { return cell.linked + 2 * cell.killed + 4 * cell.onTrack; };
        std::array<bool, 8> wanted{};
        for (unsigned flags = 0; flags < wanted.size(); ++flags) {
            const Cell cell{.linked = (flags & 1) != 0, .killed = (flags & 2) != 0, .onTrack = (flags & 4) != 0};
            wanted[flagsOfCell(cell)] = m_options.cellStates & bit(stateOf(cell));
        }
        const auto chosen = choose(ObjectKind::Cell, m_graph.cells.size(), m_options.cells, [&](Index cell) {
            return wanted[flagsOfCell(m_graph.cells[cell])] && passesFilters(m_graph.cells[cell]);
        });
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
        const auto byState = chooseCells();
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
        const auto chosen = limited(choose(ObjectKind::Link, m_graph.links.size(), m_options.links,
                                           [&](Index link) {
                                               return passesFilters(m_graph.cells[m_graph.links[link].inner]) &&
                                                      passesFilters(m_graph.cells[m_graph.links[link].outer]);
                                           }),
                                    "links");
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
        std::vector<HitState> states(m_event.hits.size(), HitState::Unused);
        for (const Track& track : m_result.tracks) {
            if (m_options.qualities & bit(track.quality)) {
                for (const Index hit : m_result.hitsOf(track))
                    states[hit] = HitState::Used;
            }
        }
        const auto stateOfHit = [&](Index hit) {
            return m_event.hits[hit].layer == noLayer ? HitState::NotReconstructed : states[hit];
        };
        const auto chosen = choose(ObjectKind::Hit, m_event.hits.size(), m_options.hits, [&](Index hit) {
            const std::uint16_t layer = m_event.hits[hit].layer;
            return (m_options.hitStates & bit(stateOfHit(hit))) && m_inRegion[hit] &&
                   (layer == noLayer || !m_hiddenLayers[layer]);
        });
        const float size = chosen.size() < 2000 ? 4 : chosen.size() < 40'000 ? 2 : 1;
        std::array points{Collection{"used hits", Shape::Points, size}, Collection{"unused hits", Shape::Points, size},
                          Collection{"hits not reconstructed", Shape::Points, size}};
        const std::array colours{m_palette.usedHit, m_palette.unusedHit, m_palette.otherHit};
        const double opacity = size > 2 || m_byLayer ? 1 : 0.8;
        for (const Index hit : chosen) {
            const auto state = static_cast<std::size_t>(stateOfHit(hit));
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
        if (!m_options.ntuplets)
            return;
        const auto chosen = limited(chooseTracks(true), "n-tuplets");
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
        const auto chosen = limited(chooseTracks(m_options.tracks), "tracks");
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
        for (const Index vertex :
             choose(ObjectKind::Vertex, m_result.vertices.size(), m_options.vertices, [](Index) { return true; })) {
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
    std::vector<char> m_hiddenLayers;
    std::vector<char> m_hiddenPairs;
    std::vector<char> m_inRegion; ///< by hit
    std::vector<ObjectRef> m_isolated;
};

void append(Scene& scene, const Scene& part) {
    scene.collections.insert(scene.collections.end(), part.collections.begin(), part.collections.end());
    scene.legends.insert(scene.legends.end(), part.legends.begin(), part.legends.end());
}

} // namespace

const ColourMode& SceneBuilder::colourMode(const SceneOptions& options, const Event& event) const {
    const auto mode = std::ranges::find(colourModes, options.colourMode, &ColourMode::id);
    return mode == colourModes.end() || (mode->needsTruth && !event.hasTruth()) ? colourModes.front() : *mode;
}

void SceneBuilder::updateSurroundings(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette) {
    const Event& event = *snapshot.event;
    const bool sameDetector = m_event && m_event->detector == event.detector && m_event->modules == event.modules;
    const Extent extentBefore = m_extent;
    if (m_event != snapshot.event) {
        // The extent only grows within one detector, so that the fisheye does not shift from event to event.
        const Extent extent = extentOf(event);
        m_extent = sameDetector ? Extent{std::max(extent.radius, m_extent.radius),
                                         std::max(extent.halfLength, m_extent.halfLength)}
                                : extent;
    }
    const bool allStale = !sameDetector || m_palette != &palette;
    if (allStale || m_detectorOptions != options.detector)
        m_detectorScene = options.detector.visible ? detectorScene(event, options.detector, palette) : Scene();
    const auto field = options.field ? std::optional(snapshot.settings.field) : std::nullopt;
    if (allStale || m_field != field || m_extent != extentBefore)
        m_fieldScene = field ? fieldScene(*field, m_extent, palette) : Scene();
    m_event = snapshot.event;
    m_palette = &palette;
    m_detectorOptions = options.detector;
    m_field = field;
}

Scene SceneBuilder::build(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                          const std::vector<ObjectRef>& selection) {
    Scene scene;
    if (!snapshot.event)
        return scene;
    updateSurroundings(snapshot, options, palette);
    append(scene, m_fieldScene);
    append(scene, m_detectorScene);
    if (substitute) {
        substitute(scene, snapshot, palette);
        return scene;
    }
    EventDrawing(scene, snapshot, options, palette, colourMode(options, *snapshot.event), selection).draw();
    for (const Overlay& overlay : overlays)
        overlay(scene, snapshot, palette);
    return scene;
}

Scene highlightScene(const Snapshot& snapshot, const std::vector<ObjectRef>& objects, const Palette& palette,
                     const TrackColouring* colouring) {
    constexpr std::size_t mostObjects = 5000;
    Scene scene;
    std::vector<ObjectRef> all = objects;
    for (const ObjectRef& object : objects) {
        if (object.kind == ObjectKind::Vertex) {
            for (const Index track : tracksOf(snapshot, object))
                all.push_back({ObjectKind::Track, track});
        }
    }
    if (all.size() > mostObjects) {
        scene.notes.push_back("Highlighting " + groupedDigits(mostObjects) + " of " + groupedDigits(all.size()));
        all.resize(mostObjects);
    }
    const bool few = all.size() <= 12;
    Collection lines{"highlighted lines", Shape::Lines, few ? 2.5F : all.size() <= 100 ? 1.6F : 1};
    Collection hits{"highlighted hits", Shape::Points, few ? 7.F : 3.F};
    Collection vertices{"highlighted vertices", Shape::Points, 11};
    Collection beamLines{"highlighted errors along the beam", Shape::Lines, few ? 2.F : 1.F, beamLineOnly};
    Collection beamPoints{"highlighted points along the beam", Shape::Points, few ? 8.F : 5.F, beamLineOnly};
    for (const ObjectRef& object : all) {
        const bool isTrack = object.kind == ObjectKind::Track;
        const Rgba colour = isTrack && colouring ? colouring->colourOf(object.index).withOpacity(1) : palette.selection;
        const std::vector<Vector3> outline = outlineOf(snapshot, object);
        addPath(lines, outline, colour, object);
        for (const Index hit : hitsOf(snapshot, object))
            hits.add({snapshot.hitPosition(hit)}, palette.selection, {ObjectKind::Hit, hit});
        if (isTrack) {
            addTrackOnBeamLine(beamPoints, beamLines, snapshot, object.index, colour);
        } else if (object.kind == ObjectKind::Vertex) {
            vertices.add({outline.front()}, colour, object);
            addVertexOnBeamLine(beamPoints, beamLines, snapshot, object.index, colour);
        }
    }
    for (Collection* collection : {&lines, &hits, &vertices, &beamLines, &beamPoints})
        scene.add(std::move(*collection));
    return scene;
}

} // namespace tracklens
