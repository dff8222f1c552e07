#include "tests/soak/QtOrdering.h"

#include <QCoreApplication>
#include <QThreadPool>
#include <QtCore/qtsan_impl.h>

#include <memory>

namespace tracklens::test {
namespace {

class OrderedJob : public QRunnable {
public:
    OrderedJob(QThreadPool* pool, QRunnable* job) : m_pool(pool), m_job(job) { QtTsan::futexRelease(this); }

    ~OrderedJob() override {
        m_job.reset();
        QtTsan::futexRelease(m_pool);
    }

    void run() override {
        QtTsan::futexAcquire(this);
        m_job->run();
    }

private:
    QThreadPool* m_pool;
    std::unique_ptr<QRunnable> m_job;
};

} // namespace

QtOrdering::QtOrdering() {
    QCoreApplication::instance()->installEventFilter(this);
}

bool QtOrdering::eventFilter(QObject* receiver, QEvent* event) {
    if (event->type() == QEvent::MetaCall)
        QtTsan::futexAcquire(receiver);
    return false;
}

// The macros hold the symbols of QThreadPool::start, ~QThreadPool and QMetaObject::invokeMethodImpl.
void realStart(QThreadPool*, QRunnable*, int) asm("__real_" POOL_START);
void orderedStart(QThreadPool*, QRunnable*, int) asm("__wrap_" POOL_START);
void realEnd(QThreadPool*) asm("__real_" POOL_END);
void orderedEnd(QThreadPool*) asm("__wrap_" POOL_END);
bool realInvoke(QObject*, void*, int, qsizetype, void*, void*, void*) asm("__real_" INVOKE);
bool orderedInvoke(QObject*, void*, int, qsizetype, void*, void*, void*) asm("__wrap_" INVOKE);

void orderedStart(QThreadPool* pool, QRunnable* job, int priority) {
    realStart(pool, new OrderedJob(pool, job), priority);
}

void orderedEnd(QThreadPool* pool) {
    realEnd(pool);
    QtTsan::futexAcquire(pool);
}

bool orderedInvoke(QObject* receiver, void* call, int type, qsizetype count, void* values, void* names, void* types) {
    QtTsan::futexRelease(receiver);
    return realInvoke(receiver, call, type, count, values, names, types);
}

} // namespace tracklens::test
