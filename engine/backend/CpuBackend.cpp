#include "engine/backend/CpuBackend.h"

#include "engine/model/Error.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <thread>

#include <unistd.h>

namespace tracklens {

struct CpuBackend::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

CpuBackend::CpuBackend(int threads) : m_threads(tbb::info::default_concurrency()) {
    if (threads > 0)
        m_threads = std::min(threads, m_threads);
    m_shares = std::vector<Share>(m_threads);
    if (m_threads > 1)
        m_arena = std::make_unique<Arena>(m_threads);
#ifdef __x86_64__
    m_hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#endif
}

CpuBackend::~CpuBackend() = default;

Memory::Block CpuBackend::allocate(std::size_t bytes) {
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
    std::size_t bytes = sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    // MemAvailable also counts the file cache that the kernel would give up.
    std::ifstream table("/proc/meminfo");
    std::string name;
    for (std::size_t kilobytes = 0; table >> name >> kilobytes;) {
        if (name == "MemAvailable:")
            bytes = kilobytes * 1024;
        table.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    std::size_t containerLimit = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> containerLimit)
        bytes = std::min(bytes, containerLimit);
    return bytes;
}

std::vector<double> CpuBackend::run(const std::stop_token& stop, const std::function<void()>& steps) {
    m_stop = stop;
    m_marks.clear();
    if (m_arena)
        m_arena->execute(steps);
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
    const bool parallel = m_arena && chunkCount > 4;
    const std::size_t shareCount = parallel && !chunking.inOrder ? m_threads : 1;
    for (std::size_t k = 0; k < shareCount; ++k) {
        m_shares[k].next.store(chunkCount * k / shareCount, std::memory_order_relaxed);
        m_shares[k].end = chunkCount * (k + 1) / shareCount;
    }
    const auto work = [&](int thread) {
        worksAlone = !parallel;
        for (std::size_t k = 0; k < shareCount; ++k) {
            Share& share = m_shares[(thread + k) % shareCount];
            while (!m_stop.stop_requested()) {
                const std::uint64_t number = share.next.fetch_add(1, std::memory_order_relaxed);
                if (number >= share.end)
                    break;
                chunk(number * size, std::min<std::uint64_t>((number + 1) * size, itemCount));
            }
        }
    };
    if (parallel)
        tbb::parallel_for(0, m_threads, work, tbb::static_partitioner());
    else
        work(0);
    if (m_stop.stop_requested())
        throw Cancelled();
}

std::uint64_t CpuBackend::Relay::pass(Index first, Index end, std::uint64_t count) {
    for (int tries = 0; reached.load(std::memory_order_acquire) != first; ++tries) {
        if (tries > 20000)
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
