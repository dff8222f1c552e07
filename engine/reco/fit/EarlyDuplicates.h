#pragma once

// The early duplicate removal under earlyDuplicatesByCurvature. It needs all the tracks on a cell, not only the
// longest, so it chains them through arrays that the fit and the cleaning fill later. The order of a chain does not
// matter.

#include "engine/reco/fit/FitArrays.h"
#include "engine/reco/ntuplets/FindNtuplets.h"

namespace tracklens {

TL_HOST_DEVICE inline bool sparesAll(const FitWorkspace& w) {
    return w.cuts->paths.earlyDuplicateCurvature.value <= 0;
}

struct StartChains {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (sparesAll(w))
            return;
        const Index* cells = w.tracks.cellsOf(track);
        const Index count = w.tracks.state[track].layerCount - 1;
        w.fit.lastCurvature[track] = curvatureOf(w, cells[count - 2], cells[count - 1]);
        forEachOf(cells, count, [&](Index cell) { storeShared(w.links.record[cell].bestTrack, noKey); });
    }
};

/// A chain's element is a place in NtupletArrays::cells.
struct ChainTracks {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (sparesAll(w))
            return;
        const Index first = track * w.tracks.stride;
        for (Index place = first; place + 1 < first + w.tracks.state[track].layerCount; ++place) {
            const MinKey before = exchangeShared(w.links.record[w.tracks.cells[place]].bestTrack, MinKey{place});
            w.fit.entrySlots[place] = before == noKey ? noIndex : static_cast<Index>(before);
        }
    }
};

/// The longest track that shares a cell, is longer and curves alike.
struct FindLongerAlike {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const Index longest = sparesAll(w) ? noIndex : longerTrackOnCells(w, track);
        w.fit.longerTrack[track] = longest == noIndex || areAlike(track, longest) ? longest : searchChains(track);
    }

private:
    TL_HOST_DEVICE bool areAlike(Index track, Index longer) const {
        AllPass all;
        visitEarlyDuplicateCut(w.fit.lastCurvature[track], w.fit.lastCurvature[longer], w.cuts->paths, all);
        return all.passed;
    }

    TL_HOST_DEVICE Index searchChains(Index track) const {
        const Index layerCount = w.tracks.state[track].layerCount;
        MinKey best = noKey;
        forEachOf(w.tracks.cellsOf(track), layerCount - 1, [&](Index cell) {
            const CellRecord& record = w.links.record[cell];
            if (lengthOf(record.longestTrack) <= layerCount)
                return;
            for (auto place = static_cast<Index>(record.bestTrack); place != noIndex; place = w.fit.entrySlots[place]) {
                const Index other = place / w.tracks.stride;
                const Index length = w.tracks.state[other].layerCount;
                if (length > layerCount && areAlike(track, other))
                    best = lesser(best, lengthKey(length, other));
            }
        });
        return best == noKey ? noIndex : indexIn(best);
    }
};

template <class Backend>
void findEarlyDuplicatesByCurvature(Backend& backend, const FitWorkspace& w) {
    backend.forEach(w.allTracks(), StartChains{w});
    backend.forEach(w.allTracks(), ChainTracks{w});
    backend.forEach(w.allTracks(), FindLongerAlike{w});
}

} // namespace tracklens
