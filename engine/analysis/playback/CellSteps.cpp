// The hits, the search window of an inner hit, and the cells.

#include "engine/analysis/playback/Script.h"
#include "engine/config/ParameterAccess.h"
#include "engine/reco/hits/HitPoint.h"

#include <numeric>
#include <set>

namespace tracklens {
namespace {

constexpr std::size_t mostWindows = 8;

void addHits(Script& script) {
    std::set<Index> layers;
    for (const Index hit : script.hits)
        layers.insert(script.event.hits[hit].layer);
    const std::string tally = counted(script.hits.size(), "hit") + " on " + counted(layers.size(), "layer");
    if (script.hits.empty()) {
        script.add(Chapter::Hits, "No hits", "No hit lies on a layer that is reconstructed, so nothing can be found.",
                   {});
    } else if (script.hasSubject()) {
        std::vector<Index> all(script.event.hits.size());
        std::iota(all.begin(), all.end(), 0);
        script.add(Chapter::Hits, "The hits that we follow",
                   "We follow " + tally + ", among " + counted(all.size(), "hit") +
                       " in the event. The reconstruction is not told that they belong together.",
                   {{StepItems::Hits, StepRole::Context, script.keep(all)}, script.backdrop()});
    } else {
        script.add(Chapter::Hits, "Hits",
                   "Charged particles left " + tally + script.where() +
                       ". These points are all that the reconstruction knows; it sorts them by layer and azimuth.",
                   {{StepItems::Hits, StepRole::ByLayer, script.hits}});
    }
}

/// An inner hit against every hit of one outer layer.
class WindowSteps {
public:
    WindowSteps(Script& script, Index inner) : m_script(script), m_inner(inner) {
        const Inspector& inspector = script.explainer.inspector();
        m_pair = choosePair();
        for (Index outer = 0; m_pair != noIndex && outer < script.event.hits.size(); ++outer) {
            if (script.event.hits[outer].layer != script.event.detector->pairs[m_pair].outer)
                continue;
            ++m_onLayer;
            // Two layers may be listed more than once.
            const std::vector<CutCheck> checks = inspector.checkCell(inner, outer, inspector.pairOf(inner, outer));
            const auto missesInPhi = [](const CutCheck& check) { return check.key == "phiCuts" && !check.passed; };
            if (std::ranges::any_of(checks, missesInPhi) && !script.isOwn(outer))
                continue;
            m_candidates.push_back(outer);
            if (!m_rejections.add(outer, checks))
                m_kept.push_back(outer);
            else if (script.isOwn(outer) && m_ownFailure.empty())
                m_ownFailure = " Its own next hit fails " +
                               failureText(*std::ranges::find(checks, false, &CutCheck::passed)) + ".";
        }
        std::vector<Index> focus = m_candidates;
        focus.push_back(inner);
        m_focus = script.keep(std::move(focus));
    }

    bool exists() const { return m_pair != noIndex; }

    void addCutByCut() {
        std::vector<Index> left = m_candidates;
        add("The search window of a hit on " + m_script.layerName(m_inner),
            "A track from the beam hardly turns between two layers, so this hit's partner must lie within " +
                roundedText(1e3 * window().halfAngle) + " mrad in azimuth (phiCuts). That leaves " +
                counted(left.size(), "candidate") + " of " + counted(m_onLayer, "hit") + " on " + outerName() + ".",
            {{StepItems::Rays, StepRole::Fresh, m_script.keep(left), "candidates"}});
        Index shade = 0;
        for (const Rejections::ByCut& cut : m_rejections.cuts()) {
            std::erase_if(left, [&](Index hit) { return std::ranges::binary_search(cut.items, hit); });
            const std::string key(cut.check.key);
            add(key + " rejects " + counted(cut.items.size(), "candidate"),
                std::string(purposeOf(key)) + (cut.items.size() > 1 ? " One of those rejected has " : " Rejected: ") +
                    std::string(cut.check.what) + " " + comparisonText(cut.check) + ". That leaves " +
                    counted(left.size(), "candidate") + ".",
                {{StepItems::Rays, StepRole::Rejected, m_script.keep(cut.items), key, shade++},
                 {StepItems::Rays, StepRole::Kept, m_script.keep(left), "left"}});
        }
        addOutcome();
    }

    void addOutcome() {
        std::vector<StepGroup> groups;
        m_script.addRejections(groups, StepItems::Hits, m_rejections);
        groups.push_back({StepItems::Rays, StepRole::Fresh, m_script.keep(m_kept), "kept"});
        add(pairName(*m_script.event.detector, m_pair) + ": " + counted(m_kept.size(), "cell") + " from this hit",
            "Of " + counted(m_candidates.size(), "candidate") + ", " + m_rejections.text() +
                ". Each one that is kept makes a cell, a pair of hits that one particle might have left." +
                m_ownFailure,
            std::move(groups));
    }

private:
    /// In plainer words than the parameter's help, which serves for any other cut.
    static std::string_view purposeOf(std::string_view key) {
        if (key == "z0Cut")
            return "Seen from the side a track is nearly straight, and must point back to where the beams cross.";
        if (key.starts_with("ptCut"))
            return "The circle through the beam and both hits gives a momentum, which must not be too low.";
        if (key.starts_with("maxDY") || key.starts_with("minYsize"))
            return "A cluster's length tells at what angle the sensor was crossed, and must suit the pair.";
        if (key == "minZ" || key == "maxZ" || key.ends_with("InnerR"))
            return "Only from a part of the inner layer does a track reach the outer one.";
        if (key.ends_with("Outer"))
            return "A track through the inner layer can reach only a part of the outer one.";
        if (key.ends_with("DZ"))
            return "Between these two layers a track can move only so far along the beam.";
        if (key == "phiCuts")
            return "A partner must lie inside the window.";
        if (key == "maxR" || key == "doZ0Cut")
            return "A track must step outward between the layers, and not too far.";
        return findParameter(key).help;
    }

    /// Towards the next hit of the path that is followed; else the pair of one of its cells; else the first.
    Index choosePair() const {
        const Inspector& inspector = m_script.explainer.inspector();
        if (std::ranges::count(m_script.thread, m_inner) > 0) {
            for (const Index outer : m_script.thread) {
                if (const Index pair = inspector.pairOf(m_inner, outer); pair != noIndex)
                    return pair;
            }
        }
        std::pair best(true, noIndex);
        for (Index outer = 0; outer < m_script.event.hits.size(); ++outer) {
            if (const Index pair = inspector.pairOf(m_inner, outer); pair != noIndex)
                best = std::min(best, {m_script.cellOf(m_inner, outer) == noIndex, pair});
        }
        return best.second;
    }

    const std::string& outerName() const {
        const Detector& detector = *m_script.event.detector;
        return detector.layers[detector.pairs[m_pair].outer].name;
    }

    SearchWindow window() const {
        const CellParameters& cuts = m_script.parameters.cells;
        return {m_inner, m_pair, cuts.phiCuts[m_pair] * radiansPerUnit,
                cuts.doZ0Cut ? std::optional(cuts.z0Cut) : std::nullopt};
    }

    void add(std::string title, std::string sentence, std::vector<StepGroup> groups) {
        groups.push_back({StepItems::Hits, StepRole::Subject, m_focus.last(1)});
        m_script.addCloseUp(Chapter::Window, std::move(title), std::move(sentence), std::move(groups), m_focus).window =
            window();
    }

    Script& m_script;
    Index m_inner;
    Index m_pair = noIndex;
    std::size_t m_onLayer = 0;
    std::vector<Index> m_candidates;
    std::vector<Index> m_kept;
    Rejections m_rejections;
    std::string m_ownFailure;
    IndexSpan m_focus;
};

void addWindows(Script& script) {
    Index& probe = script.playback.probe;
    std::vector<Index> choices(script.thread.begin(), script.thread.end());
    if (probe != noIndex)
        choices.insert(choices.begin(), probe);
    if (!script.cells.empty())
        choices.push_back(script.graph.cells[script.cells.front()].inner);
    if (!script.hits.empty())
        choices.push_back(std::ranges::min(script.hits, {}, [&](Index hit) { return script.event.hits[hit].layer; }));
    probe = noIndex;
    for (const Index hit : choices) {
        if (WindowSteps steps(script, hit); steps.exists()) {
            probe = hit;
            steps.addCutByCut();
            break;
        }
    }
    if (!script.hasSubject())
        return;
    for (const Index hit : script.hits.first(std::min(script.hits.size(), mostWindows))) {
        const auto follows = [&](Index outer) { return script.explainer.inspector().pairOf(hit, outer) != noIndex; };
        if (hit != probe && std::ranges::any_of(script.hits, follows))
            WindowSteps(script, hit).addOutcome();
    }
}

void addCells(Script& script) {
    const auto& cells = script.graph.cells;
    if (script.cells.empty()) {
        script.add(Chapter::Cells, "No cells", "No two hits" + script.where() + " pass the cuts for a cell.",
                   {script.backdrop()});
    } else if (script.hasSubject()) {
        const auto isOwn = [&](Index cell) {
            return script.isOwn(cells[cell].inner) && script.isOwn(cells[cell].outer);
        };
        const IndexSpan own = script.keepIf(script.cells, isOwn);
        script.add(
            Chapter::Cells, "Cells",
            "Its hits take part in " + counted(script.cells.size(), "cell") + ", with " + counted(own.size(), "cell") +
                " between two of its own. Two hits alone cannot tell a true pair from a chance one.",
            {{StepItems::Cells, StepRole::Kept, script.keepIf(script.cells, std::not_fn(isOwn)), "to other hits"},
             {StepItems::Cells, StepRole::Fresh, own, "its own"},
             script.backdrop()});
    } else {
        script.forEachLayer(
            script.cells, [&](Index cell) { return cells[cell].outer; },
            [&](const std::string& place, IndexSpan before, IndexSpan batch) {
                script.add(Chapter::Cells, "Cells that end on " + place,
                           "The same cuts are tried on every hit, all at once. They leave " +
                               counted(batch.size(), "cell") + script.where() + " ending on " + place +
                               (before.empty()
                                    ? "."
                                    : ", which makes " + counted(before.size() + batch.size(), "cell") + " so far."),
                           {{StepItems::Cells, StepRole::Kept, before, "earlier"},
                            {StepItems::Cells, StepRole::Fresh, batch, "new"},
                            script.backdrop()});
            });
    }
}

} // namespace

void addHitAndCellSteps(Script& script) {
    addHits(script);
    addWindows(script);
    addCells(script);
}

} // namespace tracklens
