#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/analysis/explain/Explanation.h"
#include "engine/model/TracksByHit.h"

namespace tracklens {

/// Follows hits through a result and the engine's own cuts. It needs no truth: a particle is its hits, and a track
/// stands for them if enough of its own hits are among them. Any number of threads may use it at once.
class Explainer {
public:
    /// `result` must come from this event and these settings, with its graph and the tracks of every quality.
    Explainer(std::shared_ptr<const Event> event, const Settings& settings, std::shared_ptr<const Result> result,
              const MatchRule& rule = {});

    /// Why these hits, in any order, make no track. Those on layers that are not reconstructed are left out.
    Explanation explain(std::span<const Index> hits) const;

    FakeExplanation explainFake(Index track) const;

    /// Every way that the hits had of becoming a track, the one that got furthest first. Never empty.
    std::vector<Attempt> attempts(std::span<const Index> hits) const;

    /// Every cut along a path of hits whose layers are joined by pairs, passed or not. With `track`, also its own.
    std::vector<PlacedCut> cutsAlong(std::span<const Index> path, Index track = noIndex) const;

    /// The hits of a track without those that the fishbone added.
    std::vector<Index> pathOf(Index track) const;

    /// The pair that joins the layers of two hits, whether it is built or not; else noIndex.
    Index anyPairOf(Index inner, Index outer) const;
    /// The first two hits in a row whose layers no built pair joins; empty if there are none.
    std::span<const Index> firstGapIn(std::span<const Index> path) const;

    /// The fishbone's cut on the two cells from `inner` and `twin` to `outer`; it fails if they are twins.
    CutCheck twinCheck(Index inner, Index twin, Index outer) const;

    /// The inner hit of the best aligned cell that would kill this one if the two were twins, or noIndex.
    Index closestWinningTwin(const Cell& cell) const;

    /// Of four hits whose last cell skips a layer: the hit that continues the first three without skipping one, and
    /// so is taken instead. noIndex if there is none.
    Index nearerContinuation(std::span<const Index, 4> hits) const;

    std::span<const Cell> cellsEndingOn(Index hit) const { return m_cellsEndingOn[hit]; }
    const std::shared_ptr<const Event>& event() const { return m_event; }
    const Settings& settings() const { return m_settings; }
    const Result& result() const { return *m_result; }
    const MatchRule& rule() const { return m_rule; }
    const Inspector& inspector() const { return m_inspector; }

private:
    class Search;

    /// The cuts that the last hit of a path adds to those of the hits before it.
    void addLastCuts(std::span<const Index> path, std::vector<PlacedCut>& cuts) const;
    void addTrackCuts(Index track, std::vector<PlacedCut>& cuts) const;

    std::shared_ptr<const Event> m_event;
    Settings m_settings;
    std::shared_ptr<const Result> m_result;
    MatchRule m_rule;
    Inspector m_inspector;
    std::vector<std::span<const Cell>> m_cellsEndingOn;
    TracksByHit m_tracksByHit;
    std::vector<Link> m_directLinks; ///< to a live cell that skips no layer, by inner cell; empty if no pair skips one
};

/// The late fishbone kills only cells on n-tuplets, and the early one keeps its victims off them.
inline bool wasKilledEarly(const Cell& cell) {
    return cell.killed && !cell.onTrack;
}

/// Such as "BPix1 → BPix2 → BPix3".
std::string layerNames(const Event& event, std::span<const Index> hits);

/// Such as "cell BPix1 → BPix2 fails z0Cut: z at the beam 12.4 > 12 cm".
std::string cutText(const Event& event, const PlacedCut& cut);

/// The χ² on which the cleaning takes two tracks for one: the larger of those of cot θ and of q/pT.
double duplicateChi2Of(const TrackFit& a, const TrackFit& b);

} // namespace tracklens
