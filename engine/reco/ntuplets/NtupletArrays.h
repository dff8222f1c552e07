#pragma once

#include "engine/reco/cells/LinkArrays.h"

namespace tracklens {

/// Quality later sets the last two.
struct alignas(4) TrackState {
    std::uint8_t hitCount;
    std::uint8_t layerCount;
    Quality quality;
    Verdict verdict;
};

struct NtupletArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Ntuplets;

    Index stride = 0; ///< the most hits that a track of this detector can have
    TrackState* state;
    Index* hits;
    Index* cells;
    Index* countOnHit; ///< by hit: 0, 1, or any larger number for more

    // By link; set only under PathCuts::dependOnPath.
    float* linkCurvature;
    std::uint8_t* goesOn;
    std::uint8_t* goesOnDirectly; ///< by a pair that skips no layer

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, state);
        visit(Per::TrackHit, 1, hits, cells);
        visit(Per::Hit, 1, countOnHit);
        visit(Per::Link, 1, linkCurvature, goesOn, goesOnDirectly);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const {
        clearing.zero(Per::Hit, countOnHit);
        clearing.reset(&Summary::ntuplets);
        if (clearing.first != stage) // then the Links stage writes the records anew
            return;
        const LinkArrays& links = clearing.w.links;
        clearing.forEach(Per::Cell, [&](Index cell) {
            if (!links.linked[cell])
                return;
            links.record[cell].marks.killedLate = false;
            links.record[cell].longestTrack = noKey;
        });
    }

    TL_HOST_DEVICE Index* hitsOf(Index track) const { return hits + track * stride; }
    TL_HOST_DEVICE Index* cellsOf(Index track) const { return cells + track * stride; }

    bool operator==(const NtupletArrays&) const = default;
};

using TrackArrays = NtupletArrays; ///< its name in release 0.1

struct NtupletWorkspace : LinkWorkspace {
    NtupletArrays tracks{};

    Extent allTracks() const { return {&summary->ntuplets.tracks.stored, tracks.capacity}; }

    /// The two that every track has.
    void prefetchCellsOn(Index track) const {
        __builtin_prefetch(links.record + tracks.cellsOf(track)[0]);
        __builtin_prefetch(links.record + tracks.cellsOf(track)[1]);
    }

    bool operator==(const NtupletWorkspace&) const = default;
};

} // namespace tracklens
