// The depth-first search. It follows the graph's links in the engine's order, and looks up in the result which paths
// the engine stored.

#include "engine/analysis/playback/Script.h"
#include "engine/config/PairsInUse.h"

#include <set>

namespace tracklens {
namespace {

constexpr std::size_t mostMovesOfExample = 12;
constexpr std::size_t mostMovesOfSubject = 40;

/// The search from one outermost cell, move by move.
class Walk {
public:
    Walk(Script& script, Index root, std::size_t room) : m_script(script), m_root(root), m_room(room) {
        for (const Link& link : script.graph.links) {
            if (link.inner == root && !wasKilledEarly(cellAt(link.outer)))
                m_outward.push_back(cellAt(link.outer).outer);
        }
        std::vector<Index> path{root};
        descend(path);
    }

    std::size_t moveCount() const { return m_moves.size(); }
    bool isWhole() const { return m_isWhole; }

    void addSteps() const {
        std::set<Index> cells{m_root};
        for (const Move& move : m_moves)
            cells.insert(move.path.back());
        std::set<Index> hits;
        for (const Index cell : cells)
            hits.insert({cellAt(cell).inner, cellAt(cell).outer});
        const IndexSpan focus = m_script.keep({hits.begin(), hits.end()});
        const StepGroup tree{StepItems::Cells, StepRole::Context, m_script.keep({cells.begin(), cells.end()})};
        const StepGroup points{StepItems::Hits, StepRole::Subject, focus};
        m_script.addCloseUp(Chapter::Search, "The search starts at the outside",
                            (m_outward.empty() ? "No live cell continues this cell " + m_script.cellName(m_root) +
                                                     " outward, so a track may end here."
                                               : "A track may end on this cell " + m_script.cellName(m_root) +
                                                     ", if no cell that continues it curves like the track.") +
                                " The search follows its links towards the beam, as deep as they go before it tries "
                                "another.",
                            {tree, {StepItems::Cells, StepRole::Fresh, m_script.keep({m_root}), "this move"}, points},
                            focus);
        std::vector<Index> stored;
        std::size_t depthBefore = 1;
        for (const Move& move : m_moves) {
            const IndexSpan path = m_script.keep(move.path);
            const bool isDeadEnd = !move.obstacle.empty();
            std::string sentence = path.size() > depthBefore ? "It steps inward to " : "It backs up, and tries ";
            sentence += "a cell " + m_script.cellName(path.back()) + outcomeOf(move);
            if (!m_isWhole && &move == &m_moves.back())
                sentence += " The rest of this search is not shown move by move.";
            if (move.track != noIndex)
                stored.push_back(move.track);
            m_script.addCloseUp(Chapter::Search,
                                isDeadEnd               ? "A dead end"
                                : move.track != noIndex ? "N-tuplet " + std::to_string(move.track) + " is stored"
                                                        : "One cell deeper",
                                std::move(sentence),
                                {tree,
                                 {StepItems::Ntuplets, StepRole::Context, m_script.keep(stored), "stored"},
                                 {StepItems::Cells, StepRole::Kept, path.first(path.size() - 1), "the path"},
                                 {StepItems::Cells, isDeadEnd ? StepRole::Rejected : StepRole::Fresh, path.last(1),
                                  !isDeadEnd                            ? "this move"
                                  : wasKilledEarly(cellAt(path.back())) ? "killed"
                                                                        : "refused"},
                                 points},
                                focus);
            depthBefore = path.size();
        }
    }

private:
    struct Move {
        std::vector<Index> path; ///< cells, the outermost first
        Index track;
        std::string obstacle; ///< why the search goes no deeper; else empty
    };

    const Cell& cellAt(Index cell) const { return m_script.graph.cells[cell]; }

    /// What keeps the search from the last cell of a path, as FindNtuplets and PathRules decide it.
    std::string obstacleTo(const std::vector<Index>& path) const {
        const Cell& first = cellAt(path.back());
        if (wasKilledEarly(first))
            return "the fishbone has killed that one";
        if (!dependsOnPath(m_script.parameters.ntuplets))
            return {};
        const Explainer& explainer = m_script.explainer;
        const auto stepTo = [&](Index last) {
            return std::array{first.inner, first.outer, cellAt(path[path.size() - 2]).outer, last};
        };
        if (path.size() == 2) {
            const auto goesOn = [&](Index last) {
                return std::ranges::all_of(explainer.inspector().checkStep(stepTo(last)), &CutCheck::passed);
            };
            return std::ranges::any_of(m_outward, goesOn)
                       ? "that path goes on outward, and so belongs to another search"
                       : "";
        }
        const std::array step = stepTo(cellAt(path[path.size() - 3]).outer);
        for (const CutCheck& check : explainer.inspector().checkStep(step)) {
            if (!check.passed)
                return "the path would change its bend too much (" + failureText(check) + ")";
        }
        if (const Index nearer = explainer.nearerContinuation(step); nearer != noIndex)
            return "from there a track goes on to " + m_script.layerName(nearer) + ", and so may not skip to " +
                   m_script.layerName(step.back()) + " (skipsLayers)";
        return {};
    }

    void descend(std::vector<Index>& path) {
        for (const Link& link : m_script.linksInto(path.back())) {
            if (m_moves.size() == m_room) {
                m_isWhole = false;
                return;
            }
            path.push_back(link.inner);
            m_moves.push_back({path, trackOf(path), obstacleTo(path)});
            if (m_moves.back().obstacle.empty())
                descend(path);
            path.pop_back();
        }
    }

    Index trackOf(const std::vector<Index>& path) const {
        const Result& result = m_script.result;
        // The engine stores the n-tuplets in the order of their last cells.
        const auto lastCell = [&](const Track& track) { return result.cellsOf(track).back(); };
        for (const Track& track : std::ranges::equal_range(result.tracks, m_root, {}, lastCell)) {
            const IndexSpan cells = result.cellsOf(track);
            if (std::equal(cells.begin(), cells.end(), path.rbegin(), path.rend()))
                return static_cast<Index>(&track - result.tracks.data());
        }
        return noIndex;
    }

    std::string outcomeOf(const Move& move) const {
        if (!move.obstacle.empty())
            return ", but " + move.obstacle + ".";
        const std::string length = ". The path has " + counted(move.path.size() + 1, "layer");
        if (move.track != noIndex) {
            const Track& track = m_script.track(move.track);
            const std::size_t twins = track.hitCount - track.layerCount;
            return length + " and begins on a starting pair, so it is stored" +
                   (twins > 0 ? ", with " + counted(twins, "twin hit") + " from the fishbone." : ".");
        }
        return length + (m_script.explainer.inspector().startsTracks(cellAt(move.path.back()).pair)
                             ? ", fewer than minHitsPerNtuplet."
                             : ", but no track may begin on this pair of layers.");
    }

    Script& m_script;
    Index m_root;
    std::size_t m_room;
    std::vector<Index> m_outward; ///< the last hits of the live cells that continue the root
    std::vector<Move> m_moves;
    bool m_isWhole = true;
};

void addWalks(Script& script) {
    const auto rootOf = [&](Index track) { return script.result.cellsOf(script.track(track)).back(); };
    std::size_t room = script.hasSubject() ? mostMovesOfSubject : mostMovesOfExample;
    const Walk first(script, rootOf(script.example), room);
    first.addSteps();
    room -= first.moveCount();
    std::set<Index> done{rootOf(script.example)};
    for (const Index track : script.hasSubject() ? script.ntuplets : IndexSpan()) {
        if (!done.insert(rootOf(track)).second)
            continue;
        const Walk walk(script, rootOf(track), room);
        if (!walk.isWhole())
            break;
        walk.addSteps();
        room -= walk.moveCount();
    }
}

} // namespace

void addSearchSteps(Script& script) {
    if (script.ntuplets.empty()) {
        if (!script.links.empty())
            script.add(Chapter::Search, "No n-tuplets",
                       "No path of live, linked cells" + script.where() +
                           " begins on a starting pair and has minHitsPerNtuplet layers" +
                           (script.parameters.ntuplets.doDCurvCut ? " of steady curvature." : "."),
                       {{StepItems::Links, StepRole::Context, script.links}, script.backdrop()});
        return;
    }
    addWalks(script);
    for (Index depth = 1;; ++depth) {
        const auto grows = [&](Index track) { return script.track(track).layerCount > depth; };
        const IndexSpan growing = script.keepIf(script.ntuplets, grows);
        if (growing.empty())
            break;
        const IndexSpan complete = script.keepIf(script.ntuplets, std::not_fn(grows));
        const std::string tally = counted(growing.size(), "n-tuplet") + script.where();
        const std::string sentence =
            depth == 1
                ? "Such a search runs from every outermost cell, all at the same time. Together they will store " +
                      tally + "."
            : complete.empty()
                ? "Each search takes one more cell towards the beam, and so has " + counted(depth + 1, "layer") + "."
                : "The shorter paths are complete. The searches go on to " + counted(depth + 1, "layer") + " for " +
                      tally + ".";
        script.add(Chapter::Search, "All searches, " + counted(depth, "cell") + " deep", sentence,
                   {{StepItems::Ntuplets, StepRole::Kept, complete, "complete"},
                    {StepItems::Ntuplets, StepRole::Fresh, growing, "growing", 0, depth},
                    script.backdrop()});
    }
}

} // namespace tracklens
