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
#include <numeric>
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
            for (Index item = first; item < end; ++item)
                own(item);
        });
    }

    template <class Step>
    void sum(Extent extent, Counts* totals, const Step& step) {
        sumChunks(extent, largestChunk, totals, [&](Index first, Index end, Counts& counts) {
            for (Index item = first; item < end; ++item)
                step(item, counts);
        });
    }

    template <class Step>
    void expand(Extent extent, const Expansion& output, const Step& step) {
        const OverflowGuard guard{output.tally, output.limit};
        using State = decltype(step.count(0, guard));
        static_assert(alignof(State) <= alignof(std::max_align_t));
        const Index itemCount = extent.size();
        const Index size = chunkSizeFor(itemCount, largestChunk);
        auto* const states =
            reinterpret_cast<State*>(m_states.withRoomFor(itemCount * sizeof(State) / sizeof(std::max_align_t) + 1));
        std::vector<std::uint64_t> offsets(itemCount / size + 1);
        std::atomic<std::uint64_t> total = 0;
        inChunks(itemCount, {largestChunk}, [&](Index first, Index end) {
            if (guard.exceeded())
                return;
            std::uint64_t count = 0;
            for (Index item = first; item < end; ++item)
                count += (new (states + item) State(step.count(item, guard)))->count;
            offsets[first / size] = count;
            fits(output, total += count);
        });
        if (fits(output, total)) {
            std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), std::uint64_t{0});
            inChunks(itemCount, {largestChunk}, [&](Index first, Index end) {
                auto offset = static_cast<Index>(offsets[first / size]);
                for (Index item = first; item < end; ++item) {
                    if (output.offsets)
                        output.offsets[item] = offset;
                    step.fill(item, states[item], offset);
                    offset += states[item].count;
                }
            });
        }
        output.finish(itemCount, total);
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
        const OverflowGuard guard{output.tally, output.limit};
        ChainedScan scan;
        inChunks(extent.size(), {Step::chunkSize, true}, [&](Index first, Index end) {
            const std::uint64_t count = guard.exceeded() ? 0 : step.count(first, end, guard);
            const std::uint64_t offset = scan.pass(first, end, count, m_failed);
            if (fits(output, offset + count))
                step.fill(first, end, static_cast<Index>(offset));
        });
        output.finish(extent.size(), scan.total);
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
    Scratch<std::max_align_t> m_states; ///< of an expansion, from count() to fill()
    bool m_hasAvx2 = false;
    std::stop_token m_stop;
    std::vector<std::chrono::steady_clock::time_point> m_marks;
};

} // namespace tracklens
