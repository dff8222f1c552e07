#pragma once

#include "engine/reco/StageArrays.h"
#include "engine/reco/cells/CellCuts.h"

namespace tracklens {

/// Each layer's hits are sorted into this many bins of azimuth.
inline constexpr Index binsPerLayer = 512;
inline constexpr Index unitsPerBin = 2 * halfTurn / binsPerLayer;

/// The hits, sorted by layer and azimuth. Within the steps, a hit is an index into these.
struct HitArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Hits;

    Hit* uploaded;
    SortItem* binned; ///< by input row
    SortItem* unsorted;
    Index* row; ///< in Event::hits
    float* x;
    float* y;
    float* z;
    float* r;
    float* phi;
    float* sizeY;
    float* trustedSizeY;
    Index* module;
    std::uint16_t* layer;

    void forEachArray(const auto& visit) {
        visit(Per::Hit, 1, uploaded, binned, unsorted, row, x, y, z, r, phi, sizeY, trustedSizeY, module, layer);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const { clearing.reset(&Summary::hits); }

    template <class At>
    TL_HOST_DEVICE PointOf<RealAt<At>> point(At hit) const {
        return {load(x, hit), load(y, hit), load(z, hit), load(r, hit), load(phi, hit), load(sizeY, hit)};
    }

    bool operator==(const HitArrays&) const = default;
};

struct BinArrays : ArrayGroup {
    static constexpr Stage stage = Stage::Hits;

    Index* counts;
    Index* offsets;

    void forEachArray(const auto& visit) { visit(Per::Bin, 1, counts, offsets); }

    TL_HOST_DEVICE void clear(auto& clearing) const { clearing.zero(Per::Bin, counts); }

    bool operator==(const BinArrays&) const = default;
};

struct HitWorkspace : StageInputs {
    HitArrays hits{};
    BinArrays bins{};

    /// Of a cell that exists.
    TL_HOST_DEVICE Index pairOf(Index inner, Index outer) const {
        const Index first = pairOfLayers[hits.layer[inner] * layerCount + hits.layer[outer]];
        if (first == noIndex || pairs[first].laterListing == noIndex)
            return first;
        HitPoint point = hits.point(inner);
        point.sizeY = cuts->idealConditions ? point.sizeY : hits.trustedSizeY[inner];
        return listingOf(point, hits.point(outer), first, pairs);
    }

    Extent allHits() const { return {&summary->hits.stored, hits.capacity}; }

    bool operator==(const HitWorkspace&) const = default;
};

} // namespace tracklens
