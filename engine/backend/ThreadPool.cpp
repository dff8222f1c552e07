#include "engine/backend/ThreadPool.h"

#include "engine/backend/FreeMemory.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace tracklens {
namespace {

/// Starts up to `count` threads, since fewer give the same result.
std::vector<std::jthread> startThreads(std::size_t count, const std::function<void()>& work) {
    // ulimit counts a thread's whole stack, usually 8 MiB. The stacks get at most a quarter of what is free.
    constexpr std::size_t stackBytes = 8 << 20;
    if (count > 0)
        count = std::min(count, freeHostMemory().bytes / 4 / stackBytes);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    try {
        while (threads.size() < count)
            threads.emplace_back(work);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the system has no more to give
    }
    return threads;
}

} // namespace

/// A thread that waits for a task group runs the arena's tasks meanwhile. The helpers wait for a task that is never
/// run, until its handle is destroyed.
struct ThreadPool::Arena {
    explicit Arena(int threads) : arena(threads, threads) {}

    tbb::task_arena arena;
    tbb::task_group group;
    std::vector<std::jthread> helpers;
    tbb::task_handle pending; ///< the last member, so that the helpers are let go before they are joined

    void help() {
        try {
            arena.execute([this] { group.wait(); });
        } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the others do this thread's share
        }
    }
};

int ThreadPool::usableThreads(int wanted) {
    const int cores = tbb::info::default_concurrency();
    return wanted > 0 ? std::min(wanted, cores) : cores;
}

ThreadPool::ThreadPool(int threads) : m_arena(std::make_unique<Arena>(threads)) {
    // Made within the arena, the task does not depend on this thread, which may end before the pool does.
    execute([this] { m_arena->pending = m_arena->group.defer([] {}); });
    m_arena->helpers = startThreads(threads - 1, [arena = m_arena.get()] { arena->help(); });
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::execute(const std::function<void()>& work) {
    m_arena->arena.execute(work);
}

void ThreadPool::forEach(int count, const std::function<void(int)>& work) {
    tbb::parallel_for(0, count, work, tbb::static_partitioner());
}

void runOnThreads(std::size_t threads, const std::function<void()>& work) {
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const std::function<void()> guarded = [&] {
        try {
            work();
        } catch (...) {
            if (!failed.exchange(true))
                failure = std::current_exception();
        }
    };
    {
        const std::vector<std::jthread> others = startThreads(std::max<std::size_t>(threads, 1) - 1, guarded);
        guarded();
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace tracklens
