#pragma once

#include "engine/backend/IndexLists.h"
#include "engine/reco/ntuplets/LengthCut.h"
#include "engine/reco/ntuplets/PathRules.h"

namespace tracklens {

/// The default of maxFishboneHits, for programs of release 0.1. The steps read PathCuts::maxTwinHits.
inline constexpr Index maxTwinHits = 2;

/// Longer tracks make smaller keys.
TL_HOST_DEVICE inline MinKey lengthKey(Index layerCount, Index track) {
    return MinKey{maxLayersOnTrack - layerCount} << 32 | track;
}

inline constexpr auto& lengthBid = lengthKey; ///< its name in release 0.1

TL_HOST_DEVICE inline Index lengthOf(MinKey key) {
    return key == noKey ? 0 : maxLayersOnTrack - static_cast<Index>(key >> 32);
}

/// An n-tuplet is a path of live cells from a starting pair to a cell that no live cell continues. Links point
/// inward, so the depth-first search runs from each such last link towards the beam; the paths are the same.
struct FindNtuplets {
    NtupletWorkspace w;

    void prefetch(Index link) const { w.prefetchCellsOf(link); }

    TL_HOST_DEVICE Count count(Index link, OverflowGuard guard) const {
        constexpr Index batch = 1024;
        Index count = 0;
        search(link, [&](const Index*, Index) { return ++count % batch != 0 || guard.admits(batch); });
        return {count};
    }

    TL_HOST_DEVICE void fill(Index link, Count state, Index track) const {
        const Index end = track + state.count;
        if (track < end) {
            search(link, [&](const Index* path, Index cellCount) {
                store(track, path, cellCount);
                return ++track < end;
            });
        }
    }

private:
    /// Calls visit(path, cellCount), with the outermost cell first, for as long as it returns true.
    template <class Visit>
    TL_HOST_DEVICE void search(Index lastLink, const Visit& visit) const {
        Index path[maxLayersOnTrack];
        Index nextLink[maxLayersOnTrack];
        Index endLink[maxLayersOnTrack];
        path[0] = w.links.outer[lastLink];
        const bool byPath = w.cuts->paths.dependOnPath;
        if (w.links.record[path[0]].marks.killed || (byPath ? w.tracks.goesOn[lastLink] : w.links.continued[path[0]]))
            return;
        nextLink[0] = lastLink;
        endLink[0] = lastLink + 1;
        const Limit minLayers = w.cuts->minLayers;
        for (Index depth = 1; depth > 0;) {
            if (nextLink[depth - 1] == endLink[depth - 1]) {
                --depth;
                continue;
            }
            const Index link = nextLink[depth - 1]++;
            if (byPath && depth > 1 && !mayFollow(w, link, nextLink[depth - 2] - 1))
                continue;
            const Index cell = w.links.inner[link];
            path[depth] = cell;
            const CellLinks links = w.links.record[cell].links;
            nextLink[depth] = links.first;
            endLink[depth] = links.first + links.count;
            const CellMarks marks = w.links.record[cell].marks;
            if (marks.killed)
                continue;
            ++depth;
            if (marks.starts && isLongEnough(depth + 1, minLayers) && !visit(path, depth))
                return;
        }
    }

    TL_HOST_DEVICE void store(Index track, const Index* path, Index cellCount) const {
        Index* hits = w.tracks.hitsOf(track);
        Index hitCount = 0;
        preload<4>(cellCount, [&](Index k) {
            return loadOf(w.cells.inner[path[k]], w.cells.outer[path[0]], w.links.record[path[k]].twinHit);
        });
        for (Index k = 0; k < cellCount; ++k) {
            const Index cell = path[cellCount - 1 - k];
            const Index inner = w.cells.inner[cell];
            const Index twin = w.links.record[cell].twinHit;
            const bool takesTwin = twin != noIndex && hitCount - k < w.cuts->paths.maxTwinHits;
            w.tracks.cellsOf(track)[k] = cell;
            fetchMin(w.links.record[cell].longestTrack, lengthKey(cellCount + 1, track));
            hits[hitCount++] = inner;
            countToMany(w.tracks.countOnHit[inner]);
            if (takesTwin) {
                hits[hitCount++] = twin;
                countToMany(w.tracks.countOnHit[twin]);
            }
        }
        const Index last = w.cells.outer[path[0]];
        hits[hitCount++] = last;
        countToMany(w.tracks.countOnHit[last]);
        w.tracks.state[track] = {static_cast<std::uint8_t>(hitCount), static_cast<std::uint8_t>(cellCount + 1),
                                 Quality::Bad, Verdict::Kept};
    }
};

/// Early duplicate removal: the longest track that shares a cell with `track`, if it is longer; else noIndex.
TL_HOST_DEVICE inline Index longerTrackOnCells(const NtupletWorkspace& w, Index track) {
    const Index layerCount = w.tracks.state[track].layerCount;
    const MinKey longest =
        leastOf(w.tracks.cellsOf(track), layerCount - 1, [&](Index cell) { return w.links.record[cell].longestTrack; });
    return lengthOf(longest) > layerCount ? indexIn(longest) : noIndex;
}

} // namespace tracklens
