#pragma once

#include "engine/reco/fit/FitArrays.h"
#include "engine/reco/fit/HelixFit.h"
#include "engine/reco/ntuplets/FindNtuplets.h"

namespace tracklens {

/// Fits the n-tuplets that the early duplicate removal leaves, and enters each on the lists of its hits.
/// Gives Summary::fit.tracks.
template <FitMethod Method>
struct FitTracks {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index track, Counts& counts) const {
        if (!survives(track))
            return;
        FitHits hits;
        gather(track, hits);
        store(track, fitHelixTo<Method>(hits, w.cuts->fit).rounded(), counts);
    }

    /// Notes the outcome of the early duplicate removal.
    TL_HOST_DEVICE bool survives(Index track) const {
        const Index longer =
            w.cuts->paths.earlyDuplicateCurvature.waived ? longerTrackOnCells(w, track) : w.fit.longerTrack[track];
        w.fit.longerTrack[track] = longer;
        if (longer != noIndex)
            w.fit.result[track] = {};
        return longer == noIndex;
    }

    TL_HOST_DEVICE void gather(Index track, FitHits& chosen) const {
        const Index* hits = w.tracks.hitsOf(track);
        const FitSource source{w.input, w.modules, w.moduleCount, w.layers, w.cuts->fit};
        preload<6>(w.tracks.state[track].hitCount, [&](Index k) {
            const Hit& hit = w.input[w.hits.row[hits[k]]];
            const bool hasFrame = hit.frame < w.moduleCount;
            return loadOf(w.layers[hit.layer].radiationLengths, hasFrame ? w.modules[hit.frame].axisU.x : 0,
                          hasFrame ? w.modules[hit.frame].axisV.z : 0);
        });
        gatherFitHits(source, w.tracks.state[track].hitCount, [&](Index k) { return w.hits.row[hits[k]]; }, chosen);
    }

    TL_HOST_DEVICE void store(Index track, const TrackFit& fit, Counts& counts) const {
        const Index* hits = w.tracks.hitsOf(track);
        const Index entryCount = fit.valid() ? w.tracks.state[track].hitCount : 0;
        w.fit.result[track] = {fit};
        transformEach(hits, entryCount, w.fit.entrySlots + track * w.tracks.stride,
                      [&](Index hit) { return fetchAdd(w.fit.entryCount[hit], 1); });
        counts[0] += 1;
    }
};

struct GroupEntries {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const TrackFit& fit = w.fit.result[track];
        if (!fit.valid())
            return;
        const std::uint64_t key = std::uint64_t{orderedBits(fit.helix.cotTheta)} << 32 | track;
        const Index* cells = w.tracks.cellsOf(track);
        const Index hitCount = w.tracks.state[track].hitCount;
        const Index cellCount = w.tracks.state[track].layerCount - 1;
        preload<5>(hitCount, [&](Index k) {
            return loadOf(w.fit.entryOffsets[w.tracks.hitsOf(track)[k]], w.cells.outer[cells[lesser(k, cellCount - 1)]],
                          w.fit.entrySlots[track * w.tracks.stride + k]);
        });
        for (Index k = 0; k < hitCount; ++k) {
            const Index hit = w.tracks.hitsOf(track)[k];
            const Index cell = w.cells.outer[*cells] == hit ? *cells++ : noIndex;
            const Index place = w.fit.entryOffsets[hit] + w.fit.entrySlots[track * w.tracks.stride + k];
            w.fit.unsorted[place] = {key, cell, hit};
        }
    }
};

struct PlaceEntries {
    FitWorkspace w;

    TL_HOST_DEVICE void operator()(Index place, const SortItem& item) const {
        w.fit.entries[place] = {item.segment, static_cast<Index>(item.key), item.value,
                                fromOrderedBits(static_cast<std::uint32_t>(item.key >> 32))};
    }
};

template <class BrokenLineStep = FitTracks<FitMethod::BrokenLine>, class Backend>
void fitTracks(Backend& backend, const FitWorkspace& w, FitMethod method) {
    if (method == FitMethod::Riemann)
        backend.sum(w.allTracks(), &w.summary->fit.tracks, FitTracks<FitMethod::Riemann>{w});
    else
        backend.sum(w.allTracks(), &w.summary->fit.tracks, BrokenLineStep{FitTracks<FitMethod::BrokenLine>{w}});
    const Index room = w.allEntries().capacity;
    backend.expand(w.allHits(), {&w.summary->fit.entries, room, room, w.fit.entryOffsets}, OffsetsOf{w.fit.entryCount});
    backend.forEach(w.allTracks(), GroupEntries{w});
    backend.sort({w.fit.unsorted, w.allEntries(), w.fit.entryOffsets, w.allHits()}, PlaceEntries{w});
}

} // namespace tracklens
