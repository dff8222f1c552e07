#include "engine/backend/CpuBackend.h"
#include "engine/backend/DriverNote.h"
#include "engine/backend/MemoryBudget.h"
#include "tests/support/Commands.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

#include <QScopeGuard>

using namespace tracklens;
using namespace tracklens::test;

namespace {

/// Its first chunk fails, while the later ones wait for their offsets.
struct FailingStep {
    static constexpr Index chunkSize = 8;

    static std::uint64_t count(Index first, Index end, const OverflowGuard& /*guard*/) {
        if (first == 0)
            throw std::bad_alloc();
        return end - first;
    }
    static void fill(Index /*first*/, Index /*end*/, Index /*offset*/) {}
};

} // namespace

class MachineTest : public QObject {
    Q_OBJECT

private slots:
    void aContainersLimitIsHeeded() {
        const ScratchFolder root;
        root.write("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 8000000 kB\n");
        QCOMPARE(freeHostMemory(root.path()).bytes, std::size_t{8'000'000} * 1024);

        // The tightest limit is that of a group above the process's own.
        root.write("proc/self/cgroup", "0::/batch/job\n");
        root.write("proc/self/mountinfo", "30 20 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
        root.write("sys/fs/cgroup/batch/job/memory.max", "max\n");
        root.write("sys/fs/cgroup/batch/memory.max", "900000\n");
        root.write("sys/fs/cgroup/batch/memory.current", "500000\n");
        root.write("sys/fs/cgroup/batch/memory.stat", "anon 1\ninactive_file 100000\n");
        QCOMPARE(freeHostMemory(root.path()).bytes, 500'000U);
        QCOMPARE(freeHostMemory(root.path()).place, "in this container");

        root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
        root.write("proc/self/mountinfo", "31 20 0:27 /job /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n");
        root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "300000\n");
        QCOMPARE(freeHostMemory(root.path()).bytes, 300'000U);
    }

    void accountsShareOneBudget() {
        const auto measure = [] { return FreeMemory{200, "here"}; };
        MemoryAccount first(MemoryAccount::Place::Device, measure, 0, [] {});
        MemoryAccount second(MemoryAccount::Place::Device, measure, 0, [] {});
        first.take(70);
        QVERIFY_THROWS_EXCEPTION(OverBudget, second.take(31));
        first.giveBack(70);
        second.take(100);
        second.giveBack(100);
    }

    void aPipelineMakesRoomByReleasingIdleOnes() {
        const EngineOptions cpu{.backend = BackendChoice::Cpu};
        std::size_t needed = 0;
        Result expected;
        {
            Pipeline alone(cpu);
            expected = alone.run(pileUpSample(), cmsSettings());
            needed = alone.peakMemory();
        }
        setProcessMemoryBudget(4 * needed);
        const auto restore = qScopeGuard([] { setProcessMemoryBudget(0); });
        std::vector<Pipeline> pipelines;
        for (int count = 0; count < 6; ++count)
            QCOMPARE(firstDifference(pipelines.emplace_back(cpu).run(pileUpSample(), cmsSettings()), expected), "");
        const Result again = pipelines.front().run(pileUpSample(), cmsSettings());
        QCOMPARE(firstDifference(again, expected), "");
        QVERIFY(!again.stages[0].cached);
    }

    void aFailedChunkLeavesNoThreadWaiting() {
        CpuBackend backend(2);
        Tally tally{};
        const auto expand = [&] {
            backend.expand({nullptr, 100'000}, {.tally = &tally, .capacity = 0, .limit = 1'000'000}, FailingStep{});
        };
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, backend.run({}, expand));
    }

    void aCrowdedEventIsRefusedWithItsStage() {
        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path("cone"), "--count", "3000", "--pt", "1:10", "--eta", "0.2:0.4",
                "--phi", "0:0.2"});
        const Outcome limited =
            runProgram("sh", {"-c", R"(ulimit -v 88000 && exec "$@")", "sh", cliPath(), "reconstruct",
                              folder.path("cone"), "--out", folder.path("out"), "--threads", "2"});
        QCOMPARE(limited.status, 1);
        VERIFY_CONTAINS(limited.errors, "Cells: ");
        VERIFY_CONTAINS(limited.errors, "ulimit -v");

        runCli({"simulate", "--out", folder.path("plane"), "--count", "3000", "--pt", "100", "--phi", "1"});
        const Outcome plane = reconstruct(folder.path("plane"), folder.path("out"), {"--memory", "4000"});
        QCOMPARE(plane.status, 1);
        VERIFY_CONTAINS(plane.errors, "Links: ");
    }

    void theDriverFoundAndTheOneNeededAreNamed() {
        QCOMPARE(driverNote(11040, "470.82.01", 12000),
                 "the NVIDIA driver is 470.82.01, for CUDA 11.4; this program needs 525 or later, for CUDA 12.0");
        QCOMPARE(driverNote(0, "", 12000), "there is no NVIDIA driver; this program needs 525 or later, for CUDA 12.0");
    }
};

QTEST_GUILESS_MAIN(MachineTest)
#include "MachineTest.moc"
