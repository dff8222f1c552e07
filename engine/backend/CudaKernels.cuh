#pragma once

// The kernels behind the operations of Steps.h.

#include "engine/backend/Steps.h"
#include "engine/backend/Team.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace tracklens::kernels {

inline constexpr Index blockSize = 256;

/// Every kernel starts here. It may have been launched before the last one ended, so it waits for that, and then lets
/// the next one be launched. `stamp`, if given, receives the time in ns.
__device__ inline void enter(std::uint64_t* stamp) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    if (stamp && blockIdx.x == 0 && threadIdx.x == 0)
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*stamp));
}

__device__ inline Index threadIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/// A copy from the device to pinned host memory, in words of 16 bytes; both ends are padded to whole words.
struct Transfer {
    const void* source = nullptr;
    void* target = nullptr;
    Extent bytes = {};
    Index maxBytes = 0;

    __device__ void copy() const {
        const Index words = (min(bytes.size(), maxBytes) + 15) / 16;
#pragma unroll 4
        for (Index word = threadIndex(); word < words; word += gridDim.x * blockDim.x)
            static_cast<uint4*>(target)[word] = static_cast<const uint4*>(source)[word];
    }
};

struct Transfers {
    static constexpr int capacity = 8;
    Transfer list[capacity];
    int count = 0;
};

/// What a run tells the host, in pinned memory.
struct Receipt {
    std::uint64_t stamps[32];
    Index hasEnded;
};

template <class Step>
__global__ void begin(std::uint64_t* stamp, std::uint64_t* scratch, Index scratchWords, Extent extent,
                      __grid_constant__ const Step step) {
    enter(stamp);
    for (Index word = threadIndex(); word < scratchWords; word += gridDim.x * blockDim.x)
        scratch[word] = 0;
    for (Index item = threadIndex(); item < extent.size(); item += gridDim.x * blockDim.x)
        step(item);
}

/// Each row of the grid makes one copy. The last row returns the time stamps, with one of its own. The last block
/// to finish, by the count in `finished`, tells the host.
static __global__ void end(std::uint64_t* stamp, __grid_constant__ const Transfers downloads,
                           const std::uint64_t* stamps, Index* finished, Receipt* receipt) {
    enter(blockIdx.y == downloads.count ? stamp : nullptr);
    if (blockIdx.y < downloads.count) {
        downloads.list[blockIdx.y].copy();
    } else if (blockIdx.x == 0) {
        __syncthreads();
        if (stamps + threadIdx.x <= stamp)
            receipt->stamps[threadIdx.x] = stamps[threadIdx.x];
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence_system();
        const Index last = gridDim.x * gridDim.y - 1;
        if (atomicInc(finished, last) == last) {
            __threadfence_system();
            *static_cast<volatile Index*>(&receipt->hasEnded) = 1;
        }
    }
}

/// A block takes a tile of items at a time, and lists those that the step wants.
template <SparseStep Step, class Visit>
__device__ void visitItems(Index itemCount, const Step& step, const Visit& visit) {
    constexpr Index tile = blockSize * Step::sparsity;
    __shared__ Index wanted[tile];
    __shared__ Index wantedCount;
    const Index lane = Warp::member();
    for (Index first = blockIdx.x * tile; first < itemCount; first += gridDim.x * tile) {
        __syncthreads();
        if (threadIdx.x == 0)
            wantedCount = 0;
        __syncthreads();
        const Index own = first + (threadIdx.x - lane) * Step::sparsity + lane;
        bool wants[Step::sparsity];
        for (Index k = 0; k < Step::sparsity; ++k)
            wants[k] = step.wants(min(own + 32 * k, itemCount - 1)) & (own + 32 * k < itemCount);
        std::uint32_t masks[Step::sparsity];
        Index count = 0;
        for (Index k = 0; k < Step::sparsity; ++k)
            count += countBits(masks[k] = __ballot_sync(~0U, wants[k]));
        Index place = __shfl_sync(~0U, lane == 0 ? atomicAdd(&wantedCount, count) : 0, 0);
        for (Index k = 0; k < Step::sparsity; place += countBits(masks[k++])) {
            if (wants[k])
                wanted[place + countBits(masks[k] & ((1U << lane) - 1))] = own + 32 * k;
        }
        __syncthreads();
        for (Index k = threadIdx.x; k < wantedCount; k += blockSize)
            visit(wanted[k]);
    }
}

template <class Step, class Visit>
__device__ void visitItems(Index itemCount, const Step&, const Visit& visit) {
    constexpr Index width = teamWidthOf<Step>();
    for (Index item = threadIndex() / width; item < itemCount; item += gridDim.x * blockDim.x / width)
        visit(item);
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr int wantedBlocks = 1024 / blockSize; // Turing holds no more threads on a multiprocessor
#else
inline constexpr int wantedBlocks = 5;
#endif

/// Small teams fill the card, so their kernels get few enough registers for so many blocks on a multiprocessor. With 0
/// the compiler chooses.
template <class Step>
inline constexpr int leastBlocks = teamWidthOf<Step>() % 32 > 1 ? wantedBlocks : 0;

template <class Step>
__global__ void __launch_bounds__(std::max(blockSize, teamWidthOf<Step>()), leastBlocks<Step>)
    forEach(std::uint64_t* stamp, Extent extent, __grid_constant__ const Step step) {
    enter(stamp);
    visitItems(extent.size(), step, step);
}

template <class Step>
__global__ void __launch_bounds__(blockSize)
    sum(std::uint64_t* stamp, Extent extent, Counts* totals, __grid_constant__ const Step step) {
    enter(stamp);
    Counts counts{};
    visitItems(extent.size(), step, [&](Index item) { step(item, counts); });
    if (!__any_sync(~0U, counts[0] | counts[1] | counts[2]))
        return;
    for (std::size_t k = 0; k < counts.size(); ++k) {
        for (Index distance = 16; distance > 0; distance /= 2)
            counts[k] += __shfl_xor_sync(~0U, counts[k], distance);
        if (threadIdx.x % 32 == 0 && counts[k] > 0)
            atomicAdd(&(*totals)[k], counts[k]);
    }
}

/// For each item, a team counts the smaller ones of its segment.
template <class Step>
__global__ void __launch_bounds__(blockSize)
    sort(std::uint64_t* stamp, Segments segments, __grid_constant__ const Step step) {
    enter(stamp);
    constexpr Index width = teamWidthOf<Step>();
    const Index itemCount = segments.itemCount.size();
    for (Index place = threadIndex() / width; place < itemCount; place += gridDim.x * blockDim.x / width) {
        const SortItem item = segments.items[place];
        const Index first = segments.offsets[item.segment];
        const Index end = segments.offsets[item.segment + 1];
        Index smaller = 0;
#pragma unroll 8
        for (Index other = first + threadIdx.x % width; other < end; other += width)
            smaller += segments.items[other] < item;
        static_assert(width == 1 || width == 32);
        for (Index distance = width / 2; distance > 0; distance /= 2)
            smaller += __shfl_xor_sync(~0U, smaller, distance);
        if (threadIdx.x % width == 0)
            step(first + smaller, item);
    }
}

/// Words of zeroed scratch that an expansion with this many blocks needs: the next ticket, the counts, the totals.
inline Index expansionScratch(Index blocks) {
    return 1 + 2 * blocks;
}

/// Numbers the blocks in the order in which they start, which need not be that of blockIdx.
__device__ inline Index takeTicket(std::uint64_t& next) {
    __shared__ Index ticket;
    if (threadIdx.x == 0)
        ticket = static_cast<Index>(fetchAdd(next, 1));
    __syncthreads();
    return ticket;
}

/// The sum of the counts of all earlier blocks, valid in thread 0, without a second kernel. Each block posts its
/// count, and the last of each run of blocks posts the total so far; a block adds the latest such total to the
/// counts posted since. `block` is a ticket, so those that it waits for are already running.
__device__ inline std::uint64_t sumOfEarlierBlocks(Index block, std::uint64_t count, volatile std::uint64_t* scratch) {
    constexpr std::uint64_t posted = std::uint64_t{1} << 63;
    constexpr Index run = 4 * blockSize;
    volatile std::uint64_t* counts = scratch;
    volatile std::uint64_t* totals = scratch + gridDim.x;
    const auto await = [](volatile std::uint64_t& word) {
        std::uint64_t value = word;
        for (; value < posted; value = word)
            __nanosleep(64); // leaves the issue slots to the blocks that still count
        return value - posted;
    };
    if (threadIdx.x == 0)
        counts[block] = count | posted;
    const Index runStart = block / run * run;
    std::uint64_t sum = threadIdx.x == blockSize - 1 && runStart > 0 ? await(totals[runStart - 1]) : 0;
    for (Index earlier = runStart + threadIdx.x; earlier < block; earlier += blockSize)
        sum += await(counts[earlier]);

    using Reduce = cub::BlockReduce<std::uint64_t, blockSize>;
    __shared__ Reduce::TempStorage storage;
    sum = Reduce(storage).Sum(sum);
    if (threadIdx.x == 0 && block == runStart + run - 1)
        totals[block] = (sum + count) | posted;
    return sum;
}

template <class Step>
__global__ void __launch_bounds__(blockSize, leastBlocks<Step>)
    expand(std::uint64_t* stamp, Extent extent, Expansion output, std::uint64_t* scratch,
           __grid_constant__ const Step step) {
    enter(stamp);
    const OverflowGuard guard{output.tally, output.limit};
    const bool gaveUp = guard.exceeded();
    const Index itemCount = extent.size();
    constexpr Index width = teamWidthOf<Step>();
    constexpr Index itemsPerBlock = blockSize / width;
    const Index lastBlock = itemCount > 0 ? (itemCount - 1) / itemsPerBlock : 0;
    if (blockIdx.x > lastBlock)
        return;
    const Index block = takeTicket(scratch[0]);
    const Index item = block * itemsPerBlock + threadIdx.x / width;
    const bool active = item < itemCount && !gaveUp;
    decltype(step.count(item, guard)) state;
    state.count = 0;
    if (active)
        state = step.count(item, guard);

    using Scan = cub::BlockScan<std::uint64_t, blockSize, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    __shared__ std::uint64_t blockOffset;
    std::uint64_t offset = 0;
    std::uint64_t blockCount = 0;
    // Only the last member of a team gives its count, so that all get the same offset.
    Scan(storage).ExclusiveSum(threadIdx.x % width == width - 1 ? state.count : 0, offset, blockCount);
    const std::uint64_t earlier = sumOfEarlierBlocks(block, blockCount, scratch + 1);
    if (threadIdx.x == 0) {
        blockOffset = earlier;
        if (earlier + blockCount > output.limit)
            guard.admits(earlier + blockCount);
    }
    __syncthreads();

    offset += blockOffset;
    if (active && offset + state.count <= output.capacity) {
        if (output.offsets && threadIdx.x % width == 0)
            output.offsets[item] = static_cast<Index>(offset);
        step.fill(item, state, static_cast<Index>(offset));
    }
    if (threadIdx.x == 0 && block == lastBlock)
        output.finish(itemCount, blockOffset + blockCount);
}

} // namespace tracklens::kernels
