#pragma once

#include "engine/reco/hits/SortHits.h"

namespace tracklens {

/// The CPU's way to the bins of BinHits: the azimuths of eight hits at a time.
struct BinInEights {
    static constexpr Index chunkSize = 1024;

    BinHits single;

    void operator()(Index first, Index end) const {
        const HitWorkspace& w = single.w;
        const Vector3 beamSpot = w.cuts->beamSpot;
        std::array<float, chunkSize> x{};
        std::array<float, chunkSize> y{};
        std::array<float, chunkSize> phi;
        for (Index k = 0; k < end - first; ++k) {
            x[k] = w.input[first + k].position.x - beamSpot.x;
            y[k] = w.input[first + k].position.y - beamSpot.y;
        }
        for (Index k = 0; k < end - first; k += floatLanes) {
            const Floats angles = arcTangent(load(y.data(), EightFrom{k}), load(x.data(), EightFrom{k}));
            std::memcpy(&phi[k], &angles, sizeof angles);
        }
        for (Index k = 0; k < end - first; ++k)
            single.bin(first + k, [&](float, float) { return phi[k]; });
    }
};

} // namespace tracklens
