#pragma once

#include "engine/reco/fit/FitTracks.h"

namespace tracklens {

/// The CPU's way to the Broken Line fits of FitTracks: tracks with equally many hits are fitted four at a time.
struct FitInFours {
    static constexpr Index chunkSize = 512;

    FitTracks<FitMethod::BrokenLine> single;

    void operator()(Index first, Index end, Counts& counts) const {
        const FitWorkspace& w = single.w;
        std::array<Queue, maxFitHits + 1> queues;
        for (Index track = first; track < end; ++track) {
            w.prefetchCellsOn(lesser(track + 16, end - 1));
            if (!single.survives(track))
                continue;
            const Index hitCount = w.tracks.state[track].hitCount;
            Queue& queue = queues[fitHitCount(hitCount, w.cuts->fit)];
            queue.tracks[queue.count++] = track;
            for (Index k = 0; k < hitCount; ++k)
                __builtin_prefetch(w.input + w.hits.row[w.tracks.hitsOf(track)[k]]);
        }
        std::array<FitHits, Doubles::lanes> lanes;
        for (const Queue& queue : queues) {
            for (Index done = 0; done < queue.count; done += Doubles::lanes) {
                const Index count = lesser(queue.count - done, Doubles::lanes);
                for (Index lane = 0; lane < Doubles::lanes; ++lane)
                    single.gather(queue.tracks[done + lesser(lane, count - 1)], lanes[lane]);
                const HelixFitOf<Doubles> fits = fitHelixTo<FitMethod::BrokenLine>(sideBySide(lanes), w.cuts->fit);
                for (Index lane = 0; lane < count; ++lane)
                    single.store(queue.tracks[done + lane], fits.rounded(lane), counts);
            }
        }
    }

private:
    struct Queue {
        Index count = 0;
        std::array<Index, chunkSize> tracks;
    };

    static FitHitsOf<Doubles> sideBySide(const std::array<FitHits, Doubles::lanes>& lanes) {
        FitHitsOf<Doubles> all;
        all.count = lanes[0].count;
        all.gevPerCm = Doubles::from([&](Index lane) { return lanes[lane].gevPerCm; });
        for (Index k = 0; k < all.count; ++k) {
            const auto number = [&](const auto& valueOf) {
                return Doubles::from([&](Index lane) -> double { return valueOf(lanes[lane][k]); });
            };
            const auto axis = [&](Vector3 FitHit::* member) {
                return Vector3Of<Doubles>{number([&](const FitHit& hit) { return (hit.*member).x; }),
                                          number([&](const FitHit& hit) { return (hit.*member).y; }),
                                          number([&](const FitHit& hit) { return (hit.*member).z; })};
            };
            all.hits[k] = {{number([](const FitHit& hit) { return hit.xy.x(); }),
                            number([](const FitHit& hit) { return hit.xy.y(); })},
                           number([](const FitHit& hit) { return hit.z; }),
                           axis(&FitHit::errorU),
                           axis(&FitHit::errorV),
                           axis(&FitHit::normal),
                           number([](const FitHit& hit) { return hit.radiationLengths; })};
        }
        return all;
    }
};

} // namespace tracklens
