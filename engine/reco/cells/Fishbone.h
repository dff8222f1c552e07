#pragma once

// Overlapping modules give a particle two hits on one layer, and so twin cells. The fishbone keeps one of them.

#include "engine/backend/Team.h"
#include "engine/reco/cells/LinkArrays.h"
#include "engine/reco/cells/TwinCut.h"

namespace tracklens {

struct TwinFinding {
    bool killed = false;
    Index twinHit = noIndex; ///< the inner hit of a twin that this cell killed, to be added to its tracks
};

/// Between layers the shorter twin lives; on one layer the longer, which takes the other's hit.
class TwinJudge {
public:
    TL_HOST_DEVICE TwinJudge(const LinkWorkspace& w, Index cell) : m_w(w), m_cell(cell), m_hit(w.cells.inner[cell]) {}

    /// `own` and `theirs` lead from the hit that the two cells share to their inner hits.
    TL_HOST_DEVICE void meet(Index twin, const Vector3& own, const Vector3& theirs) {
        const HitArrays& hits = m_w.hits;
        const Index twinHit = m_w.cells.inner[twin];
        const bool sameLayer = hits.layer[m_hit] == hits.layer[twinHit];
        if (!sameLayer && m_w.cuts->links.twinsOnOneLayer)
            return;
        if (sameLayer && hits.module[m_hit] == hits.module[twinHit] && hits.module[m_hit] != noIndex)
            return;
        const float excess = dot(own, own) - dot(theirs, theirs);
        if (excess == 0 ? twin < m_cell : (excess < 0) == sameLayer) {
            m_finding.killed = true;
        } else if (sameLayer && std::fabs(own.z - theirs.z) > m_twinDistance) {
            m_twinDistance = std::fabs(own.z - theirs.z);
            m_finding.twinHit = twinHit;
        }
    }

    TL_HOST_DEVICE TwinFinding finding() const { return m_finding; }

private:
    const LinkWorkspace& m_w;
    Index m_cell;
    Index m_hit;
    TwinFinding m_finding;
    float m_twinDistance = -1;
};

/// The linked cells that end on one hit.
class LinkedCells {
public:
    TL_HOST_DEVICE LinkedCells(const LinkWorkspace& w, Index hit)
        : m_linked(w.links.linked), m_first(w.cells.offsets[hit]), m_end(w.cells.offsets[hit + 1]),
          m_firstMask(maskFrom(m_first)) {}

    template <class Visit>
    TL_HOST_DEVICE void forEach(const Visit& visit) const {
        forEachBit(m_firstMask, m_first, visit);
        for (Index first = m_first + maskBits; first < m_end; first += maskBits)
            forEachBit(maskFrom(first), first, visit);
    }

private:
    TL_HOST_DEVICE std::uint32_t maskFrom(Index first) const { return flagMask(m_linked, first, m_end); }

    const std::uint8_t* m_linked;
    Index m_first;
    Index m_end;
    std::uint32_t m_firstMask;
};

/// Compares `cell` with its siblings for which takesPart(other) holds.
template <class TakesPart>
TL_HOST_DEVICE TwinFinding compareWithTwins(const LinkWorkspace& w, Index cell, const LinkedCells& siblings,
                                            const TakesPart& takesPart) {
    const Index outer = w.cells.outer[cell];
    const Index hit = w.cells.inner[cell];
    const HitPoint end = w.hits.point(outer);
    const Vector3 own = between(end, w.hits.point(hit));
    const LayerCuts& cuts = w.layers[w.hits.layer[outer]];
    TwinJudge judge(w, cell);
    siblings.forEach([&](Index other) {
        if (other == cell)
            return;
        const Vector3 theirs = between(end, w.hits.point(w.cells.inner[other]));
        if (areTwins(own, theirs, cuts) && takesPart(other))
            judge.meet(other, own, theirs);
    });
    return judge.finding();
}

/// Also prepares every linked cell for the search, with or without the fishbone. Gives Summary::links.cells.
struct EarlyFishbone {
    static constexpr Index sparsity = 4;
    LinkWorkspace w;

    TL_HOST_DEVICE bool wants(Index cell) const {
        return (w.links.linked[cell] != 0) & (w.summary->links.links.stored > 0);
    }

    TL_HOST_DEVICE void operator()(Index cell, Counts& counts) const {
        const LinkedCells siblings(w, w.cells.outer[cell]);
        prepare(cell, counts, [&] { return compareWithTwins(w, cell, siblings, [](Index) { return true; }); });
    }

    /// compare() gives the cell's TwinFinding.
    template <class Compare>
    TL_HOST_DEVICE void prepare(Index cell, Counts& counts, const Compare& compare) const {
        // Asked for first, so that the GPU has them by the end of the comparison.
        const PairCuts& pair = w.pairs[w.pairOf(w.cells.inner[cell], w.cells.outer[cell])];
        const bool starts = pair.starts;
        const bool skips = pair.skipsLayers;
        const CellLinks stored = w.links.record[cell].links;
        const Index linkCount = stored.count * w.links.linkedInward[cell];
        const TwinFinding finding = w.cuts->links.earlyFishbone ? compare() : TwinFinding{};
        w.links.record[cell] = {
            {stored.first, linkCount}, {starts, finding.killed, false, skips}, finding.twinHit, noKey, {}};
        counts[0] += 1;
        counts[1] += finding.killed;
        counts[2] += !finding.killed && finding.twinHit != noIndex;
        for (Index k = 0; k < (finding.killed ? 0 : linkCount); ++k)
            storeShared(w.links.continued[w.links.inner[stored.first + k]], 1);
    }
};

/// Gives Summary::ntuplets.lateCells.
struct LateFishbone {
    static constexpr Index sparsity = EarlyFishbone::sparsity;
    LinkWorkspace w;

    TL_HOST_DEVICE bool wants(Index cell) const {
        return w.links.linked[cell] && w.summary->ntuplets.tracks.stored > 0;
    }

    TL_HOST_DEVICE void operator()(Index cell, Counts& counts) const {
        const auto onTrack = [&](Index other) { return w.links.record[other].longestTrack != noKey; };
        if (onTrack(cell) && compareWithTwins(w, cell, LinkedCells(w, w.cells.outer[cell]), onTrack).killed) {
            w.links.record[cell].marks.killedLate = true;
            counts[0] += 1;
        }
    }
};

} // namespace tracklens
