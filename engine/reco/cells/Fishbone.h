#pragma once

// Overlapping modules give a particle two hits on one layer, and so twin cells. The fishbone keeps one of them.

#include "engine/backend/Lanes.h"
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

/// Compares `cell` with the linked cells that end on the same hit and for which takesPart(other) holds.
/// Between layers the shorter twin lives; on one layer the longer, which takes the other's hit.
template <class TakesPart>
TL_HOST_DEVICE TwinFinding compareWithTwins(const Workspace& w, Index cell, const TakesPart& takesPart) {
    const Index outer = w.cells.outer[cell];
    const Index hit = w.cells.inner[cell];
    const HitPoint end = w.hits.point(outer);
    const Vector3 own = between(end, w.hits.point(hit));
    const float leastCos2 = w.cuts->links.fishboneCos2;
    TwinFinding finding;
    float twinDistance = -1;
    const auto isLinked = [&](std::size_t other) { return w.cells.marks[other].linked; };
    forEachPassing(w.hits.firstCell(outer), w.hits.firstCell(outer + 1), isLinked, [&](Index other) {
        const Index otherHit = w.cells.inner[other];
        const Vector3 theirs = between(end, w.hits.point(otherHit));
        if (other == cell || !isAtLeast(twinAlignment(own, theirs), leastCos2) || !takesPart(other))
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

/// Also prepares every linked cell for the search, with or without the fishbone.
struct EarlyFishbone {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index cell) const {
        if (!w.cells.marks[cell].linked || w.summary->links.stored == 0)
            return;
        const TwinFinding finding =
            w.cuts->links.earlyFishbone ? compareWithTwins(w, cell, [](Index) { return true; }) : TwinFinding{};
        w.cells.marks[cell].killed = finding.killed;
        w.cells.twinHit[cell] = finding.twinHit;
        w.cells.longestTrack[cell] = noBid;
        if (finding.killed)
            return;
        for (Index link = w.cells.linkOffsets[cell]; link < w.cells.linkOffsets[cell + 1]; ++link)
            storeShared(w.cells.marks[w.links.inner[link]].continued, 1);
    }
};

TL_HOST_DEVICE inline bool isOnTrack(const CellArrays& cells, Index cell) {
    return cells.marks[cell].linked && cells.longestTrack[cell] != noBid;
}

struct LateFishbone {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index cell) const {
        const auto onTrack = [&](Index other) { return isOnTrack(w.cells, other); };
        if (onTrack(cell))
            w.cells.marks[cell].killedLate = compareWithTwins(w, cell, onTrack).killed;
    }
};

} // namespace tracklens
