#include "render/playback/StepScene.h"

#include "render/BeamLine.h"
#include "render/playback/StepShapes.h"

#include <cmath>
#include <set>

namespace tracklens {
namespace {

constexpr std::size_t mostLines = 20'000; // of one group

/// The first part of a path; `fraction` counts its segments, not its length.
std::vector<Vector3> startOf(std::vector<Vector3> path, double fraction) {
    if (fraction >= 1 || path.size() < 2)
        return path;
    const double reach = fraction * static_cast<double>(path.size() - 1);
    const auto whole = static_cast<std::size_t>(reach);
    const auto t = static_cast<float>(reach - static_cast<double>(whole));
    path.resize(whole + 2);
    path.back() = pointBetween(path[whole], path.back(), t);
    return path;
}

class StepDrawing {
public:
    StepDrawing(Scene& scene, const Playback& playback, const PlaybackStep& step, const Palette& palette,
                double progress)
        : m_scene(scene), m_playback(playback), m_step(step), m_palette(palette), m_progress(progress),
          m_snapshot{playback.event, playback.settings, playback.result}, m_graph(m_snapshot.graph()) {}

    void draw() {
        if (m_step.window)
            drawWindow(*m_step.window);
        for (const bool beneath : {true, false}) {
            for (const StepGroup& group : m_step.groups) {
                if (!group.items.empty() && liesBeneath(group) == beneath)
                    draw(group);
            }
        }
        if (!m_legend.entries.empty())
            m_scene.legends.push_back(m_legend);
    }

private:
    const Vector3& at(Index hit) const { return m_snapshot.hitPosition(hit); }

    static bool isRestOfEvent(const StepGroup& group) {
        return group.role == StepRole::Context && group.what == StepItems::Hits;
    }

    /// A twin or a duplicate nearly coincides with what beat it, so it is drawn as a broad band below that.
    bool isBand(const StepGroup& group) const {
        return m_step.closeUp && m_step.chapter >= Chapter::Fishbone && group.role == StepRole::Rejected &&
               group.what <= StepItems::Tracks && group.items.size() <= 12;
    }

    bool liesBeneath(const StepGroup& group) const { return isRestOfEvent(group) || isBand(group); }

    Rgba colourOf(const StepGroup& group) const {
        const std::array rejected{m_palette.vermilion, m_palette.purple, m_palette.yellow, m_palette.orange};
        const Rgba own = rejected[group.shade % rejected.size()];
        switch (group.role) {
        case StepRole::Context:
            return m_palette.faint;
        case StepRole::Fresh:
            return m_palette.green;
        case StepRole::Rejected:
            return group.shade / rejected.size() % 2 ? mix(own, m_palette.text, 0.55) : own;
        case StepRole::Subject:
            return m_palette.selection;
        default:
            return m_palette.skyBlue;
        }
    }

    Rgba colourOf(const StepGroup& group, Index item) const {
        const bool isVertex = group.what >= StepItems::Vertices;
        if (group.role == StepRole::ByLayer)
            return m_palette.category(m_snapshot.event->hits[item].layer);
        if (group.role == StepRole::ByVertex)
            return m_palette.vertex(isVertex ? item : m_snapshot.result->tracks[item].vertex);
        return group.role == StepRole::Rejected ? mix(m_palette.skyBlue, colourOf(group), m_progress) : colourOf(group);
    }

    /// The more there is to draw, the thinner and fainter each piece, so that the density still shows.
    void chooseStyle(const StepGroup& group, std::size_t count) {
        const auto rejects = [](const StepGroup& other) {
            return other.role == StepRole::Rejected && !other.items.empty();
        };
        const bool isContext = group.role == StepRole::Context;
        const bool standsBack =
            isContext || (group.role == StepRole::Kept && std::ranges::any_of(m_step.groups, rejects) &&
                          m_step.chapter > Chapter::Links);
        const std::string name = "playback " + std::to_string(m_scene.collections.size());
        m_lines = {name + " lines", Shape::Lines,
                   count <= 12                   ? 3.5F
                   : count <= 100                ? 2
                   : count <= 400 && !standsBack ? 1.5F
                                                 : 1};
        m_points = {name + " points", Shape::Points,
                    count <= 12     ? 10.F
                    : count <= 100  ? 7.F
                    : count <= 2000 ? 4.F
                                    : 2.F};
        m_leading = {name + " leading lines", Shape::Lines, count <= 12 ? 3.5F : 2.4F};
        m_lines.crowded = m_leading.crowded = m_points.crowded = count > 400 && group.what < StepItems::TracksOnBeam;
        const double share = (isContext ? 60.0 : standsBack ? 150.0 : 400.0) / static_cast<double>(count);
        m_opacity = std::clamp(std::pow(share, 0.6), 0.03, isContext ? 0.55 : 1);
        if (group.what >= StepItems::TracksOnBeam) {
            m_lines.views = m_points.views = m_step.view == StepView::BeamLine ? beamLineOnly : spatialViews;
            m_points.size = group.what != StepItems::TracksOnBeam ? 9 : std::max(m_points.size, 4.F);
        } else if (group.what == StepItems::Rays) {
            m_lines.size = count <= 12 ? 2.5F : 1.2F;
        } else if (isBand(group)) {
            m_lines.size = 9;
        } else if (isRestOfEvent(group) && !m_step.closeUp) {
            m_points.size = count <= 2000 ? 3 : 1;
        }
    }

    void draw(const StepGroup& group) {
        const std::size_t total = group.items.size();
        const std::size_t count = group.what == StepItems::Hits ? total : std::min(total, mostLines);
        chooseStyle(group, count);
        // Backwards, so that the leading vertex comes on top.
        for (std::size_t left = count; left-- > 0;)
            draw(group, group.items[left * total / count]);
        for (Collection* collection : {&m_lines, &m_leading, &m_points})
            add(std::move(*collection), !isRestOfEvent(group));
        if (count < total && m_scene.notes.empty())
            m_scene.notes.push_back("Drawing at most " + groupedDigits(mostLines) + " lines of each colour");
        describe(group);
    }

    void draw(const StepGroup& group, Index item) {
        const Rgba colour = colourOf(group, item);
        const bool isNew = group.role == StepRole::Fresh || group.role >= StepRole::ByLayer;
        const double grown = isNew ? m_progress : 1;
        const auto line = [&](std::vector<Vector3> path, ObjectKind kind) {
            const bool leads = group.role == StepRole::ByVertex && colour == m_palette.leading;
            addPath(leads ? m_leading : m_lines, startOf(std::move(path), grown),
                    colour.withOpacity(leads ? 1 : m_opacity), {kind, item});
        };
        switch (group.what) {
        case StepItems::Rays:
            line({at(m_step.window->hit), at(item)}, ObjectKind::Hit);
            [[fallthrough]];
        case StepItems::Hits:
            return m_points.add({at(item)}, colour.withOpacity(group.role == StepRole::Context ? 0.5 : grown),
                                {ObjectKind::Hit, item});
        case StepItems::Cells: {
            const Cell& cell = m_graph.cells[item];
            const bool inward = m_step.chapter == Chapter::Search || m_step.chapter == Chapter::Links;
            return line({at(inward ? cell.outer : cell.inner), at(inward ? cell.inner : cell.outer)}, ObjectKind::Cell);
        }
        case StepItems::Links:
            return line(outlineOf(m_snapshot, {ObjectKind::Link, item}), ObjectKind::Link);
        case StepItems::Ntuplets:
            return drawNtuplet(item, group.depth, colour.withOpacity(m_opacity));
        case StepItems::FastFits:
            return line(fastPath(item), ObjectKind::Track);
        case StepItems::Tracks:
            return line(trackPath(m_snapshot, item, 0.03), ObjectKind::Track);
        case StepItems::TracksOnBeam:
            return drawOnBeam(item, colour, group.role == StepRole::ByVertex);
        default:
            return drawVertex(group.what, item, colour, grown);
        }
    }

    void drawNtuplet(Index track, Index depth, Rgba colour) {
        const auto cells = m_snapshot.result->cellsOf(m_snapshot.result->tracks[track]);
        for (Index taken = 1; taken <= cells.size() && taken <= depth; ++taken) {
            const Cell& cell = m_graph.cells[cells[cells.size() - taken]];
            addPath(m_lines, startOf({at(cell.outer), at(cell.inner)}, taken == depth ? m_progress : 1), colour,
                    {ObjectKind::Track, track});
        }
    }

    std::vector<Vector3> fastPath(Index track) const {
        const std::optional<Helix>& helix = m_playback.fastFits[track];
        if (!helix)
            return {};
        const Vector3 last = m_snapshot.fromBeamSpot(at(hitsOf(m_snapshot, {ObjectKind::Track, track}).back()));
        return helixPath(*helix, m_snapshot.settings.beamSpot, 0, helix->arcLengthTo(last), 0.03);
    }

    void drawOnBeam(Index track, Rgba colour, bool joined) {
        const Track& own = m_snapshot.result->tracks[track];
        const ObjectRef object{ObjectKind::Track, track};
        const Vector3 top{own.fit.helix.zip, static_cast<float>(beamLineHeight(own.fit.helix.pt())), 0};
        const float error = std::sqrt(own.fit.covariance.zip);
        if (joined)
            addPath(m_lines, startOf({top, {m_snapshot.result->vertices[own.vertex].z, 0, 0}}, m_progress),
                    colour.withOpacity(0.3), object);
        m_lines.add({{top.x - error, top.y, 0}, {top.x + error, top.y, 0}}, colour.withOpacity(0.7), object);
        m_points.add({top}, colour, object);
    }

    void drawVertex(StepItems what, Index index, Rgba colour, double grown) {
        const Vertex& vertex = m_snapshot.result->vertices[index];
        const ObjectRef object{ObjectKind::Vertex, index};
        if (m_step.view != StepView::BeamLine)
            return m_points.add({m_snapshot.toDetectorFrame({0, 0, vertex.z})}, colour, object);
        addVertexOnBeamLine(m_points, m_lines, m_snapshot, index, colour);
        if (what == StepItems::Vertices)
            return;
        // On the axis of pT, a stem reaches the root of the sum.
        const double height = beamLineHeight(std::sqrt(vertex.sumPt2)) * (what == StepItems::VertexSums ? grown : 1);
        const Vector3 top{vertex.z, static_cast<float>(height), 0};
        m_lines.size = 3;
        m_lines.add({{vertex.z, 0, 0}, top}, colour, object);
        // Vertices come last to first, and the first label wins a place.
        const auto label = [&](float y, const std::string& text) {
            m_scene.labels.insert(m_scene.labels.begin(), {{vertex.z, y, 0}, text, colour, beamLineOnly});
        };
        constexpr Index labelledSums = 3;
        if (what == StepItems::VertexRanks)
            label(-0.035F, std::to_string(index));
        if (index < labelledSums)
            label(top.y + 0.075F, groupedDigits(std::llround(vertex.sumPt2)) + " GeV²");
    }

    void describe(const StepGroup& group) {
        const auto& layers = m_snapshot.event->detector->layers;
        std::set<Index> seen;
        if (group.role == StepRole::ByLayer) {
            for (const Index hit : group.items)
                seen.insert(m_snapshot.event->hits[hit].layer);
            for (const Index layer : seen)
                m_legend.entries.push_back({layers[layer].name, m_palette.category(layer)});
        } else if (group.role == StepRole::ByVertex && group.what == StepItems::Tracks) {
            m_legend.entries = {{"from the leading vertex", m_palette.leading}, {"in no vertex", m_palette.faint}};
        } else if (group.role == StepRole::Subject && group.what == StepItems::Hits) {
            for (const Index hit : group.items) {
                const Index layer = m_snapshot.event->hits[hit].layer;
                if (seen.insert(layer).second)
                    m_scene.labels.push_back({at(hit), layers[layer].name, m_palette.text, bit(ViewKind::RPhi)});
            }
        } else if (!group.caption.empty()) {
            const std::size_t count = group.items.size();
            m_legend.entries.push_back(
                {group.caption + (count > 1 ? ": " + groupedDigits(count) : ""), colourOf(group)});
        }
    }

    void drawWindow(const SearchWindow& window) {
        const Rgba fill = m_palette.skyBlue.withOpacity(0.13);
        const Rgba edge = m_palette.skyBlue.withOpacity(0.7);
        constexpr unsigned across = bit(ViewKind::RPhi) | bit(ViewKind::Space);
        Collection sector{"search window", Shape::Triangles, 1, across};
        Collection sides{"edges of the search window", Shape::Lines, 1.5F, across};
        const auto spokes = windowSector(m_playback, window);
        for (std::size_t k = 1; k < spokes.size(); ++k)
            addQuad(sector, {spokes[k - 1][0], spokes[k - 1][1], spokes[k][1], spokes[k][0]}, fill);
        for (const auto& spoke : {spokes.front(), spokes.back()})
            sides.add({m_snapshot.toDetectorFrame({0, 0, m_snapshot.fromBeamSpot(spoke[0]).z}), spoke[1]}, edge);
        Collection fan{"search window from the side", Shape::Triangles, 1, bit(ViewKind::RZ)};
        Collection fanSides{"edges of the search window from the side", Shape::Lines, 1.5F, bit(ViewKind::RZ)};
        const auto edges = windowFan(m_playback, window);
        for (std::size_t end = 0; end < edges.size(); ++end) {
            fan.add({at(window.hit), edges[0][end], edges[1][end]}, fill);
            fanSides.add({edges[end][0], edges[end][1]}, edge);
            m_scene.labels.push_back(
                {edges[end][0], end == 0 ? "−z0Cut" : "+z0Cut", m_palette.skyBlue, bit(ViewKind::RZ)});
        }
        for (Collection* collection : {&sector, &sides, &fan, &fanSides})
            add(std::move(*collection), true);
    }

    void add(Collection collection, bool keepsToOneSide) {
        if (keepsToOneSide && m_step.closeUp && !m_step.focus.empty() && (collection.views & bit(ViewKind::RZ))) {
            Collection folded = collection;
            folded.name += " in r–z";
            folded.views = bit(ViewKind::RZ);
            for (Vector3& corner : folded.corners)
                corner = onSideOf(m_playback, m_step, corner);
            m_scene.add(std::move(folded));
            collection.views &= ~bit(ViewKind::RZ);
        }
        if (collection.views != 0)
            m_scene.add(std::move(collection));
    }

    Scene& m_scene;
    const Playback& m_playback;
    const PlaybackStep& m_step;
    const Palette& m_palette;
    double m_progress;
    Snapshot m_snapshot;
    const CellGraph& m_graph;
    Legend m_legend{std::string(chapterName(m_step.chapter))};
    Collection m_lines; ///< these four are of the group being drawn
    Collection m_leading;
    Collection m_points;
    double m_opacity = 1;
};

} // namespace

void addStep(Scene& scene, const Playback& playback, const PlaybackStep& step, const Palette& palette,
             double progress) {
    StepDrawing(scene, playback, step, palette, std::clamp(progress, 0.0, 1.0)).draw();
}

} // namespace tracklens
