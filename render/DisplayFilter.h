#pragma once

#include "render/SceneOptions.h"
#include "render/Snapshot.h"

namespace tracklens {

/// Leaves an even sample of at most `limit`.
void thinOut(std::vector<Index>& indices, std::size_t limit);

bool passesPt(const Track& track, const SceneOptions& options);

/// By its direction at the beam, or by its last hit if it has no fit.
bool isInRegion(const Snapshot& snapshot, const Track& track, const Region& region);

/// What SceneOptions::filter lets through, by index. An empty list leaves the choice to the other options.
struct Narrowing {
    std::vector<char> tracks = {};
    std::vector<char> hits = {};

    bool passes(Index track) const { return tracks.empty() || tracks[track] != 0; }
};

/// Which of a snapshot's objects the options let through, as ascending indices. Snapshot and options must outlive it.
class DisplayFilter {
public:
    /// `selection` matters only with SceneOptions::isolate.
    DisplayFilter(const Snapshot& snapshot, const SceneOptions& options, const std::vector<ObjectRef>& selection = {},
                  Narrowing narrowing = {});

    /// Then the selection and its relatives are chosen, whatever the other options say.
    bool isolates() const { return !m_isolated.empty(); }

    std::vector<Index> hits() const;
    std::vector<Index> cells() const;
    std::vector<Index> links() const;
    std::vector<Index> ntuplets() const;
    std::vector<Index> tracks() const;
    std::vector<Index> vertices() const;

    /// Such as "104 of 595 tracks (pT ≥ 1.5 GeV), 450 of 11,149 hits"; empty if nothing is left out.
    std::string omissions() const;
    /// Whether a cell lies on a track that passes the options.
    bool isOnShownTrack(Index cell) const { return m_onShownTrack[cell]; }
    HitState stateOfHit(Index hit) const { return m_hitStates[hit]; }

private:
    template <class Condition>
    std::vector<Index> choose(ObjectKind kind, std::size_t count, bool shown, Condition passes) const;
    std::vector<Index> chooseTracks(bool shown) const;
    bool isStiff(const Cell& cell) const;
    bool isSampled(Index firstHit, Index lastHit) const;
    bool passesPairAndRegion(const Cell& cell) const { return !m_hiddenPairs[cell.pair] && m_inRegion[cell.outer]; }

    const Snapshot& m_snapshot;
    const Event& m_event;
    const Result& m_result;
    const CellGraph& m_graph;
    const SceneOptions& m_options;
    Narrowing m_narrowing;
    std::vector<char> m_hiddenLayers;
    std::vector<char> m_hiddenPairs;
    std::vector<char> m_inRegion; ///< by hit
    std::vector<HitState> m_hitStates;
    double m_gevPerCm;          ///< pT over radius
    std::vector<char> m_passes; ///< by track: its quality, its pT and the filter
    std::vector<bool> m_onShownTrack;
    std::vector<ObjectRef> m_isolated;
};

/// `options`, narrowed until single tracks, hits and cells of this event can be told apart.
SceneOptions adaptedTo(const Snapshot& snapshot, SceneOptions options, const Narrowing& narrowing = {});

} // namespace tracklens
