#pragma once

#include "engine/reco/Pipeline.h"

#include <atomic>
#include <future>
#include <mutex>

namespace tracklens {

enum class GpuStart : std::uint8_t { IfItPays, AtOnce };

/// Starting and leaving CUDA takes over a second, in which the CPU can finish many events, with the same results. So
/// under Auto the workers begin on the CPU. The GPU is started beside them if enough work is left, and they change
/// to it when it is ready. Any thread may call this.
class GpuStarter {
public:
    GpuStarter(BackendChoice choice, GpuStart start, std::size_t workers);

    /// For the next event.
    BackendChoice backend() const { return m_backend; }

    /// Tells of a run on the CPU, and how many more may follow.
    void record(const Result& result, std::size_t runsLeft);

private:
    std::atomic<BackendChoice> m_backend;
    std::size_t m_workers;
    std::mutex m_mutex; ///< guards all below
    bool m_isWaiting;
    double m_seconds = 0;
    std::size_t m_runs = 0;
    std::future<void> m_start;
};

} // namespace tracklens
