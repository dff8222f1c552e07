#pragma once

#include "engine/analysis/explain/Explainer.h"
#include "engine/analysis/playback/Playback.h"

#include <algorithm>

namespace tracklens {

using IndexSpan = std::span<const Index>;

/// Candidates, sorted by the first cut that each fails.
class Rejections {
public:
    struct ByCut {
        CutCheck check; ///< of the first candidate
        std::vector<Index> items;
        std::ptrdiff_t order = 0;
    };

    /// False if the candidate fails no cut.
    bool add(Index item, const std::vector<CutCheck>& checks);
    /// In the order in which the engine applies them.
    const std::vector<ByCut>& cuts() const { return m_cuts; }
    /// Such as "z0Cut rejects 12 and ptCut 3".
    std::string text() const;

private:
    std::vector<ByCut> m_cuts;
};

/// A playback while it is written: what lies in its scope, and the means to add steps.
class Script {
public:
    Script(Playback& written, const PlaybackScope& scope, std::stop_token stop);

    /// The step looks at the scope. Throws Cancelled.
    PlaybackStep& add(Chapter chapter, std::string title, std::string sentence, std::vector<StepGroup> groups);
    /// The step looks at these hits.
    PlaybackStep& addCloseUp(Chapter chapter, std::string title, std::string sentence, std::vector<StepGroup> groups,
                             IndexSpan focus);
    /// Makes a list last as long as the playback.
    IndexSpan keep(std::vector<Index> list);
    void addRejections(std::vector<StepGroup>& groups, StepItems what, const Rejections& rejections);

    template <class Condition>
    IndexSpan keepIf(IndexSpan items, const Condition& condition) {
        std::vector<Index> kept;
        std::ranges::copy_if(items, std::back_inserter(kept), condition);
        return keep(std::move(kept));
    }

    /// Cuts items into one batch for each barrel layer and one for all disks, and calls
    /// each(name of the place, the items before, the batch).
    void forEachLayer(IndexSpan items, const std::function<Index(Index item)>& hitOf,
                      const std::function<void(const std::string&, IndexSpan, IndexSpan)>& each);

    bool hasSubject() const { return !m_scope.subject.empty(); }
    /// With its hits that are masked or not reconstructed, which `hits` lacks.
    IndexSpan subject() const { return m_scope.subject; }
    bool isOwn(Index hit) const { return hasSubject() && m_inScope[hit]; }
    const std::string& layerName(Index hit) const;
    std::string cellName(Index cell) const;
    const Track& track(Index index) const { return result.tracks[index]; }
    /// The cell from one hit to another, or noIndex.
    Index cellOf(Index inner, Index outer) const;
    /// The links from this cell towards the beam.
    std::span<const Link> linksInto(Index cell) const;
    /// The scope's hits, as the background of a step.
    StepGroup backdrop() const;
    /// "", " in the region" or " on its hits".
    std::string where() const;

    Playback& playback;
    const Event& event;
    const Parameters& parameters;
    const Result& result;
    const CellGraph& graph;
    const Explainer explainer;
    IndexSpan hits; ///< these four are in the scope; a subject's hits go inside out
    IndexSpan cells;
    IndexSpan links;
    IndexSpan ntuplets;
    Index example = noIndex; ///< the track that the close-ups follow
    IndexSpan thread;        ///< its hits, or the subject's

private:
    void chooseScope();
    void chooseExample();
    Index ownCount(IndexSpan some) const;

    const PlaybackScope& m_scope;
    std::stop_token m_stop;
    std::vector<char> m_inScope; ///< by hit
};

/// Such as "1 cell" or "12,345 cells".
std::string counted(std::size_t count, const std::string& one, const std::string& many = {});
/// To three digits, with a true minus sign.
std::string roundedText(double value);
/// Such as "z0Cut: z at the beam 12.4 > 12 cm".
std::string failureText(const CutCheck& check);

void addHitAndCellSteps(Script& script);
void addLinkAndFishboneSteps(Script& script);
void addSearchSteps(Script& script);
/// Returns the tracks of the scope that are left.
IndexSpan addFitAndCleaningSteps(Script& script);
void addVertexAndResultSteps(Script& script, IndexSpan left);

} // namespace tracklens
