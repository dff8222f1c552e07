#pragma once

#include "engine/reco/seeds/EstimateSeed.h"
#include "engine/reco/vertices/TripletCheck.h"

namespace tracklens {

/// Packs the wanted tracks as the Result holds them.
struct WriteTracks {
    Workspace w;

    TL_HOST_DEVICE Count count(Index track, Meter) const {
        return {finalState(w, track).quality >= w.cuts->minOutputQuality ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count wanted, Index place) const {
        if (wanted.count == 0)
            return;
        const TrackArrays& tracks = w.tracks;
        const TrackState state = finalState(w, track);
        const Index first = place * tracks.stride;
        const Index rival = w.cuts->minOutputQuality == Quality::Bad ? tracks.rival[track] : noIndex;
        tracks.output[place] = {tracks.fit[track], first,         rival,        vertexOf(tracks, track), state.hitCount,
                                state.layerCount,  state.quality, state.verdict};
        for (Index k = 0; k < tracks.stride; ++k) {
            tracks.outputHits[first + k] = k < state.hitCount ? w.hits.row[tracks.hitsOf(track)[k]] : noIndex;
            tracks.outputCells[first + k] = k + 1 < state.layerCount ? tracks.cellsOf(track)[k] : noIndex;
        }
    }
};

/// From the innermost three layers of each track that was written.
struct WriteSeeds {
    Workspace w;

    TL_HOST_DEVICE void operator()(Index place) const {
        const Index* cells = w.tracks.outputCells + place * w.tracks.stride;
        const auto input = [&](Index hit) -> const Hit& { return w.input[w.hits.row[hit]]; };
        w.tracks.outputSeeds[place] =
            estimateSeed(input(w.cells.inner[cells[0]]), input(w.cells.inner[cells[1]]), input(w.cells.outer[cells[1]]),
                         {w.input, w.modules, w.moduleCount, w.layers, w.cuts->fit}, w.cuts->seed);
    }
};

} // namespace tracklens
