#include "gui/model/Tasks.h"

#include "engine/backend/MemoryBudget.h"
#include "engine/io/event/ImporterProcess.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tracklens::gui {

TaskPool::TaskPool(std::size_t memoryBudget)
    : m_memoryBudget(memoryBudget > 0 ? memoryBudget : freeHostMemory().bytes / 2) {
    setProcessMemoryBudget(memoryBudget);
    // A job holds at most one thread, and a quick one must not queue behind a long one.
    for (QThreadPool& pool : m_threads)
        pool.setMaxThreadCount(std::numeric_limits<short>::max());
    threads(Pace::Drawing).setMaxThreadCount(1);
    threads(Pace::Drawing).setExpiryTimeout(-1);
}

bool TaskPool::isIdle(Need need) const {
    return std::ranges::none_of(m_pending, [need](const auto& work) { return work.first <= need && work.second(); });
}

Delay::Delay(TaskPool& pool, Need need, int milliseconds, const std::function<void()>& then)
    : m_pending(pool, need, [this] { return isActive(); }) {
    setSingleShot(true);
    setInterval(milliseconds);
    callOnTimeout(this, then);
}

Job::~Job() {
    cancel();
    std::unique_lock lock(m_mutex);
    m_drained.wait(lock, [this] { return !m_hasThread; });
}

void Job::start(Work work, std::function<void(const QString&)> failed) {
    cancel();
    m_isBusy = true;
    m_stop = {};
    const std::lock_guard lock(m_mutex);
    m_next = [this, stop = m_stop.get_token(), work = std::move(work), failed = std::move(failed)] {
        Continuation continuation;
        try {
            const ImportStop importStop(stop);
            continuation = work(stop);
        } catch (const std::exception& error) {
            continuation = [failed, message = QString::fromUtf8(error.what())] { failed(message); };
        }
        const auto finish = [this, stop, continuation] {
            if (stop.stop_requested())
                return;
            m_isBusy = false;
            continuation();
        };
        QMetaObject::invokeMethod(&m_receiver, finish, Qt::QueuedConnection);
    };
    if (!std::exchange(m_hasThread, true))
        m_threads.start([this] { drain(); });
}

void Job::drain() {
    // Linux ignores a thread's priority as Qt sets it, but gives each thread a niceness of its own.
    constexpr int yieldingNiceness = 10;
    if (m_pace == Pace::Yielding)
        setpriority(PRIO_PROCESS, static_cast<id_t>(syscall(SYS_gettid)), yieldingNiceness);
    std::unique_lock lock(m_mutex);
    while (std::function<void()> next = std::exchange(m_next, {})) {
        lock.unlock();
        std::exchange(next, {})();
        lock.lock();
    }
    m_hasThread = false;
    m_drained.notify_all();
}

void Job::cancel() {
    m_stop.request_stop();
    m_isBusy = false;
    const std::lock_guard lock(m_mutex);
    m_next = {};
}

} // namespace tracklens::gui
