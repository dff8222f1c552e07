#include "engine/python/bindings/Interruptible.h"

#include <csignal>
#include <mutex>
#include <thread>

#include <semaphore.h>
#include <unistd.h>

namespace tracklens::python {
namespace {

/// A signal handler may post a semaphore, but not request a stop, which runs callbacks. So a thread does that.
struct Listener {
    Listener() {
        sem_init(&signals, 0, 0);
        std::thread([this] {
            while (true) {
                if (sem_wait(&signals) != 0)
                    continue;
                const std::lock_guard lock(mutex);
                stop.request_stop();
            }
        }).detach();
    }

    const pid_t process = getpid();
    sem_t signals{};
    struct sigaction pythons{};
    std::mutex mutex;
    std::stop_source stop; ///< of the main thread's latest call
};

Listener* listener = nullptr; // it lives as long as its thread

void hear(int signal) {
    listener->pythons.sa_handler(signal);
    sem_post(&listener->signals);
}

} // namespace

CtrlC::CtrlC() {
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    m_isListening = PyThread_get_thread_native_id() == static_cast<unsigned long>(getpid()) &&
                    (action.sa_flags & SA_SIGINFO) == 0 && action.sa_handler != SIG_DFL &&
                    action.sa_handler != SIG_IGN && action.sa_handler != hear;
    if (!m_isListening)
        return;
    if (!listener || listener->process != getpid()) // a fork has no threads
        listener = new Listener;
    const std::lock_guard lock(listener->mutex);
    listener->stop = m_stop;
    listener->pythons = action;
    action.sa_handler = hear;
    sigaction(SIGINT, &action, nullptr);
}

CtrlC::~CtrlC() {
    if (m_isListening)
        sigaction(SIGINT, &listener->pythons, nullptr);
}

} // namespace tracklens::python
