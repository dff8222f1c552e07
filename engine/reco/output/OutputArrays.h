#pragma once

#include "engine/model/Seed.h"
#include "engine/reco/vertices/VertexArrays.h"

namespace tracklens {

/// The wanted tracks, as the Result holds them.
struct OutputArrays {
    static constexpr Stage stage = afterLastStage;

    Track* tracks;
    Index* hits;
    Index* cells;
    Seed* seeds;
    Index* ntuplet; ///< that each was

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, tracks, seeds, ntuplet);
        visit(Per::TrackHit, 1, hits, cells);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const { clearing.reset(&Summary::output); }

    bool operator==(const OutputArrays&) const = default;
};

struct OutputWorkspace : VertexWorkspace {
    OutputArrays output{};

    bool operator==(const OutputWorkspace&) const = default;
};

} // namespace tracklens
