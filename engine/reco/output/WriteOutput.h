#pragma once

#include "engine/reco/output/OutputArrays.h"
#include "engine/reco/seeds/EstimateSeed.h"
#include "engine/reco/vertices/TripletCheck.h"

namespace tracklens {

/// Packs the wanted tracks as the Result holds them.
struct WriteTracks {
    OutputWorkspace w;

    TL_HOST_DEVICE Count count(Index track, OverflowGuard) const {
        return {finalState(w, track).quality >= w.cuts->minOutputQuality ? 1U : 0U};
    }

    TL_HOST_DEVICE void fill(Index track, Count wanted, Index place) const {
        if (wanted.count == 0)
            return;
        const NtupletArrays& tracks = w.tracks;
        const TrackState state = finalState(w, track);
        preload<6>(state.hitCount,
                   [&](Index k) { return loadOf(w.hits.row[tracks.hitsOf(track)[k]], tracks.cellsOf(track)[k]); });
        const Index first = place * tracks.stride;
        const Index rival = w.cuts->minOutputQuality == Quality::Bad ? w.quality.rival[track] : noIndex;
        const float score = w.cuts->selector.minScore.waived ? unscored : w.scores.score[track];
        w.output.tracks[place] = {
            w.fit.result[track], first,         rival, vertexOf(w.vertices, track), state.hitCount, state.layerCount,
            state.quality,       state.verdict, score};
        w.output.ntuplet[place] = track;
        for (Index k = 0; k < tracks.stride; ++k) {
            w.output.hits[first + k] = k < state.hitCount ? w.hits.row[tracks.hitsOf(track)[k]] : noIndex;
            w.output.cells[first + k] = k + 1 < state.layerCount ? tracks.cellsOf(track)[k] : noIndex;
        }
    }
};

/// From the innermost three layers of each track that was written.
struct WriteSeeds {
    OutputWorkspace w;

    TL_HOST_DEVICE void operator()(Index place) const {
        const Index* cells = w.output.cells + place * w.tracks.stride;
        const auto input = [&](Index hit) -> const Hit& { return w.input[w.hits.row[hit]]; };
        w.output.seeds[place] =
            estimateSeed(input(w.cells.inner[cells[0]]), input(w.cells.inner[cells[1]]), input(w.cells.outer[cells[1]]),
                         {w.input, w.modules, w.moduleCount, w.layers, w.cuts->fit}, w.cuts->seed);
    }
};

template <class Backend>
void writeOutput(Backend& backend, const OutputWorkspace& w, bool withSeeds) {
    Tally* written = &w.summary->output;
    backend.expand(w.allTracks(), {written, w.tracks.capacity, w.tracks.capacity}, WriteTracks{w});
    if (withSeeds)
        backend.forEach({&written->stored, w.tracks.capacity}, WriteSeeds{w});
}

} // namespace tracklens
