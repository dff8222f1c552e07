#pragma once

#include "engine/reco/hits/HitArrays.h"

namespace tracklens {

TL_HOST_DEVICE inline Index binOf(Index layer, std::int32_t phi) {
    return layer * binsPerLayer + static_cast<Index>(phi + halfTurn) / unitsPerBin;
}

struct BinHits {
    HitWorkspace w;

    TL_HOST_DEVICE void operator()(Index row) const {
        bin(row, [](float y, float x) { return arcTangent(y, x); });
    }

    template <class AngleOf>
    TL_HOST_DEVICE void bin(Index row, const AngleOf& angleOf) const {
        const Hit& hit = w.input[row];
        if (hit.layer >= w.layerCount || !std::isfinite(hit.position.x + hit.position.y + hit.position.z)) {
            w.hits.binned[row].segment = noIndex;
            return;
        }
        const HitPoint point = makeHitPoint(hit, w.cuts->beamSpot, angleOf);
        const auto phi = static_cast<std::int32_t>(point.phi);
        const Index bin = binOf(hit.layer, phi);
        // By φ (7 bits within the bin), r (28 bits) and z (29 bits), so that the order of the rows does not matter.
        static_assert(unitsPerBin == 1 << 7);
        const std::uint64_t key = std::uint64_t{static_cast<Index>(phi) % unitsPerBin} << 57 |
                                  std::uint64_t{bitsAs<std::uint32_t>(point.r) >> 3} << 29 | orderedBits(point.z) >> 3;
        w.hits.binned[row] = {key, fetchAdd(w.bins.counts[bin], 1), bin};
    }
};

struct GroupHits {
    HitWorkspace w;

    TL_HOST_DEVICE void operator()(Index row) const {
        const SortItem item = w.hits.binned[row];
        if (item.segment != noIndex)
            w.hits.unsorted[w.bins.offsets[item.segment] + item.value] = {item.key, row, item.segment};
    }
};

struct PlaceHits {
    HitWorkspace w;

    TL_HOST_DEVICE void operator()(Index place, const SortItem& item) const {
        const Hit hit = w.input[item.value];
        const HitPoint point = makeHitPoint(hit, w.cuts->beamSpot);
        const HitArrays& hits = w.hits;
        hits.row[place] = item.value;
        hits.x[place] = point.x;
        hits.y[place] = point.y;
        hits.z[place] = point.z;
        hits.r[place] = point.r;
        hits.phi[place] =
            static_cast<float>(item.segment % binsPerLayer * unitsPerBin + static_cast<Index>(item.key >> 57)) -
            halfTurn;
        hits.sizeY[place] = point.sizeY;
        hits.trustedSizeY[place] = trustedSizeY(hit, w.layers[hit.layer]);
        hits.module[place] = hit.module;
        hits.layer[place] = hit.layer;
    }
};

template <class BinStep = BinHits, class Backend>
void sortHits(Backend& backend, const HitWorkspace& w) {
    const Extent rows{&w.summary->inputCount, w.hits.capacity};
    const Extent bins{nullptr, w.bins.capacity};
    backend.forEach(rows, BinStep{BinHits{w}});
    backend.expand(bins, {&w.summary->hits, w.hits.capacity, w.hits.capacity, w.bins.offsets},
                   OffsetsOf{w.bins.counts});
    backend.forEach(rows, GroupHits{w});
    backend.sort({w.hits.unsorted, w.allHits(), w.bins.offsets, bins}, PlaceHits{w});
}

} // namespace tracklens
