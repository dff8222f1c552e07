#include "gui/model/Tasks.h"

#include <QTest>

#include <latch>
#include <thread>

using namespace tracklens::gui;

namespace {

void noFailure(const QString& message) {
    QFAIL(qPrintable(message));
}

void waitForStop(const std::stop_token& stop) {
    while (!stop.stop_requested())
        std::this_thread::yield();
}

} // namespace

class TasksTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheLatestWorkCounts() {
        TaskPool pool;
        std::latch started(1);
        QList<int> begun;
        QList<int> finished;
        Job job(pool, Need::Picture);
        std::latch replaced(1);
        for (const int number : {1, 2, 3}) {
            job.start(
                [&, number](const std::stop_token&) {
                    begun << number;
                    if (number == 1) {
                        started.count_down();
                        replaced.wait();
                    }
                    return [&, number] { finished << number; };
                },
                noFailure);
            started.wait();
        }
        replaced.count_down();
        QTRY_VERIFY_WITH_TIMEOUT(pool.isIdle(), 120'000);
        QCOMPARE(begun, (QList{1, 3}));
        QCOMPARE(finished, QList{3});
    }

    void aFailureComesAsItsMessage() {
        TaskPool pool;
        QString failure;
        Job job(pool, Need::Picture);
        job.start([](const std::stop_token&) -> Job::Continuation { throw std::runtime_error("µ is missing"); },
                  [&](const QString& message) { failure = message; });
        QTRY_VERIFY_WITH_TIMEOUT(pool.isIdle(), 120'000);
        QCOMPARE(failure, "µ is missing");
    }

    void idlenessIsByUrgency() {
        TaskPool pool;
        bool isDone = false;
        Delay delay(pool, Need::Figures, 0, [&] { isDone = true; });
        QVERIFY(pool.isIdle(Need::Nothing));
        delay.start();
        QVERIFY(pool.isIdle(Need::Picture));
        QVERIFY(!pool.isIdle(Need::Figures));
        QVERIFY(!pool.isIdle(Need::Nothing));
        QTRY_VERIFY_WITH_TIMEOUT(pool.isIdle(Need::Nothing), 120'000);
        QVERIFY(isDone);
    }

    void aJobThatGoesStopsItsWorkAndWaitsForIt() {
        TaskPool pool;
        std::latch started(1);
        bool hasEnded = false;
        bool hasContinued = false;
        {
            Job job(pool, Need::Picture, Pace::Yielding);
            job.start(
                [&](const std::stop_token& stop) {
                    started.count_down();
                    waitForStop(stop);
                    hasEnded = true;
                    return [&] { hasContinued = true; };
                },
                noFailure);
            started.wait();
        }
        QVERIFY(hasEnded);
        QVERIFY(pool.isIdle(Need::Nothing));
        QCoreApplication::processEvents();
        QVERIFY(!hasContinued);
    }
};

QTEST_GUILESS_MAIN(TasksTest)
#include "TasksTest.moc"
