#pragma once

// ThreadSanitizer cannot see how oneTBB's library orders its threads. In that build this header stands in for the
// little of oneTBB that the engine uses, with threads that it can see, so that nothing need be suppressed.

#include <thread>
#include <vector>

namespace tbb {

namespace info {
/// Several threads, whatever the processor.
inline int default_concurrency() {
    return 4;
}
} // namespace info

struct static_partitioner {};

struct task_arena {
    task_arena(int, int) {}
    void execute(const auto& work) { work(); }
};

struct task_handle {};

struct task_group {
    task_handle defer(const auto&) { return {}; }
    void wait() {}
};

void parallel_for(int first, int end, const auto& work, static_partitioner) {
    std::vector<std::jthread> threads;
    for (int index = first + 1; index < end; ++index)
        threads.emplace_back([&work, index] { work(index); });
    work(first);
}

} // namespace tbb
