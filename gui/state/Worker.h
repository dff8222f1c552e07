#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>

namespace tracklens {

/// One thread that does jobs in order. The owner's last member should be its worker, whose destructor waits.
class Worker {
public:
    /// What a job leaves to be done on the GUI thread; may be empty.
    using Continuation = std::function<void()>;

    Worker() {
        m_pool.setMaxThreadCount(1);
        m_pool.setExpiryTimeout(-1);
    }

    /// The job must not throw. Its continuation is dropped if the worker is destroyed first.
    void post(std::function<Continuation()> job) {
        m_pool.start([this, job = std::move(job)] {
            if (Continuation continuation = job())
                QMetaObject::invokeMethod(&m_receiver, std::move(continuation), Qt::QueuedConnection);
        });
    }

    /// Forgets the jobs that have not started.
    void dropWaiting() { m_pool.clear(); }

private:
    QObject m_receiver;
    QThreadPool m_pool;
};

} // namespace tracklens
