#include "tests/soak/Watchdog.h"

#include <csignal>
#include <cstdio>

namespace tracklens::test {

Watchdog::Watchdog(std::chrono::seconds patience) {
    static constexpr std::chrono::milliseconds tick(100);
    m_heartbeat.callOnTimeout([this] { m_silentTicks = 0; });
    m_heartbeat.start(tick);
    m_thread = std::jthread([this, patience, watched = pthread_self()](const std::stop_token& stop) {
        while (!stop.stop_requested() && ++m_silentTicks * tick < patience)
            std::this_thread::sleep_for(tick);
        if (stop.stop_requested())
            return;
        std::fprintf(stderr, "soak: FAILED: the window hangs\n");
        pthread_kill(watched, SIGABRT);
    });
}

} // namespace tracklens::test
