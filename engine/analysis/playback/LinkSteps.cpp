// The links between cells, and the early fishbone.

#include "engine/analysis/playback/Script.h"

namespace tracklens {
namespace {

constexpr std::size_t mostCloseUps = 6;

/// One cell against every cell that ends where it begins. False if there is none.
bool addLinkCandidates(Script& script, Index cell) {
    const Cell& outer = script.graph.cells[cell];
    Rejections rejections;
    std::vector<Index> candidates;
    std::vector<Index> kept;
    std::vector<Index> focus{outer.inner, outer.outer};
    std::string ownFailure;
    for (const Cell& inner : script.explainer.cellsEndingOn(outer.inner)) {
        const auto checks = script.explainer.inspector().checkLink(inner.inner, outer.inner, outer.outer);
        candidates.push_back(static_cast<Index>(&inner - script.graph.cells.data()));
        focus.push_back(inner.inner);
        if (!rejections.add(candidates.back(), checks))
            kept.push_back(candidates.back());
        else if (script.isOwn(inner.inner))
            ownFailure = " Its own fails " + failureText(*std::ranges::find(checks, false, &CutCheck::passed)) + ".";
    }
    if (candidates.empty())
        return false;
    const IndexSpan seen = script.keep(std::move(focus));
    const StepGroup subject{StepItems::Cells, StepRole::Subject, script.keep({cell})};
    const StepGroup ends{StepItems::Hits, StepRole::Subject, seen.first(2)};
    if (script.playback.steps.back().chapter != Chapter::Links) {
        script.addCloseUp(Chapter::Links, "Which cell comes before this one?",
                          "This cell " + script.cellName(cell) + " begins on the last hit of " +
                              counted(candidates.size(), "other cell") +
                              ". Two cells are linked if their three hits line up in r–z, and lie on a wide circle "
                              "that passes close to the beam.",
                          {{StepItems::Cells, StepRole::Kept, script.keep(candidates), "candidates"}, subject, ends},
                          seen);
    }
    std::vector<StepGroup> groups;
    script.addRejections(groups, StepItems::Cells, rejections);
    groups.insert(groups.end(), {{StepItems::Cells, StepRole::Fresh, script.keep(kept), "linked"}, subject, ends});
    script.addCloseUp(Chapter::Links, script.cellName(cell) + ": " + counted(kept.size(), "link") + " inward",
                      "Of " + counted(candidates.size(), "candidate") + ", " + rejections.text() +
                          ". Three hits agree by chance far less often than two." + ownFailure,
                      std::move(groups), seen);
    return true;
}

void addLinkCloseUps(Script& script) {
    std::size_t room = script.hasSubject() ? mostCloseUps : 1;
    for (const Index inner : script.thread) {
        const auto outer =
            std::ranges::find_if(script.thread, [&](Index hit) { return script.cellOf(inner, hit) != noIndex; });
        if (room > 0 && outer != script.thread.end() && addLinkCandidates(script, script.cellOf(inner, *outer)))
            --room;
    }
}

void addLinks(Script& script, IndexSpan linked) {
    const CellGraph& graph = script.graph;
    const IndexSpan unlinked = script.keepIf(script.cells, [&](Index cell) { return !graph.cells[cell].linked; });
    const StepGroup cells{StepItems::Cells, StepRole::Context, script.cells};
    const auto addBatch = [&](const std::string& place, IndexSpan before, IndexSpan batch) {
        script.add(Chapter::Links, "Links at " + place,
                   "Every cell that begins on " + place +
                       " is tried against those that end on the same hit. That gives " + counted(batch.size(), "link") +
                       script.where() + ".",
                   {cells,
                    {StepItems::Links, StepRole::Kept, before, "earlier"},
                    {StepItems::Links, StepRole::Fresh, batch, "new"},
                    script.backdrop()});
    };
    script.forEachLayer(script.links, [&](Index link) { return graph.cells[graph.links[link].inner].outer; }, addBatch);
    script.add(Chapter::Links, "Cells without a link drop out",
               "A cell that is linked to no other cannot be part of a track. That removes " +
                   counted(unlinked.size(), "cell") + script.where() + " and leaves " + counted(linked.size(), "cell") +
                   ".",
               {{StepItems::Cells, StepRole::Rejected, unlinked, "unlinked"},
                {StepItems::Cells, StepRole::Kept, linked, "linked"},
                script.backdrop()});
}

void addTwins(Script& script, IndexSpan killed) {
    const auto& cells = script.graph.cells;
    const auto onThread = [&](Index cell) {
        return std::ranges::count(script.thread, cells[cell].inner) * 2 +
               std::ranges::count(script.thread, cells[cell].outer);
    };
    const Index loser = std::ranges::max(killed, {}, onThread);
    const Cell& cell = cells[loser];
    const Index twin = script.explainer.closestWinningTwin(cell);
    if (twin == noIndex)
        return;
    const CutCheck alignment = script.explainer.twinCheck(cell.inner, twin, cell.outer);
    const double angle = std::acos(std::sqrt(alignment.value));
    const bool onOneLayer = script.event.hits[twin].layer == script.event.hits[cell.inner].layer;
    const IndexSpan hits = script.keep({cell.inner, twin, cell.outer});
    script.addCloseUp(Chapter::Fishbone, "Twin cells",
                      "These two cells end on the same hit, " +
                          (angle < 1e-3 ? "less than 1" : "only " + roundedText(1e3 * angle)) + " mrad apart (" +
                          keyOf(alignment.key, alignment.element) + "). " +
                          (onOneLayer ? "Overlapping modules gave one particle two hits on " + script.layerName(twin) +
                                            (script.parameters.ntuplets.maxFishboneHits > 0
                                                 ? ": the longer cell lives, and takes the other's hit along."
                                                 : ": the longer cell lives.")
                                      : "One of them jumps over a layer: the shorter cell lives."),
                      {{StepItems::Cells, StepRole::Kept, script.keep({script.cellOf(twin, cell.outer)}), "lives"},
                       {StepItems::Cells, StepRole::Rejected, script.keep({loser}), "killed"},
                       {StepItems::Hits, StepRole::Subject, hits}},
                      hits);
}

void addFishbone(Script& script, IndexSpan linked) {
    const auto killedEarly = [&](Index cell) { return wasKilledEarly(script.graph.cells[cell]); };
    const IndexSpan killed = script.keepIf(linked, killedEarly);
    if (!killed.empty())
        addTwins(script, killed);
    script.add(Chapter::Fishbone, "The fishbone",
               script.parameters.links.earlyFishbone
                   ? "Twin cells would give the same track twice, so of each pair only one lives. The fishbone kills " +
                         counted(killed.size(), "cell") + script.where() + " and leaves " +
                         counted(linked.size() - killed.size(), "cell") + " for the search."
                   : "earlyFishbone is off, so twin cells from overlapping modules all go into the search.",
               {{StepItems::Cells, StepRole::Kept, script.keepIf(linked, std::not_fn(killedEarly)), "live"},
                {StepItems::Cells, StepRole::Rejected, killed, "killed"},
                script.backdrop()});
}

} // namespace

void addLinkAndFishboneSteps(Script& script) {
    if (script.cells.empty())
        return;
    const IndexSpan linked = script.keepIf(script.cells, [&](Index cell) { return script.graph.cells[cell].linked; });
    addLinkCloseUps(script);
    addLinks(script, linked);
    if (!linked.empty())
        addFishbone(script, linked);
}

} // namespace tracklens
