#pragma once

#include <QTimer>

#include <atomic>
#include <chrono>
#include <thread>

namespace tracklens::test {

/// Aborts the GUI thread, so that its stack is printed, if it stays away from its event loop for too long.
class Watchdog {
public:
    explicit Watchdog(std::chrono::seconds patience);

private:
    std::atomic<int> m_silentTicks = 0;
    QTimer m_heartbeat;
    std::jthread m_thread;
};

} // namespace tracklens::test
