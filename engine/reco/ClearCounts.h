#pragma once

#include "engine/model/Stage.h"
#include "engine/reco/Workspace.h"

namespace tracklens {

/// Zeroes what the stages from `first` on will count into.
struct ClearCounts {
    Workspace w;
    Stage first;

    /// An item is one bin, one hit and this many cells.
    static constexpr Index cellsPerItem = 16;

    Extent extent() const {
        const Index most = greater(greater(w.hits.capacity, w.bins.capacity), w.cells.capacity / cellsPerItem + 1);
        return {nullptr, first <= Stage::Fit ? most : 1};
    }

    TL_HOST_DEVICE void operator()(Index item) const { clear(item, item + 1); }

    TL_HOST_DEVICE void clear(Index firstItem, Index endItem) const {
        const Index cellItems = w.cells.capacity / cellsPerItem + 1;
        if (first == Stage::Hits)
            zero<1>(w.bins.counts, firstItem, endItem, w.bins.capacity);
        if (first <= Stage::Links) {
            for (std::uint8_t* flags : {w.cells.linkedInward, w.cells.linked, w.cells.continued})
                zero<cellsPerItem>(flags, firstItem, endItem, cellItems);
        }
        if (first == Stage::Ntuplets) {
            for (Index cell = firstItem * cellsPerItem; cell < lesser(endItem, cellItems) * cellsPerItem; ++cell)
                w.cells.record[cell].marks.killedLate = false;
        }
        if (first <= Stage::Ntuplets)
            zero<1>(w.hits.trackCount, firstItem, endItem, w.hits.capacity);
        if (first <= Stage::Fit)
            zero<1>(w.hits.entryCount, firstItem, endItem, w.hits.capacity);
        if (firstItem == 0)
            clearSummary(*w.summary);
    }

private:
    template <Index PerItem, class T>
    TL_HOST_DEVICE static void zero(T* array, Index firstItem, [[maybe_unused]] Index endItem, Index itemCount) {
        constexpr std::size_t itemBytes = PerItem * sizeof(T);
        if (firstItem >= itemCount)
            return;
#ifdef __CUDA_ARCH__
        std::memset(__builtin_assume_aligned(array + firstItem * PerItem, itemBytes), 0, itemBytes);
#else
        std::memset(array + firstItem * PerItem, 0, (lesser(endItem, itemCount) - firstItem) * itemBytes);
#endif
    }

    TL_HOST_DEVICE void clearSummary(Summary& summary) const {
        const auto clear = [&](Stage stage, auto& part) {
            if (first <= stage)
                part = {};
        };
        if (first == Stage::Hits)
            summary.inputCount = *w.inputCount;
        clear(Stage::Hits, summary.hits);
        clear(Stage::Cells, summary.cells);
        clear(Stage::Links, summary.links);
        clear(Stage::Ntuplets, summary.ntuplets);
        clear(Stage::Fit, summary.fit);
        clear(Stage::Quality, summary.quality);
        summary.vertices = {};
        summary.output = {};
    }
};

/// The same for the CPU, with one memset for many items.
struct ClearChunks {
    static constexpr Index chunkSize = 4096;
    ClearCounts single;

    void operator()(Index first, Index end) const { single.clear(first, end); }
};

} // namespace tracklens
