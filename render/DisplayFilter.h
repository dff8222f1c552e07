#pragma once

#include "render/SceneOptions.h"
#include "render/Snapshot.h"

namespace tracklens {

/// By its direction at the beam, or by its last hit if it has no fit.
bool isInRegion(const Snapshot& snapshot, const Track& track, const Region& region);

/// Which of a snapshot's objects the options let through, as ascending indices. Snapshot and options must outlive it.
class DisplayFilter {
public:
    /// `selection` matters only with SceneOptions::isolate.
    DisplayFilter(const Snapshot& snapshot, const SceneOptions& options, const std::vector<ObjectRef>& selection);

    /// Then the selection and its relatives are chosen, whatever the other options say.
    bool isolates() const { return !m_isolated.empty(); }

    std::vector<Index> hits() const;
    std::vector<Index> cells() const;
    std::vector<Index> links() const;
    std::vector<Index> ntuplets() const;
    std::vector<Index> tracks() const;
    std::vector<Index> vertices() const;

    HitState stateOfHit(Index hit) const { return m_hitStates[hit]; }

private:
    template <class Condition>
    std::vector<Index> choose(ObjectKind kind, std::size_t count, bool shown, Condition passes) const;
    std::vector<Index> chooseTracks(bool shown) const;
    bool passesPairAndRegion(const Cell& cell) const { return !m_hiddenPairs[cell.pair] && m_inRegion[cell.outer]; }

    const Snapshot& m_snapshot;
    const Event& m_event;
    const Result& m_result;
    const CellGraph& m_graph;
    const SceneOptions& m_options;
    std::vector<char> m_hiddenLayers;
    std::vector<char> m_hiddenPairs;
    std::vector<char> m_inRegion; ///< by hit
    std::vector<HitState> m_hitStates;
    std::vector<ObjectRef> m_isolated;
};

} // namespace tracklens
