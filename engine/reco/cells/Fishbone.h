#pragma once

// Overlapping modules give a particle two hits on one layer, and so twin cells. The fishbone keeps one of them.

#include "engine/backend/Team.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

struct TwinFinding {
    bool killed = false;
    Index twinHit = noIndex; ///< the inner hit of a twin that this cell killed, to be added to its tracks
};

TL_HOST_DEVICE inline Vector3 between(const HitPoint& from, const HitPoint& to) {
    return {to.x - from.x, to.y - from.y, to.z - from.z};
}

TL_HOST_DEVICE inline float dot(const Vector3& a, const Vector3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// The cos² of the angle between two cells that end on one hit.
TL_HOST_DEVICE inline Ratio twinAlignment(const Vector3& a, const Vector3& b) {
    return {square(dot(a, b)), dot(a, a) * dot(b, b)};
}

/// The linked cells that end on one hit.
class LinkedCells {
public:
    TL_HOST_DEVICE LinkedCells(const Workspace& w, Index hit)
        : m_linked(w.cells.linked), m_first(w.hits.cellOffsets[hit]), m_end(w.hits.cellOffsets[hit + 1]),
          m_firstMask(maskFrom(m_first)) {}

    template <class Visit>
    TL_HOST_DEVICE void forEach(const Visit& visit) const {
        forEachBit(m_firstMask, m_first, visit);
        for (Index first = m_first + maskBits; first < m_end; first += maskBits)
            forEachBit(maskFrom(first), first, visit);
    }

    /// Each cell goes to one member of the team, and all members visit at the same time.
    template <class Members, class Visit>
    TL_HOST_DEVICE void share(const Visit& visit) const {
        Index turn = 0;
        Index own = noIndex;
        const auto work = [&] {
            if (own != noIndex)
                visit(own);
            own = noIndex;
        };
        forEach([&](Index cell) {
            own = turn % Members::members == Members::member() ? cell : own;
            if (++turn % Members::members == 0)
                work();
        });
        work();
    }

private:
    TL_HOST_DEVICE std::uint32_t maskFrom(Index first) const { return flagMask(m_linked, first, m_end); }

    const std::uint8_t* m_linked;
    Index m_first;
    Index m_end;
    std::uint32_t m_firstMask;
};

/// Compares `cell` with its siblings for which takesPart(other) holds.
/// Between layers the shorter twin lives; on one layer the longer, which takes the other's hit.
template <class TakesPart>
TL_HOST_DEVICE TwinFinding compareWithTwins(const Workspace& w, Index cell, const LinkedCells& siblings,
                                            const TakesPart& takesPart) {
    const Index outer = w.cells.outer[cell];
    const Index hit = w.cells.inner[cell];
    const HitPoint end = w.hits.point(outer);
    const Vector3 own = between(end, w.hits.point(hit));
    const float leastCos2 = w.cuts->links.fishboneCos2;
    TwinFinding finding;
    float twinDistance = -1;
    siblings.forEach([&](Index other) {
        if (other == cell)
            return;
        const Index otherHit = w.cells.inner[other];
        const Vector3 theirs = between(end, w.hits.point(otherHit));
        if (!isAtLeast(twinAlignment(own, theirs), leastCos2) || !takesPart(other))
            return;
        const bool sameLayer = w.hits.layer[hit] == w.hits.layer[otherHit];
        if (sameLayer && w.hits.module[hit] == w.hits.module[otherHit] && w.hits.module[hit] != noIndex)
            return;
        const float excess = dot(own, own) - dot(theirs, theirs);
        if (excess == 0 ? other < cell : (excess < 0) == sameLayer) {
            finding.killed = true;
        } else if (sameLayer && std::fabs(own.z - theirs.z) > twinDistance) {
            twinDistance = std::fabs(own.z - theirs.z);
            finding.twinHit = otherHit;
        }
    });
    return finding;
}

/// Also prepares every linked cell for the search, with or without the fishbone. Gives Summary::links.cells.
struct EarlyFishbone {
    static constexpr Index teamWidth = 8;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index hit, Counts& counts) const {
        if (w.summary->links.links.stored == 0 || w.hits.cellOffsets[hit] == w.hits.cellOffsets[hit + 1])
            return;
        const LinkedCells siblings(w, hit);
        siblings.share<Team<teamWidth>>([&](Index cell) {
            const bool starts = w.pairs[w.pairOf(w.cells.inner[cell], hit)].starts;
            const CellLinks links = w.cells.linkedInward[cell] ? w.cells.links[cell] : CellLinks{};
            const TwinFinding finding = w.cuts->links.earlyFishbone
                                            ? compareWithTwins(w, cell, siblings, [](Index) { return true; })
                                            : TwinFinding{};
            w.cells.links[cell] = links;
            w.cells.marks[cell] = {starts, finding.killed, false};
            w.cells.twinHit[cell] = finding.twinHit;
            w.cells.longestTrack[cell] = noBid;
            counts[0] += 1;
            counts[1] += finding.killed;
            counts[2] += !finding.killed && finding.twinHit != noIndex;
            for (Index link = links.first; link < links.first + links.count && !finding.killed; ++link)
                storeShared(w.cells.continued[w.links.inner[link]], 1);
        });
    }
};

/// Gives Summary::ntuplets.lateCells.
struct LateFishbone {
    static constexpr Index teamWidth = 8;
    Workspace w;

    TL_HOST_DEVICE void operator()(Index hit, Counts& counts) const {
        if (w.summary->ntuplets.tracks.stored == 0)
            return;
        const auto onTrack = [&](Index cell) { return w.cells.longestTrack[cell] != noBid; };
        const LinkedCells siblings(w, hit);
        siblings.share<Team<teamWidth>>([&](Index cell) {
            if (onTrack(cell) && compareWithTwins(w, cell, siblings, onTrack).killed) {
                w.cells.marks[cell].killedLate = true;
                counts[0] += 1;
            }
        });
    }
};

} // namespace tracklens
