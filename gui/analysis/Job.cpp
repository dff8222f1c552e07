#include "gui/analysis/Job.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tracklens {

void Job::start(Work work, std::function<void(const QString&)> failed) {
    cancel();
    m_busy = true;
    m_stop = {};
    m_worker.post([this, pace = m_pace, stop = m_stop.get_token(), work = std::move(work), failed = std::move(failed)] {
        // Linux ignores a thread's priority as Qt sets it, but gives each thread a niceness of its own.
        constexpr int yieldingNiceness = 10;
        if (pace == Pace::Yielding)
            setpriority(PRIO_PROCESS, static_cast<id_t>(syscall(SYS_gettid)), yieldingNiceness);
        Worker::Continuation continuation;
        try {
            continuation = work(stop);
        } catch (const std::exception& error) {
            continuation = [failed, message = QString::fromUtf8(error.what())] { failed(message); };
        }
        return [this, stop, continuation] {
            if (stop.stop_requested())
                return;
            m_busy = false;
            continuation();
        };
    });
}

void Job::cancel() {
    m_stop.request_stop();
    m_worker.dropWaiting();
    m_busy = false;
}

} // namespace tracklens
