#pragma once

#include <functional>
#include <memory>

namespace tracklens {

/// A oneTBB arena with threads of its own. oneTBB ends the process if it cannot start one of its workers; here the
/// work goes to the threads that could be started.
class ThreadPool {
public:
    /// How many of `wanted` threads the processor has cores for; 0 wants all.
    static int usableThreads(int wanted);

    /// `threads` includes the caller.
    explicit ThreadPool(int threads);
    ~ThreadPool();

    /// Calls `work` in the arena.
    void execute(const std::function<void()>& work);

    /// Within execute(): calls work(k) for each k below `count`, as far as possible each k on its own thread.
    static void forEach(int count, const std::function<void(int)>& work);

private:
    struct Arena;
    std::unique_ptr<Arena> m_arena;
};

/// Calls `work` on this thread and on up to `threads` − 1 others, as many as can be started, so each call should take
/// tasks until none is left. When all have ended, the first exception is thrown here.
void runOnThreads(std::size_t threads, const std::function<void()>& work);

} // namespace tracklens
