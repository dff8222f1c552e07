#include "engine/cli/GpuStarter.h"

#include <filesystem>

namespace tracklens {
namespace {

/// Without the driver's device, CUDA fails at once and tells why.
bool mayHaveGpu() {
    std::error_code ignored;
    return std::filesystem::exists("/dev/nvidiactl", ignored) || std::filesystem::exists("/dev/dxg", ignored);
}

} // namespace

GpuStarter::GpuStarter(BackendChoice choice, GpuStart start, std::size_t workers)
    : m_backend(choice), m_workers(workers),
      m_isWaiting(choice == BackendChoice::Auto && start == GpuStart::IfItPays && mayHaveGpu()) {
    if (m_isWaiting)
        m_backend = BackendChoice::Cpu;
}

void GpuStarter::record(const Result& result, std::size_t runsLeft) {
    constexpr double leastSample = 0.1; // s on each worker; its first run is slower than the others
    constexpr double costOfGpu = 1.2;   // s
    const std::lock_guard lock(m_mutex);
    if (!m_isWaiting)
        return;
    for (const StageReport& stage : result.stages)
        m_seconds += stage.milliseconds / 1000 / static_cast<double>(m_workers);
    if (m_seconds / static_cast<double>(++m_runs) * static_cast<double>(runsLeft) < costOfGpu ||
        m_seconds < leastSample)
        return;
    m_isWaiting = false;
    m_start = std::async(std::launch::async, [this] {
        const Pipeline first;
        m_backend = BackendChoice::Auto;
    });
}

} // namespace tracklens
