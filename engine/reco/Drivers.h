#pragma once

// The hottest loops have a driver for each back end, around the same cuts and the same fit. The GPU's takes one item
// for each thread or team; the CPU's takes a chunk of items and uses SIMD.

#include "engine/reco/ClearCounts.h"
#include "engine/reco/ntuplets/CountUse.h"

#ifdef __CUDACC__

#include "engine/reco/cells/FindCells.h"
#include "engine/reco/cells/FindLinks.h"
#include "engine/reco/cells/Fishbone.h"
#include "engine/reco/fit/FitTracks.h"

namespace tracklens::drivers {
using Clear = ClearCounts;
using Bins = BinHits;
using Cells = FindCells;
using Links = TestLinks;
using LinkStore = StoreLinks;
using Fishbone = EarlyFishbone;
using Use = CountUse;
using BrokenLineFits = FitTracks<FitMethod::BrokenLine>;
inline void searchCells(auto& backend, const Workspace& w) {
    backend.forEach(w.allHits(), SearchCells{w});
}
inline void forecastLinks(const auto&, const Workspace&) {} // the GPU's whole search is quick
} // namespace tracklens::drivers

#else

#include "engine/reco/cells/LinkForecast.h"
#include "engine/reco/cells/SweepCells.h"
#include "engine/reco/cells/SweepLinks.h"
#include "engine/reco/cells/SweepTwins.h"
#include "engine/reco/fit/FitInFours.h"
#include "engine/reco/hits/BinInEights.h"

namespace tracklens::drivers {
using Clear = ClearChunks;
using Bins = BinInEights;
using Cells = SweepCells;
using Links = SweepLinks;
using LinkStore = StoreLinksOf<4>;
using Fishbone = SweepTwins;
using Use = CountUseInChunks;
using BrokenLineFits = FitInFours;
inline void searchCells(const auto&, const Workspace&) {} // SweepCells searches as it goes
using tracklens::forecastLinks;
} // namespace tracklens::drivers

#endif
