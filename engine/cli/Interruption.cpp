#include "engine/cli/Interruption.h"

#include <atomic>
#include <csignal>

namespace tracklens {
namespace {

std::atomic<bool> interrupted = false;

void handleSignalsWith(void (*handler)(int)) {
    std::signal(SIGINT, handler);
    std::signal(SIGTERM, handler);
}

void onSignal(int) {
    interrupted = true;
    handleSignalsWith(SIG_DFL);
}

} // namespace

// A signal handler may not touch a stop_source, so a thread passes the flag on.
Interruption::Interruption()
    : m_watcher([this](const std::stop_token& done) {
          while (!done.stop_requested() && !interrupted)
              std::this_thread::sleep_for(std::chrono::milliseconds(20));
          m_source.request_stop();
      }) {
    handleSignalsWith(onSignal);
}

Interruption::~Interruption() {
    handleSignalsWith(SIG_DFL);
}

} // namespace tracklens
