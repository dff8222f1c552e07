#include "engine/backend/CpuBackend.h"

#include "engine/backend/FreeMemory.h"
#include "engine/model/Error.h"

#include <sys/mman.h>

#include <cstring>
#include <memory>
#include <thread>

namespace tracklens {

CpuBackend::CpuBackend(int threads, std::pmr::memory_resource* scratch)
    : m_threads(ThreadPool::usableThreads(threads)), m_shares(m_threads), m_spaces(m_threads, ScratchSpace(scratch)) {
#ifdef __x86_64__
    m_hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
}

CpuBackend::~CpuBackend() = default;

Memory::Block CpuBackend::allocate(std::size_t bytes) {
    // Much of a large array is never touched, and so takes no memory. calloc might clear a used block in its place.
    if (bytes >= 1 << 20) {
        void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED)
            throw std::bad_alloc();
        // The steps read all over the largest ones, which with small pages would miss the TLB.
        if (bytes >= 16 << 20)
            madvise(pages, bytes, MADV_HUGEPAGE);
        return {pages, [bytes](void* start) { munmap(start, bytes); }};
    }
    constexpr std::size_t cacheLine = 64;
    std::size_t room = bytes + cacheLine;
    void* const whole = std::calloc(room, 1);
    if (!whole)
        throw std::bad_alloc();
    void* start = whole;
    return {std::align(cacheLine, bytes, start, room), [whole](void*) { std::free(whole); }};
}

void CpuBackend::write(void* target, const void* host, std::size_t bytes) {
    std::memcpy(target, host, bytes);
}

std::size_t CpuBackend::freeBytes() const {
    return freeHostMemory().bytes;
}

std::vector<double> CpuBackend::run(const std::stop_token& stop, const std::function<void()>& steps) {
    m_stop = stop;
    m_marks.clear();
    if (m_threads > 1 && !m_pool)
        m_pool.emplace(m_threads);
    if (m_pool)
        m_pool->execute(steps);
    else
        steps();
    std::vector<double> times;
    times.reserve(m_marks.size());
    for (const auto time : m_marks)
        times.push_back(std::chrono::duration<double, std::milli>(time - m_marks.front()).count());
    return times;
}

void CpuBackend::mark() {
    m_marks.push_back(std::chrono::steady_clock::now());
}

Index CpuBackend::chunkSizeFor(Index itemCount, Index maxSize) const {
    return std::clamp<Index>(itemCount / (16 * m_threads), 32, maxSize);
}

void CpuBackend::runChunks(Index itemCount, Chunking chunking, const Chunk& chunk) {
    const Index size = chunkSizeFor(itemCount, chunking.maxSize);
    const std::uint64_t chunkCount = (std::uint64_t{itemCount} + size - 1) / size;
    const bool parallel = m_pool && chunkCount > 4;
    const std::size_t shareCount = parallel && !chunking.inOrder ? m_threads : 1;
    for (std::size_t k = 0; k < shareCount; ++k) {
        m_shares[k].next.store(chunkCount * k / shareCount, std::memory_order_relaxed);
        m_shares[k].end = chunkCount * (k + 1) / shareCount;
    }
    const auto takeChunks = [&](int thread) {
        for (std::size_t k = 0; k < shareCount; ++k) {
            Share& share = m_shares[(thread + k) % shareCount];
            while (!m_stop.stop_requested() && !m_failed.load(std::memory_order_relaxed)) {
                const std::uint64_t number = share.next.fetch_add(1, std::memory_order_relaxed);
                if (number >= share.end)
                    break;
                chunk(number * size, std::min<std::uint64_t>((number + 1) * size, itemCount));
            }
        }
    };
    std::exception_ptr failure;
    m_failed.store(false, std::memory_order_relaxed);
    const auto work = [&](int thread) {
        worksAlone = !parallel;
        ScratchSpace::current = &m_spaces[thread];
        try {
            takeChunks(thread);
        } catch (...) {
            if (!m_failed.exchange(true))
                failure = std::current_exception();
        }
        ScratchSpace::current = nullptr;
    };
    if (parallel)
        ThreadPool::forEach(m_threads, std::cref(work));
    else
        work(0);
    if (failure)
        std::rethrow_exception(failure);
    if (m_stop.stop_requested())
        throw Cancelled();
}

std::uint64_t CpuBackend::ChainedScan::pass(Index first, Index end, std::uint64_t count,
                                            const std::atomic<bool>& failed) {
    for (std::uint64_t tries = 0; reached.load(std::memory_order_acquire) != first; ++tries) {
        if (tries < 20000)
            continue;
        if (failed)
            throw Cancelled();
        std::this_thread::yield();
    }
    const std::uint64_t before = total;
    total += count;
    reached.store(end, std::memory_order_release);
    return before;
}

void CpuBackend::sortItems(SortItem* first, SortItem* end) {
    std::sort(first, end);
}

} // namespace tracklens
