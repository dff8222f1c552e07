// Races SECONDS|step|job: keeps the engine and the window's job runners busy on many threads, for ThreadSanitizer to
// watch. "step" and "job" commit a race on purpose, which it must report.

#include "engine/analysis/PreparedTruth.h"
#include "engine/backend/CpuBackend.h"
#include "gui/model/Reconstructor.h"
#include "gui/model/Tasks.h"
#include "tests/soak/QtOrdering.h"
#include "tests/support/EngineFixture.h"

#include <QRandomGenerator>

#include <future>

using namespace tracklens;
using namespace tracklens::gui;
using namespace tracklens::test;

namespace {

constexpr EngineOptions onCpu{.backend = BackendChoice::Cpu};

struct Case {
    std::shared_ptr<const Event> event;
    Settings settings;
    Result expected = {}; ///< found on one thread
};

std::vector<Case> makeCases() {
    std::vector<Case> cases{{smallSample(), cmsSettings()},
                            {pileUpSample(), cmsSettings({"lateFishbone=true", "tripletsNeedVertex=true"})},
                            {pileUpSample(), cmsSettings({"useRiemannFit=true", "minHitsPerNtuplet=4"})},
                            {pileUpSample(), cmsSettings({"doStats=true"})}};
    Pipeline alone({.backend = BackendChoice::Cpu, .threads = 1});
    for (Case& each : cases)
        each.expected = alone.run(each.event, each.settings, {.withGraph = true});
    return cases;
}

void require(const Result& result, const Case& asked) {
    if (const QString difference = firstDifference(result, asked.expected); !difference.isEmpty())
        throw Error("many threads and one differ in " + difference.toStdString());
}

void waitUntilIdle(const auto& runner) {
    if (!QTest::qWaitFor([&] { return !runner.isBusy(); }, 300'000))
        throw Error("a job does not end");
}

/// Pipelines side by side, each on many threads, while one of them is cancelled.
void runPipelines(const std::vector<Case>& cases, QRandomGenerator& random) {
    const std::stop_source source;
    std::vector<std::future<void>> running;
    running.reserve(cases.size());
    for (const Case& each : cases) {
        running.push_back(std::async(std::launch::async, [&] {
            Pipeline pipeline(onCpu);
            try {
                pipeline.run(each.event, each.settings, {.stop = source.get_token()});
            } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the next run must be whole all the same
            }
            require(pipeline.run(each.event, each.settings, {.withGraph = true}), each);
        }));
    }
    QTest::qSleep(1 + random.bounded(300));
    source.request_stop();
    for (std::future<void>& each : running)
        each.get();
}

/// Requests and cancellations in quick succession. The last request wins, and the runner goes during a further one.
void runReconstructor(const std::vector<Case>& cases, QRandomGenerator& random) {
    TaskPool tasks;
    Reconstructor reconstructor(tasks);
    Snapshot last;
    QObject::connect(&reconstructor, &Reconstructor::finished, [&](const Snapshot& snapshot) { last = snapshot; });
    const auto request = [&] {
        const Case& asked = cases[random.bounded(static_cast<int>(cases.size()))];
        reconstructor.request(asked.event, asked.settings, onCpu);
        return &asked;
    };
    for (int step = 0; step < 15; ++step) {
        if (random.bounded(4) == 0)
            reconstructor.cancel();
        else
            request();
        QTest::qWait(random.bounded(60));
    }
    const Case* asked = request();
    waitUntilIdle(reconstructor);
    require(*last.result, *asked);
    request();
    QTest::qWait(random.bounded(20));
}

/// Two jobs that share their input, are replaced, cancelled, made to fail, and destroyed while they work.
void runJobs(const Case& shared, QRandomGenerator& random) {
    const PreparedTruth truth(shared.event, {});
    const Score expected = truth.score(shared.expected);
    int right = 0;
    int wrong = 0;
    TaskPool tasks;
    std::array<Job, 2> jobs{Job(tasks, Need::Picture), Job(tasks, Need::Nothing, Pace::Yielding)};
    const auto start = [&](Job& job, bool fails) {
        job.start(
            [&, fails](const std::stop_token& stop) {
                if (fails)
                    throw Error("failed");
                const auto result =
                    std::make_shared<Result>(Pipeline(onCpu).run(shared.event, shared.settings, {.stop = stop}));
                return [&, result, score = truth.score(*result)] {
                    ++(score == expected && truth.score(*result) == expected ? right : wrong);
                };
            },
            [&, fails](const QString& message) { wrong += fails && message == "failed" ? 0 : 1; });
    };
    for (int step = 0; step < 30; ++step) {
        Job& job = jobs[random.bounded(2)];
        if (random.bounded(5) == 0)
            job.cancel();
        else
            start(job, random.bounded(5) == 0);
        QTest::qWait(random.bounded(20));
    }
    start(jobs[0], false);
    waitUntilIdle(jobs[0]);
    start(jobs[0], false);
    if (right == 0 || wrong > 0)
        throw Error("a job gave a wrong answer");
}

void plantRaceInAStep() {
    CpuBackend backend(0);
    int unguarded = 0;
    backend.run({}, [&] {
        backend.forEach(Extent{.capacity = 2000}, [&](Index) {
            ++unguarded;
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        });
    });
}

void plantRaceInAJob() {
    int unguarded = 0;
    TaskPool tasks;
    Job job(tasks, Need::Picture);
    job.start([&](const std::stop_token&) { return [seen = ++unguarded] { std::printf("%d\n", seen); }; }, {});
    QTest::qSleep(200);
    ++unguarded;
    waitUntilIdle(job);
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const QtOrdering ordering;
    const QString task = QCoreApplication::arguments().value(1);
    try {
        if (task == "step") {
            plantRaceInAStep();
        } else if (task == "job") {
            plantRaceInAJob();
        } else {
            const std::vector<Case> cases = makeCases();
            QRandomGenerator random(1);
            int rounds = 0;
            for (const QDeadlineTimer end(task.toInt() * 1000); rounds == 0 || !end.hasExpired(); ++rounds) {
                runPipelines(cases, random);
                runReconstructor(cases, random);
                runJobs(cases.front(), random);
            }
            std::printf("races: %d rounds\n", rounds);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "races: FAILED: %s\n", error.what());
        return 1;
    }
}
