#pragma once

#include "engine/backend/Memory.h"
#include "engine/backend/Scratch.h"
#include "engine/backend/Steps.h"
#include "engine/backend/ThreadPool.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

// With sanitizers, the flattened second copy of each step takes many minutes to compile.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define TL_COMPILES_AVX2
#endif

namespace tracklens {

template <class Step>
concept ChunkStep = requires { Step::chunkSize; };

/// Runs steps (see Steps.h) in chunks of items, on oneTBB's threads, with AVX2 where the processor has it.
class CpuBackend : public Memory {
public:
    /// 0 threads means all. The working arrays of the back end and of its steps come from `scratch`.
    explicit CpuBackend(int threads, std::pmr::memory_resource* scratch = std::pmr::get_default_resource());
    ~CpuBackend() override;

    Block allocate(std::size_t bytes) override;
    void write(void* target, const void* host, std::size_t bytes) override;
    const void* read(const void* source, std::size_t) override { return source; }
    std::size_t freeBytes() const override;

    int threads() const { return m_threads; }

    /// Calls `steps`, which throws Cancelled once `stop` asks for it. Returns the time of each mark(), in ms.
    std::vector<double> run(const std::stop_token& stop, const std::function<void()>& steps);
    void mark();

    template <class Step>
    void begin(Extent extent, const Step& step) {
        forEach(extent, step);
    }

    template <class Step>
    void forEach(Extent extent, const Step& step) {
        inChunks(extent.size(), {largestChunk}, [&](Index first, Index end) {
            const Step own = step; // no store can change a copy, so its pointers stay in registers
            visitItems(first, end, own, own);
        });
    }

    template <class Step>
    void sum(Extent extent, Counts* totals, const Step& step) {
        sumChunks(extent, largestChunk, totals, [&](Index first, Index end, Counts& counts) {
            visitItems(first, end, step, [&](Index item) { step(item, counts); });
        });
    }

    template <class Step>
    void expand(Extent extent, const Expansion& output, const Step& step) {
        using State = decltype(step.count(0, {}));
        constexpr Index size = 16384 / sizeof(State);
        expandChunks(extent, output, size, [&](Index first, Index end, OverflowGuard guard, const auto& reserve) {
            std::array<State, size> states;
            std::uint64_t count = 0;
            visitItems(first, end, step,
                       [&](Index item) { count += (states[item - first] = step.count(item, guard)).count; });
            Index offset = reserve(count);
            for (Index item = first; item < end && offset != noIndex; offset += states[item++ - first].count) {
                if (output.offsets)
                    output.offsets[item] = offset;
                step.fill(item, states[item - first], offset);
            }
        });
    }

    template <ChunkStep Step>
    void forEach(Extent extent, const Step& step) {
        inChunks(extent.size(), {Step::chunkSize}, step);
    }

    template <ChunkStep Step>
    void sum(Extent extent, Counts* totals, const Step& step) {
        sumChunks(extent, Step::chunkSize, totals, step);
    }

    template <ChunkStep Step>
    void expand(Extent extent, const Expansion& output, const Step& step) {
        expandChunks(extent, output, Step::chunkSize,
                     [&](Index first, Index end, OverflowGuard guard, const auto& reserve) {
                         if (const Index offset = reserve(step.count(first, end, guard)); offset != noIndex)
                             step.fill(first, end, offset);
                     });
    }

    template <class Step>
    void sort(const Segments& segments, const Step& step) {
        forEach(segments.segmentCount, [&](Index segment) {
            const Index first = segments.offsets[segment];
            const Index end = segments.offsets[segment + 1];
            const SortItem* items = segments.items;
            // Counting the smaller items has no branch to mispredict, which wins on short segments.
            const bool byRank = end - first <= 12;
            if (!byRank)
                sortItems(segments.items + first, segments.items + end);
            for (Index i = first; i < end; ++i)
                step(byRank ? rankOf(items[i], items, first, end) : i, items[i]);
        });
    }

private:
    static constexpr Index largestChunk = 2048;

    template <class Step, class Visit>
    static void visitItems(Index first, Index end, const Step& step, const Visit& visit) {
        for (Index item = first; item < end; ++item) {
            constexpr Index ahead = 16;
            if constexpr (requires { step.prefetch(item); })
                step.prefetch(std::min(item + ahead, end - 1));
            if constexpr (SparseStep<Step>) {
                if (!step.wants(item))
                    continue;
            }
            visit(item);
        }
    }

    /// Hands the running total from each chunk to the next.
    struct ChainedScan {
        std::atomic<Index> reached = 0;
        std::uint64_t total = 0;

        /// Waits for the items before `first`, and returns their total. Once a chunk has `failed`, they may never
        /// come, and it throws Cancelled.
        std::uint64_t pass(Index first, Index end, std::uint64_t count, const std::atomic<bool>& failed);
    };

    template <class Work>
    void sumChunks(Extent extent, Index maxSize, Counts* totals, const Work& work) {
        inChunks(extent.size(), {maxSize}, [&](Index first, Index end) {
            Counts counts{};
            work(first, end, counts);
            for (std::size_t k = 0; k < counts.size(); ++k)
                fetchAdd((*totals)[k], counts[k]);
        });
    }

    /// Each chunk is filled as soon as it is counted, while it is in the cache. work(first, end, guard, reserve) calls
    /// reserve(count) once, and gets the offset of its outputs, or noIndex if they do not fit.
    template <class Work>
    void expandChunks(Extent extent, const Expansion& output, Index maxSize, const Work& work) {
        const OverflowGuard guard{output.tally, output.limit};
        ChainedScan scan;
        inChunks(extent.size(), {maxSize, true}, [&](Index first, Index end) {
            const auto reserve = [&](std::uint64_t count) {
                const std::uint64_t offset = scan.pass(first, end, count, m_failed);
                return fits(output, offset + count) ? static_cast<Index>(offset) : noIndex;
            };
            if (guard.exceeded())
                reserve(0);
            else
                work(first, end, guard, reserve);
        });
        output.finish(extent.size(), scan.total);
    }

    /// Past the limit, it tells the other threads to give up.
    static bool fits(const Expansion& output, std::uint64_t total) {
        const OverflowGuard guard{output.tally, output.limit};
        if (total > output.limit)
            guard.admits(total);
        return total <= output.capacity && !guard.exceeded();
    }

    struct Chunking {
        Index maxSize;
        bool inOrder = false; ///< chunks are started in ascending order
    };

    /// Chunks that no thread has taken yet.
    struct alignas(128) Share {
        std::atomic<std::uint64_t> next = 0;
        std::uint64_t end = 0;
    };

    using Chunk = std::function<void(Index first, Index end)>;

    template <class Work>
    void inChunks(Index itemCount, Chunking chunking, const Work& work) {
#ifdef TL_COMPILES_AVX2
        if (m_hasAvx2)
            return runChunks(itemCount, chunking, [&work](Index first, Index end) { withAvx2(work, first, end); });
#endif
        runChunks(itemCount, chunking, std::cref(work));
    }

#ifdef TL_COMPILES_AVX2
    /// Compiles `work`, and all that it calls, a second time.
    template <class Work>
    [[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] static void withAvx2(const Work& work, Index first,
                                                                               Index end) {
        work(first, end);
    }
#endif

    Index chunkSizeFor(Index itemCount, Index maxSize) const;

    /// The first exception of a chunk stops the others, and is thrown here. Unless they must be in order, each thread
    /// begins with a share of its own, so that from step to step it finds its items in its cache.
    void runChunks(Index itemCount, Chunking chunking, const Chunk& chunk);

    static Index rankOf(const SortItem& item, const SortItem* items, Index first, Index end) {
        // As one 128-bit number, the comparison is a subtraction with borrow.
        __extension__ using Wide = unsigned __int128;
        const auto wide = [](const SortItem& of) { return Wide{of.value} | Wide{of.key} << 64; };
        Index rank = first;
        for (Index other = first; other < end; ++other)
            rank += wide(items[other]) < wide(item);
        return rank;
    }

    static void sortItems(SortItem* first, SortItem* end);

    int m_threads;
    std::optional<ThreadPool> m_pool; ///< from the first run on, with more than one thread
    std::vector<Share> m_shares;
    std::vector<ScratchSpace> m_spaces;
    std::atomic<bool> m_failed = false;
    bool m_hasAvx2 = false;
    std::stop_token m_stop;
    std::vector<std::chrono::steady_clock::time_point> m_marks;
};

} // namespace tracklens
