#pragma once

// What a back end offers. A stage is a few functors ("steps") that either back end runs:
//
//   begin(extent, step)            the first step of a run; as forEach
//   forEach(extent, step)          step(item)
//   sum(extent, totals, step)      step(item, counts) adds to some Counts, which are all added to `totals`
//   expand(extent, output, step)   state = step.count(item, guard), then step.fill(item, state, offset):
//                                  each item's state.count outputs follow those of the item before it
//   sort(segments, step)           step(position, item), with the items of each segment in ascending order
//
// A step with a `teamWidth` has each item worked on by a Team of that width.
// A step of forEach or sum with a `sparsity` gets only the items that it wants(item), about one in that many. The GPU
// packs those together, so that no lane is idle.
// The CPU calls a step's prefetch(item), if it has one, some items ahead.
// On the CPU, a step with a `chunkSize` is handed up to that many items at once: (first, end) in place of the item.
// Its count() returns the number of their outputs, and its fill() follows on the same thread and writes the offsets.
// Counts stay in the back end's memory, so that a whole run is launched without waiting for any of them.

#include "engine/backend/Atomics.h"

#include <array>

namespace tracklens {

/// The number of items of a step: *count · factor, where *count is at most `capacity`.
struct Extent {
    const Index* count = nullptr; ///< null if it is always `capacity`
    Index capacity = 0;
    Index factor = 1;

    TL_HOST_DEVICE Index size() const { return (count ? *count : capacity) * factor; }
    Index maxSize() const { return capacity * factor; }
};

/// What an expansion produced. It must be zero beforehand.
struct Tally {
    Index zero = 0;             ///< with `stored`, the offsets of a single segment
    Index stored = 0;           ///< 0 if the output did not fit
    std::uint64_t needed = 0;   ///< if it passes the limit, counting stops early and this is a lower bound
    std::uint64_t reported = 0; ///< outputs so far, as told to the OverflowGuard
};

/// Lets a long count report its progress, so that all threads give up once the limit is passed.
struct OverflowGuard {
    Tally* tally;
    Index limit;

    TL_HOST_DEVICE bool exceeded() const { return loadShared(tally->reported) > limit; }
    TL_HOST_DEVICE bool admits(std::uint64_t more) const { return fetchAdd(tally->reported, more) + more <= limit; }
};

using Meter = OverflowGuard; ///< its name in release 0.1

struct Expansion {
    Tally* tally;
    Index capacity;           ///< room for outputs; what does not fit is counted and not filled
    Index limit;              ///< the most outputs for which room could be made
    Index* offsets = nullptr; ///< if wanted: one for each item, and the total

    TL_HOST_DEVICE void finish(Index itemCount, std::uint64_t total) const {
        const bool gaveUp = OverflowGuard{tally, limit}.exceeded();
        tally->needed = gaveUp && total <= limit ? loadShared(tally->reported) : total;
        tally->stored = tally->needed <= capacity ? static_cast<Index>(total) : 0;
        if (offsets)
            offsets[itemCount] = static_cast<Index>(total);
    }
};

/// The state of an expansion that carries nothing else from count() to fill().
struct Count {
    Index count;
};

/// An expansion that only turns counts into offsets.
struct OffsetsOf {
    const Index* counts;

    TL_HOST_DEVICE Count count(Index item, OverflowGuard) const { return {counts[item]}; }
    TL_HOST_DEVICE void fill(Index, Count, Index) const {}
};

struct alignas(16) SortItem {
    std::uint64_t key;
    Index value; ///< settles equal keys; no two items of a segment have both the same
    Index segment;

    TL_HOST_DEVICE bool operator<(const SortItem& other) const {
        return (key < other.key) | ((key == other.key) & (value < other.value));
    }
};

struct Segments {
    SortItem* items; ///< grouped by segment; the sort may reorder them
    Extent itemCount;
    const Index* offsets;
    Extent segmentCount;
};

using Counts = std::array<Index, 3>;

template <class Step>
concept SparseStep = requires { Step::sparsity; };

} // namespace tracklens
